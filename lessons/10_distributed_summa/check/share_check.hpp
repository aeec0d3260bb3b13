/// @file
/// Checks one rank's part of C, in the judge.
#pragma once

#include <vector>

#include "share.hpp"

namespace ladder::mpi {

/// Fetches `count` elements of a rank's part of C, from `first` on.
using Fetch = std::function<std::vector<double>(std::int64_t first, std::int64_t count)>;

class ShareCheck {
 public:
  ShareCheck(const DistributedCase& problem, int rank) : own_(problem, rank) {}

  verify::Fault check(const Fetch& fetch);

 private:
  std::int64_t size() const { return std::ssize(own_.rows) * std::ssize(own_.cols); }
  verify::Mismatch judge(std::int64_t local_row, std::int64_t local_col, double actual) const;
  verify::Fault check_every_element(const std::vector<double>& actual) const;
  verify::Fault check_row_sums(const Fetch& fetch);
  std::vector<double> expected_row_sums(const std::vector<double>& weights) const;

  Portion own_;
  std::vector<double> row_sums_;  ///< Kept, because they cost more than the rest of a check.
};

}  // namespace ladder::mpi
