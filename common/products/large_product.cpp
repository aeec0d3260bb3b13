#include "common/products/large_product.hpp"

#include "common/verify/mismatch.hpp"
#include "common/verify/windows.hpp"

namespace ladder::verify {
namespace {

using std::int64_t;

/// A sum, and the sum of its terms' magnitudes, to which its rounding error is proportional.
struct Sum {
  double value = 0;
  double magnitude = 0;
};

template <typename T>
struct Operands {
  Shape shape;
  const Sequence<T>& a;
  const Sequence<T>& b;
  const Output<T>& c;

  int64_t largest_size() const {
    return std::max({shape.m * shape.k, shape.k * shape.n, shape.m * shape.n});
  }
  double tolerance() const { return relative_tolerance<T>(shape.k, a.values()); }
};

template <typename T>
void add_products(std::span<const T> row, const Sum* column, Sum& total) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    total.value += row[i] * column[i].value;
    total.magnitude += std::abs(row[i]) * column[i].magnitude;
  }
}

template <typename T>
std::vector<Sum> multiply(const Sequence<T>& matrix, int64_t rows, const std::vector<Sum>& column) {
  std::vector<Sum> result(rows);
  const int64_t cols = std::ssize(column);
#pragma omp parallel for
  for (int64_t row = 0; row < rows; ++row) {
    Sum total;
    matrix.for_each_run(row * cols, cols, [&](std::span<const T> run, int64_t done) {
      add_products(run, &column[done], total);
    });
    result[row] = total;
  }
  return result;
}

/// Compares part of one row of C with sums made on the host.
template <typename T>
Fault check_cells(const Operands<T>& product, int64_t row, Window cols) {
  const Shape shape = product.shape;
  std::vector<Sum> sums(cols.count);
  for (int64_t i = 0; i < shape.k; ++i) {
    const double a = product.a[row * shape.k + i];
    product.b.for_each_run(i * shape.n + cols.first, cols.count, [&](auto run, int64_t done) {
      for (std::size_t j = 0; j < run.size(); ++j) {
        sums[done + j].value += a * run[j];
        sums[done + j].magnitude += std::abs(a * run[j]);
      }
    });
  }
  const std::vector<T> actual = product.c.read(row * shape.n + cols.first, cols.count);
  for (int64_t j = 0; j < cols.count; ++j) {
    const Cell cell = judge(actual[j], sums[j].value, product.tolerance() * sums[j].magnitude);
    if (cell == Cell::right) continue;
    const std::string place =
        place_in(product.c.name(), product.c.extents(), row * shape.n + cols.first + j);
    return report_sampled_mismatch({place, cell, sums[j].value, actual[j]}, product.largest_size());
  }
  return std::nullopt;
}

/// Freivalds' test: if C = A B then C x = A (B x) for a random x, which takes n² steps and not n³.
/// @return The first row for which it does not hold, or m.
template <typename T>
int64_t first_suspect_row(const Operands<T>& product) {
  const Shape shape = product.shape;
  const auto seed = static_cast<std::uint64_t>(std::abs(product.a[0] + product.b[1]) * 1e15);
  const Sequence<double> weights(shape.n, Values::small_integers, seed);
  std::vector<Sum> x(shape.n);
  for (int64_t col = 0; col < shape.n; ++col) x[col] = {weights[col], std::abs(weights[col])};
  const std::vector<Sum> expected = multiply(product.a, shape.m, multiply(product.b, shape.k, x));

  const double own_rounding = relative_tolerance<double>(shape.k + shape.n, product.a.values());
  const int64_t batch_rows = 1 + (1 << 21) / shape.n;
  int64_t first = shape.m;
  for (int64_t top = 0; top < first; top += batch_rows) {
    const int64_t rows = std::min(batch_rows, shape.m - top);
    const std::vector<T> batch = product.c.read(top * shape.n, rows * shape.n);
#pragma omp parallel for reduction(min : first)
    for (int64_t i = 0; i < rows; ++i) {
      Sum actual;
      add_products(std::span(&batch[i * shape.n], shape.n), x.data(), actual);
      const Sum& right = expected[top + i];
      const double bound = (product.tolerance() + own_rounding) * right.magnitude;
      if (!(std::abs(actual.value - right.value) <= bound)) first = std::min(first, top + i);
    }
  }
  return first;
}

template <typename T>
Fault check_every_row(const Operands<T>& product) {
  const int64_t row = first_suspect_row(product);
  if (row == product.shape.m) return std::nullopt;
  return check_cells(product, row, {0, product.shape.n});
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
Fault check_samples(const Operands<T>& product) {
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
Fault check_large_product(Shape shape, const Sequence<T>& a, const Sequence<T>& b,
                          const Output<T>& c) {
  const Operands<T> product = {shape, a, b, c};
  const bool is_quick = product.largest_size() <= (1 << 28) && c.size() <= (1 << 26);
  if (c.space() != device::Space::device || is_quick) {
    // With one column, a row is an element, and samples would add nothing.
    if (Fault fault = check_every_row(product); fault || shape.n == 1) return fault;
  }
  return check_samples(product);
}

template Fault check_large_product(Shape, const Sequence<float>&, const Sequence<float>&,
                                   const Output<float>&);
template Fault check_large_product(Shape, const Sequence<double>&, const Sequence<double>&,
                                   const Output<double>&);

}  // namespace ladder::verify
