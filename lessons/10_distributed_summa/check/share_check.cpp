#include "share_check.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace ladder::mpi {
namespace {

using verify::Cell;
using verify::Fault;

const char* question_for(Cell cell) {
  if (cell == Cell::unwritten) return "Does every rank multiply every pair of panels?";
  if (cell == Cell::not_a_number) {
    return "C and the slots start as NaN. Does the first product replace C, and is each panel "
           "read from where it arrived?";
  }
  return "Which rank owns each panel, where does it start there, and are all the panels added up?";
}

}  // namespace

verify::Mismatch ShareCheck::judge(std::int64_t local_row, std::int64_t local_col,
                                   double actual) const {
  const std::int64_t row = own_.rows[local_row];
  const std::int64_t col = own_.cols[local_col];
  double expected = 0;
  double magnitude = 0;
  for (std::int64_t i = 0; i < own_.problem.shape.k; ++i) {
    const double term = own_.a_at(row, i) * own_.b_at(i, col);
    expected += term;
    magnitude += std::abs(term);
  }
  const double tolerance =
      verify::relative_tolerance<double>(own_.problem.shape.k, own_.problem.values);
  return {fmt::format("C[{}][{}]", row, col),
          verify::judge(actual, expected, tolerance * magnitude), expected, actual};
}

Fault ShareCheck::check_every_element(const std::vector<double>& actual) const {
  verify::CellGrid map{std::ssize(own_.rows), std::ssize(own_.cols), {}};
  std::optional<verify::Mismatch> first;
  for (std::int64_t i = 0; i < size(); ++i) {
    const verify::Mismatch verdict = judge(i / map.cols, i % map.cols, actual[i]);
    map.cells.push_back(verdict.cell);
    if (verdict.cell != Cell::right && !first) first = verdict;
  }
  if (!first) return std::nullopt;
  return verify::report_mismatch(*first, map, question_for(first->cell));
}

/// A (B x), for this rank's rows of A and columns of B.
std::vector<double> ShareCheck::expected_row_sums(const std::vector<double>& weights) const {
  std::vector<double> weighted_b(own_.problem.shape.k);
  for (std::int64_t i = 0; i < own_.problem.shape.k; ++i) {
    double sum = 0;
    for (size_t j = 0; j < own_.cols.size(); ++j) sum += own_.b_at(i, own_.cols[j]) * weights[j];
    weighted_b[i] = sum;
  }
  std::vector<double> sums;
  for (const std::int64_t row : own_.rows) {
    double sum = 0;
    for (std::int64_t i = 0; i < own_.problem.shape.k; ++i)
      sum += own_.a_at(row, i) * weighted_b[i];
    sums.push_back(sum);
  }
  return sums;
}

/// Freivalds' test finds any element that is far out, and samples find a loss of precision.
Fault ShareCheck::check_row_sums(const Fetch& fetch) {
  constexpr int largest_weight = 4;
  constexpr int samples = 64;
  const std::int64_t cols = std::ssize(own_.cols);
  const std::vector<double> weights =
      verify::Sequence<double>(cols, verify::Values::small_integers, own_.problem.seed)
          .slice(0, cols);
  if (row_sums_.empty()) row_sums_ = expected_row_sums(weights);
  // Values that can round are below 1, and so are their products.
  const double tolerance =
      verify::relative_tolerance<double>(own_.problem.shape.k + cols, own_.problem.values) *
      static_cast<double>(largest_weight * cols * own_.problem.shape.k);
  const std::int64_t sample_every = 1 + std::ssize(own_.rows) / samples;

  for (std::int64_t row = 0; row < std::ssize(own_.rows); ++row) {
    const std::vector<double> actual = fetch(row * cols, cols);
    const double sum = std::inner_product(weights.begin(), weights.end(), actual.begin(), 0.0);
    const bool is_sound = std::abs(sum - row_sums_[row]) <= tolerance;
    if (is_sound && row % sample_every != 0) continue;
    const auto sample =
        static_cast<std::int64_t>(verify::derive_seed(own_.problem.seed, row) % cols);
    for (std::int64_t col = is_sound ? sample : 0; col < (is_sound ? sample + 1 : cols); ++col) {
      const verify::Mismatch verdict = judge(row, col, actual[col]);
      if (verdict.cell != Cell::right) return verify::report_sampled_mismatch(verdict, size());
    }
  }
  return std::nullopt;
}

Fault ShareCheck::check(const Fetch& fetch) {
  constexpr double most_terms_in_full = 1 << 22;
  const bool is_small = static_cast<double>(size()) * own_.problem.shape.k <= most_terms_in_full;
  const Fault fault = is_small ? check_every_element(fetch(0, size())) : check_row_sums(fetch);
  return fault ? Fault(own_.on_this_rank(*fault)) : std::nullopt;
}

}  // namespace ladder::mpi
