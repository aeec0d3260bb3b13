#include "common/products/product.hpp"

#include <cblas.h>

#include <limits>
#include <type_traits>

#include "common/products/large_product.hpp"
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
HostProduct gather(Shape shape, const Sequence<T>& a, const Sequence<T>& b,
                   const std::vector<T>& c) {
  HostProduct product = {.shape = shape,
                         .a = widened(a.slice(0, shape.m * shape.k)),
                         .b = widened(b.slice(0, shape.k * shape.n)),
                         .c = widened(c),
                         .tolerances = std::vector<double>(c.size()),
                         .is_exact = a.values() == Values::small_integers};
  if (!product.is_exact) {
    const double tolerance = relative_tolerance<T>(shape.k, a.values());
    product.tolerances =
        reference_product(shape, magnitudes(product.a, tolerance), magnitudes(product.b, 1));
  }
  return product;
}

template <typename T>
Fault check_in_full(Shape shape, const Sequence<T>& a, const Sequence<T>& b, const Output<T>& c) {
  const std::vector<T> actual = c.read();
  const HostProduct product = gather(shape, a, b, actual);
  const std::vector<double> expected = reference_product(shape, product.a, product.b);

  // A column reads better lying down.
  CellGrid grid = shape.n == 1 ? CellGrid{1, shape.m, {}} : CellGrid{shape.m, shape.n, {}};
  grid.cells.resize(actual.size());
  std::optional<Mismatch> first;
  for (std::int64_t i = 0; i < c.size(); ++i) {
    grid.cells[i] = judge(actual[i], expected[i], product.tolerances[i]);
    if (grid.cells[i] == Cell::right || first) continue;
    first = {place_in(c.name(), c.extents(), i), grid.cells[i], expected[i], product.c[i]};
  }
  if (!first) return std::nullopt;
  const std::string diagnosis = diagnose_values(product, grid);
  return report_mismatch(*first, grid, diagnosis.empty() ? diagnose_cells(grid) : diagnosis);
}

}  // namespace

template <typename T>
double relative_tolerance(std::int64_t k, Values values) {
  if (values == Values::small_integers) return 0;
  // The classical bound is k half-epsilons, for the checked sum and again for the reference. For a
  // long sum of floats it would pass anything. There we use that our terms have random signs: the
  // partial sums stay near sqrt(k), and 64 epsilons is over twenty standard deviations of the
  // error.
  const std::int64_t epsilons =
      std::is_same_v<T, float> ? std::min<std::int64_t>(k + 2, 64) : k + 2;
  return static_cast<double>(epsilons) * std::numeric_limits<T>::epsilon();
}

void multiply_on_host(Shape shape, const double* a, const double* b, double* c) {
  const auto m = static_cast<blasint>(shape.m);
  const auto n = static_cast<blasint>(shape.n);
  const auto k = static_cast<blasint>(shape.k);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
}

template <typename T>
Fault check_product(Shape shape, const Input<T>& a, const Input<T>& b, const Output<T>& c) {
  constexpr std::int64_t largest_in_full = 1 << 21;
  return std::max({a.size(), b.size(), c.size()}) <= largest_in_full
             ? check_in_full(shape, a.sequence(), b.sequence(), c)
             : check_large_product(shape, a.sequence(), b.sequence(), c);
}

template double relative_tolerance<float>(std::int64_t, Values);
template double relative_tolerance<double>(std::int64_t, Values);
template Fault check_product(Shape, const Input<float>&, const Input<float>&, const Output<float>&);
template Fault check_product(Shape, const Input<double>&, const Input<double>&,
                             const Output<double>&);

}  // namespace ladder::verify
