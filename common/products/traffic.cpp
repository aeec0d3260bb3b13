#include <algorithm>
#include <bit>
#include <cmath>

#include "common/products/out_of_core.hpp"

namespace ladder::kit {
namespace {

double words(int64_t rows, int64_t cols) { return static_cast<double>(rows * cols); }

}  // namespace

double least_upload_bytes(Shape shape, int64_t budget_bytes) {
  const auto [m, n, k] = shape;
  const double budget_words = static_cast<double>(budget_bytes) / word_bytes;
  const double bound = 2 * words(m, n) * static_cast<double>(k) / std::sqrt(budget_words);
  return word_bytes * std::max(bound, words(m, k) + words(k, n));
}

double cusumma_upload_bytes(Shape shape, int64_t strips) {
  const auto [m, n, k] = shape;
  return word_bytes * (words(m, k) + static_cast<double>(strips) * words(k, n));
}

int64_t fewest_strips(Shape shape, int64_t budget_bytes) {
  // With panels one deep, a strip of r rows takes r·n + r + n words.
  const int64_t rows = (budget_bytes / word_bytes - shape.n) / (shape.n + 1);
  return rows < 1 ? 0 : (shape.m + rows - 1) / rows;
}

int cublasxt_block(Shape shape, int64_t budget_bytes) {
  // Measured with CUDA 13 on an H100: it holds ten tiles, and a handle of about 64 MiB, such as a
  // step too is lent outside its budget.
  const double fitting = std::sqrt(static_cast<double>(budget_bytes) / 10 / word_bytes);
  // One tile for the whole matrix would leave it nothing to overlap.
  const double useful = static_cast<double>(std::max({shape.m, shape.n, shape.k})) / 2;
  const auto side = static_cast<unsigned>(std::max(std::min(fitting, useful), 256.0));
  const unsigned round_unit = std::bit_floor(side) / 8;  // cuBLAS is at its best on round sizes.
  return static_cast<int>(side / round_unit * round_unit);
}

}  // namespace ladder::kit
