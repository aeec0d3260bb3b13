// Checks a product that is too large to compute a second time.

#include "common/products/product.hpp"
#include "common/verify/windows.hpp"

namespace ladder::verify {
namespace {

using std::int64_t;

/// A sum, and the sum of its terms' magnitudes, to which its rounding error is proportional.
struct Sum {
  double value = 0;
  double magnitude = 0;

  void add(double factor, const Sum& other) {
    value += factor * other.value;
    magnitude += std::abs(factor) * other.magnitude;
  }
};

template <typename T>
Sum dot(const T* row, const std::vector<Sum>& column) {
  Sum total;
  for (std::size_t i = 0; i < column.size(); ++i) total.add(row[i], column[i]);
  return total;
}

/// `matrix`, which has `rows` rows, times `column`.
template <typename T>
std::vector<Sum> multiply(const Fetch<T>& matrix, int64_t rows, const std::vector<Sum>& column) {
  std::vector<Sum> result(rows);
  const int64_t cols = std::ssize(column);
#pragma omp parallel for
  for (int64_t row = 0; row < rows; ++row)
    result[row] = dot(matrix(row * cols, cols).data(), column);
  return result;
}

/// Compares part of one row of C with sums made on the host.
template <typename T>
Fault check_cells(const Product<T>& product, int64_t row, Window cols) {
  const auto [m, n, k] = product.shape;
  const std::vector<T> a = product.a(row * k, k);
  std::vector<Sum> sums(cols.count);
  for (int64_t i = 0; i < k; ++i) {
    const std::vector<T> b = product.b(i * n + cols.first, cols.count);
    for (int64_t j = 0; j < cols.count; ++j) sums[j].add(a[i], {b[j], std::abs(b[j])});
  }
  const int64_t start = row * n + cols.first;
  const std::vector<T> actual = product.c(start, cols.count);
  const double tolerance = relative_tolerance<T>(k, product.values);
  CellGrid grid = {1, cols.count, [&](int64_t j) { return product.place_of(start + j); }};
  for (int64_t j = 0; j < cols.count; ++j)
    grid.add(actual[j], sums[j].value, tolerance * sums[j].magnitude);
  if (!grid.first) return std::nullopt;
  return report_sampled_mismatch(*grid.first, product.shape.largest_size());
}

/// Freivalds' test: if C = A B then C x = A (B x) for a random x, which takes n² steps and not n³.
/// @return The first row for which it does not hold, or m.
template <typename T>
int64_t first_suspect_row(const Product<T>& product) {
  const Shape shape = product.shape;
  const auto seed =
      static_cast<std::uint64_t>(std::abs(product.a(0, 1)[0] + product.b(0, 1)[0]) * 1e15);
  const Sequence<double> weights(shape.n, Values::small_integers, seed);
  std::vector<Sum> x(shape.n);
  for (int64_t col = 0; col < shape.n; ++col) x[col] = {weights[col], std::abs(weights[col])};
  const std::vector<Sum> expected = multiply(product.a, shape.m, multiply(product.b, shape.k, x));

  // The test has its own rounding, besides the product's.
  const double tolerance = relative_tolerance<T>(shape.k, product.values) +
                           relative_tolerance<double>(shape.k + shape.n, product.values);
  const int64_t batch_rows = 1 + (1 << 21) / shape.n;
  int64_t first = shape.m;
  for (int64_t top = 0; top < first; top += batch_rows) {
    const int64_t rows = std::min(batch_rows, shape.m - top);
    const std::vector<T> batch = product.c(top * shape.n, rows * shape.n);
#pragma omp parallel for reduction(min : first)
    for (int64_t i = 0; i < rows; ++i) {
      const Sum& right = expected[top + i];
      const double error = std::abs(dot(&batch[i * shape.n], x).value - right.value);
      if (!(error <= tolerance * right.magnitude)) first = std::min(first, top + i);
    }
  }
  return first;
}

/// The first and last rows, those just past an overflow in A or C, and some at random.
std::vector<int64_t> rows_to_sample(Shape shape) {
  std::vector<int64_t> rows = {0, shape.m - 1};
  for (const int64_t width : {shape.k, shape.n}) {
    for (const int64_t index : overflow_indexes(shape.m * width)) {
      rows.push_back(std::min(index / width + 1, shape.m - 1));
    }
  }
  const int64_t affordable = std::min<int64_t>(32, (1 << 20) / shape.k);
  for (int64_t i = 0; i < affordable; ++i) {
    rows.push_back(static_cast<int64_t>(derive_seed(shape.k, i) % shape.m));
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

template <typename T>
Fault check_samples(const Product<T>& product) {
  const int64_t width = std::min<int64_t>(product.shape.n, 32);
  const int64_t last = product.shape.n - width;
  for (const int64_t row : rows_to_sample(product.shape)) {
    if (Fault fault = check_cells(product, row, {last, width})) return fault;
    if (last == 0) continue;
    const auto first = static_cast<int64_t>(derive_seed(row, 0) % last);
    if (Fault fault = check_cells(product, row, {first, width})) return fault;
  }
  return std::nullopt;
}

}  // namespace

template <typename T>
Fault check_large_product(const Product<T>& product) {
  const auto [m, n, k] = product.shape;
  const bool is_quick = product.shape.largest_size() <= (1 << 28) && m * n <= (1 << 26);
  if (!product.may_only_sample || is_quick) {
    const int64_t row = first_suspect_row(product);
    Fault fault = row < m ? check_cells(product, row, {0, n}) : std::nullopt;
    // With one column, a row is an element, and samples would add nothing.
    if (fault || n == 1) return fault;
  }
  return check_samples(product);
}

template Fault check_large_product(const Product<float>&);
template Fault check_large_product(const Product<double>&);

}  // namespace ladder::verify
