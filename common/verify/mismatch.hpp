/// @file
/// Puts a wrong result into words: where, expected against actual, a map, and the likely cause.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/verify/arrays.hpp"

namespace ladder::verify {

/// The verdict on one element, and its letter on the map.
enum class Cell : char { right = '.', wrong = 'X', not_a_number = 'N', unwritten = '-' };

/// One element that is not right.
struct Mismatch {
  std::string place;  ///< "C[3][5]"
  Cell cell = Cell::wrong;
  double expected = 0;
  double actual = 0;
};

/// The verdicts on an output or a part of one, row by row. A vector is one row.
struct CellGrid {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::function<std::string(std::int64_t)> place_of{};  ///< Names a cell, given its index.
  std::vector<Cell> cells{};
  std::optional<Mismatch> first{};

  Cell at(std::int64_t row, std::int64_t col) const { return cells[row * cols + col]; }

  /// Judges the next element. With an infinite tolerance, anything will do.
  template <typename T>
  void add(T actual, double expected, double tolerance) {
    const auto value = static_cast<double>(actual);
    Cell cell = Cell::right;
    if (!std::isinf(tolerance) && !(std::abs(value - expected) <= tolerance)) {  // NaN fails.
      cell = std::isnan(value) ? Cell::not_a_number : Cell::wrong;
      if (Output<T>::is_unwritten(actual)) cell = Cell::unwritten;
      if (!first) first = {place_of(std::ssize(cells)), cell, expected, value};
    }
    cells.push_back(cell);
  }
};

/// What the positions and kinds of the bad cells say about their cause. Empty if nothing.
std::string diagnose_cells(const CellGrid& grid);

/// For an output that was compared in full.
Finding report_mismatch(const Mismatch& first, const CellGrid& grid, const std::string& diagnosis);

/// For an output that was sampled, of a problem whose largest array has `largest_size` elements.
Finding report_sampled_mismatch(const Mismatch& sample, std::int64_t largest_size);

}  // namespace ladder::verify
