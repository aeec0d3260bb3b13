#include "common/products/matrices.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ladder::kit {
namespace {

/// The inner loop runs along rows, as a cache likes it.
void multiply_by_loop(Shape shape, const double* a, const double* b, double* c) {
  for (int64_t row = 0; row < shape.m; ++row) {
    double* c_row = c + row * shape.n;
    std::fill_n(c_row, shape.n, 0.0);
    for (int64_t i = 0; i < shape.k; ++i) {
      const double factor = a[row * shape.k + i];
      for (int64_t col = 0; col < shape.n; ++col) c_row[col] += factor * b[i * shape.n + col];
    }
  }
}

bool is_square(Shape shape) { return shape.m == shape.n && shape.n == shape.k; }

}  // namespace

Shape take_shape(Case& c) {
  const auto [m, n, k] = c.sizes("m", "n", "k");
  if (c.is_timed() && is_square({m, n, k})) {
    c.reword("m", "");
    c.reword("k", "");
  }
  return {m, n, k};
}

std::string label_of(Shape shape) {
  const auto [m, n, k] = shape;
  return is_square(shape) ? fmt::format("n={}", n) : fmt::format("m={} n={} k={}", m, n, k);
}

void time_cpu_products(CpuRivals& cpu, Shape shape) {
  const auto time = [&](const char* detail, Shape part, const auto& multiply) {
    const std::vector<double> a(part.m * part.k, 0.3);
    const std::vector<double> b(part.k * part.n, 0.7);
    std::vector<double> c(part.m * part.n);
    cpu.time(detail, part.multiply_adds() / shape.multiply_adds(),
             [&] { multiply(part, a.data(), b.data(), c.data()); }, {Span::end_to_end});
  };
  constexpr int64_t loop_multiply_adds = 1 << 25;
  const int64_t depth = std::clamp<int64_t>(loop_multiply_adds / shape.n, 1, shape.k);
  const int64_t rows = std::clamp<int64_t>(loop_multiply_adds / shape.n / depth, 1, shape.m);
  // The loop goes first, since OpenBLAS's threads spin for a while after it returns.
  time("plain loop", {rows, shape.n, depth}, multiply_by_loop);

  constexpr int64_t side = 2048;  // Enough for OpenBLAS to reach its full speed.
  time("OpenBLAS", {std::min(shape.m, side), std::min(shape.n, side), std::min(shape.k, side)},
       verify::multiply_on_host);
}

}  // namespace ladder::kit
