/// @file
/// Puts a wrong result into words: where, expected against actual, a map, and the likely cause.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "common/verify/arrays.hpp"

namespace ladder::verify {

/// The verdict on one element, and its letter on the map.
enum class Cell : char { right = '.', wrong = 'X', not_a_number = 'N', unwritten = '-' };

template <typename T>
Cell judge(T actual, double expected, double tolerance) {
  if (std::abs(actual - expected) <= tolerance) return Cell::right;  // False for NaN.
  if (Output<T>::is_unwritten(actual)) return Cell::unwritten;
  return std::isnan(static_cast<double>(actual)) ? Cell::not_a_number : Cell::wrong;
}

/// The verdicts on a whole output, row by row. A vector is one row.
struct CellGrid {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<Cell> cells;

  Cell at(std::int64_t row, std::int64_t col) const { return cells[row * cols + col]; }
};

/// One element that is not right.
struct Mismatch {
  std::string place;  ///< "C[3][5]"
  Cell cell = Cell::wrong;
  double expected = 0;
  double actual = 0;
};

/// What the positions and kinds of the bad cells say about their cause. Empty if nothing.
std::string diagnose_cells(const CellGrid& grid);

/// At most 12 lines of 48 letters, and a legend. A letter is "right" only if all that it covers is.
std::string draw_map(const CellGrid& grid);

/// For an output that was compared in full.
Finding report_mismatch(const Mismatch& first, const CellGrid& grid, const std::string& diagnosis);

/// For an output that was sampled, of a problem whose largest array has `largest_size` elements.
Finding report_sampled_mismatch(const Mismatch& sample, std::int64_t largest_size);

}  // namespace ladder::verify
