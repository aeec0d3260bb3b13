#include "share.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ladder::mpi {
namespace {

using device::Space;

/// The elements of a whole matrix that lie in these rows and columns.
template <typename ValueAt>
verify::Input<double> own_part(const char* name, const Indices& rows, const Indices& cols,
                               const ValueAt& value_at) {
  std::vector<double> elements;
  elements.reserve(rows.size() * cols.size());
  for (const std::int64_t row : rows) {
    for (const std::int64_t col : cols) elements.push_back(value_at(row, col));
  }
  return {name, Space::device, std::ssize(elements), verify::Sequence(std::move(elements))};
}

template <typename T>
MatrixView<T> view_of(T* data, const Indices& rows, const Indices& cols) {
  // cuBLAS refuses a stride of 0, even for an empty matrix.
  return {data, std::ssize(rows), std::ssize(cols), std::max<std::int64_t>(std::ssize(cols), 1)};
}

}  // namespace

Indices deal(std::int64_t length, std::int64_t block, int ranks, int rank) {
  Indices hand;
  for (std::int64_t first = rank * block; first < length; first += ranks * block) {
    for (std::int64_t i = first; i < std::min(first + block, length); ++i) hand.push_back(i);
  }
  return hand;
}

std::string rank_in(GridShape grid, int rank) {
  return fmt::format("rank {} at ({}, {})", rank, rank / grid.cols, rank % grid.cols);
}

Portion::Portion(const DistributedCase& whole, int own_rank)
    : problem(whole),
      rank(own_rank),
      rows(deal(whole.shape.m, whole.block, whole.grid.rows, rank / whole.grid.cols)),
      cols(deal(whole.shape.n, whole.block, whole.grid.cols, rank % whole.grid.cols)),
      a_cols(deal(whole.shape.k, whole.block, whole.grid.cols, rank % whole.grid.cols)),
      b_rows(deal(whole.shape.k, whole.block, whole.grid.rows, rank / whole.grid.cols)),
      a_seed(verify::derive_seed(whole.seed, 0)),
      b_seed(verify::derive_seed(whole.seed, 1)) {}

double Portion::a_at(std::int64_t row, std::int64_t col) const {
  return verify::value_at(problem.values, a_seed, row * problem.shape.k + col);
}

double Portion::b_at(std::int64_t row, std::int64_t col) const {
  return verify::value_at(problem.values, b_seed, row * problem.shape.n + col);
}

Finding Portion::on_this_rank(Finding finding) const {
  finding.message = fmt::format("On {}, which holds {} x {} of C:\n{}", rank_in(problem.grid, rank),
                                rows.size(), cols.size(), finding.message);
  return finding;
}

Share::Share(const DistributedCase& problem, int rank)
    : own_(problem, rank),
      a_(own_part("A", own_.rows, own_.a_cols, std::bind_front(&Portion::a_at, &own_))),
      b_(own_part("B", own_.b_rows, own_.cols, std::bind_front(&Portion::b_at, &own_))),
      c_("C", Space::device, std::ssize(own_.rows) * std::ssize(own_.cols)) {
  for (int i = 0; i < 2; ++i) {
    slots_[i] = {add_room(fmt::format("slot{}.a", i), std::ssize(own_.rows) * own_.problem.block),
                 add_room(fmt::format("slot{}.b", i), own_.problem.block * std::ssize(own_.cols))};
  }
}

LocalProduct Share::product() const {
  return {own_.problem.shape.k, own_.problem.block, view_of(a_.data(), own_.rows, own_.a_cols),
          view_of(b_.data(), own_.b_rows, own_.cols), view_of(c_.data(), own_.rows, own_.cols)};
}

PanelRoom Share::add_room(const std::string& name, std::int64_t words) {
  return {rooms_.emplace_back(name + ".on_host", Space::pinned, words).data(),
          rooms_.emplace_back(name + ".on_device", Space::device, words).data()};
}

void Share::check_intact() const try {
  a_.check_intact();
  b_.check_intact();
  c_.check_intact();
  for (const Array& room : rooms_) room.check_intact();
} catch (const verify::FaultFound& fault) {
  throw verify::FaultFound(own_.on_this_rank(fault.finding()));
}

}  // namespace ladder::mpi
