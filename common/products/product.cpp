#include "common/products/product.hpp"

#include <cblas.h>

#include "common/device/properties.hpp"
#include "common/products/product_diagnosis.hpp"

namespace ladder::verify {
namespace {

std::vector<double> reference_product(Shape shape, const std::vector<double>& a,
                                      const std::vector<double>& b) {
  std::vector<double> c(shape.m * shape.n);
  multiply_on_host(shape, a.data(), b.data(), c.data());
  return c;
}

std::vector<double> magnitudes(std::vector<double> values, double scale) {
  for (double& value : values) value = scale * std::abs(value);
  return values;
}

template <typename T>
std::vector<double> widened(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

template <typename T>
Fault check_in_full(const Product<T>& product) {
  const Shape shape = product.shape;
  const std::vector<T> actual = product.c(0, shape.m * shape.n);
  HostProduct host = {.shape = shape,
                      .a = widened(product.a(0, shape.m * shape.k)),
                      .b = widened(product.b(0, shape.k * shape.n)),
                      .c = widened(actual),
                      .tolerances = std::vector<double>(actual.size()),
                      .is_exact = product.values == Values::small_integers};
  if (!host.is_exact) {
    const double tolerance = relative_tolerance<T>(shape.k, product.values);
    host.tolerances =
        reference_product(shape, magnitudes(host.a, tolerance), magnitudes(host.b, 1));
  }
  const std::vector<double> expected = reference_product(shape, host.a, host.b);

  CellGrid grid = {shape.m, shape.n, product.place_of};
  if (shape.n == 1) std::swap(grid.rows, grid.cols);  // A column reads better lying down.
  for (size_t i = 0; i < actual.size(); ++i) grid.add(actual[i], expected[i], host.tolerances[i]);
  if (!grid.first) return std::nullopt;
  const std::string diagnosis = product.question_for != nullptr
                                    ? product.question_for(grid.first->cell)
                                    : diagnose_values(host, grid);
  return report_mismatch(*grid.first, grid, diagnosis.empty() ? diagnose_cells(grid) : diagnosis);
}

}  // namespace

void multiply_on_host(Shape shape, const double* a, const double* b, double* c) {
  const auto m = static_cast<blasint>(shape.m);
  const auto n = static_cast<blasint>(shape.n);
  const auto k = static_cast<blasint>(shape.k);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
}

template <typename T>
Fault check_product(const Product<T>& product) {
  if (device::is_estimating()) return std::nullopt;
  constexpr std::int64_t largest_in_full = 1 << 21;
  if (product.shape.m == 0 || product.shape.n == 0) return std::nullopt;
  return product.shape.largest_size() <= largest_in_full ? check_in_full(product)
                                                         : check_large_product(product);
}

template Fault check_product(const Product<float>&);
template Fault check_product(const Product<double>&);

}  // namespace ladder::verify
