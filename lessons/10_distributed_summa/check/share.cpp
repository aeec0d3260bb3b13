#include "share.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ladder::mpi {
namespace {

using device::Space;
using verify::Fault;

using RowMaker = std::function<std::vector<double>(size_t row)>;

void fill(const verify::Output<double>& matrix, size_t rows, const RowMaker& row_at) {
  constexpr size_t batch_words = 1 << 18;
  std::vector<double> batch;
  double* next = matrix.data();
  for (size_t row = 0; row < rows; ++row) {
    const std::vector<double> values = row_at(row);
    batch.insert(batch.end(), values.begin(), values.end());
    if (batch.size() < batch_words && row + 1 < rows) continue;
    device::copy(next, batch.data(), std::ssize(batch));
    next += batch.size();
    batch.clear();
  }
}

Fault check_unchanged(const verify::Output<double>& matrix, size_t rows, const RowMaker& row_at) {
  if (matrix.size() == 0) return std::nullopt;
  const Fetch fetch = [&](std::int64_t first, std::int64_t count) {
    return matrix.read(first, count);
  };
  return scan_rows(
      fetch, rows, matrix.size() / rows, [&](size_t row, const double* actual) -> Fault {
        const std::vector<double> values = row_at(row);
        if (std::equal(values.begin(), values.end(), actual)) return std::nullopt;
        return verify::error(
            Kind::wrong_result,
            fmt::format("The input {} was changed, first in its local row {}.\nThe "
                        "caller still needs it. Is a destination mixed up with a source?",
                        matrix.name(), row));
      });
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

Fault scan_rows(const Fetch& fetch, std::int64_t rows, std::int64_t cols,
                const std::function<Fault(std::int64_t, const double*)>& visit) {
  const std::int64_t batch_rows = 1 + (1 << 18) / cols;
  for (std::int64_t top = 0; top < rows; top += batch_rows) {
    const std::int64_t bottom = std::min(top + batch_rows, rows);
    const std::vector<double> batch = fetch(top * cols, (bottom - top) * cols);
    for (std::int64_t row = top; row < bottom; ++row) {
      if (Fault fault = visit(row, &batch[(row - top) * cols])) return fault;
    }
  }
  return std::nullopt;
}

Share::Share(const DistributedCase& problem, int rank)
    : own_(problem, rank),
      a_("A", Space::device, std::ssize(own_.rows) * std::ssize(own_.a_cols)),
      b_("B", Space::device, std::ssize(own_.b_rows) * std::ssize(own_.cols)),
      c_("C", Space::device, std::ssize(own_.rows) * std::ssize(own_.cols)) {
  fill(a_, own_.rows.size(), [this](size_t row) { return row_of_a(row); });
  fill(b_, own_.b_rows.size(), [this](size_t row) { return row_of_b(row); });
  for (int i = 0; i < 2; ++i) {
    slots_[i] = {add_room(fmt::format("slot{}.a", i), std::ssize(own_.rows) * own_.problem.block),
                 add_room(fmt::format("slot{}.b", i), own_.problem.block * std::ssize(own_.cols))};
  }
}

LocalProduct Share::product() const {
  return {own_.problem.shape.k, own_.problem.block,
          view_of<const double>(a_.data(), own_.rows, own_.a_cols),
          view_of<const double>(b_.data(), own_.b_rows, own_.cols),
          view_of(c_.data(), own_.rows, own_.cols)};
}

std::vector<double> Share::row_of_a(size_t local_row) const {
  std::vector<double> row(own_.a_cols.size());
  for (size_t i = 0; i < row.size(); ++i) row[i] = own_.a_at(own_.rows[local_row], own_.a_cols[i]);
  return row;
}

std::vector<double> Share::row_of_b(size_t local_row) const {
  std::vector<double> row(own_.cols.size());
  for (size_t i = 0; i < row.size(); ++i) row[i] = own_.b_at(own_.b_rows[local_row], own_.cols[i]);
  return row;
}

PanelRoom Share::add_room(const std::string& name, std::int64_t words) {
  return {rooms_.emplace_back(name + ".on_host", Space::pinned, words).data(),
          rooms_.emplace_back(name + ".on_device", Space::device, words).data()};
}

void Share::check_fences() const try {
  c_.check_intact();
  for (const Array& room : rooms_) room.check_intact();
} catch (const verify::FaultFound& fault) {
  throw verify::FaultFound(own_.on_this_rank(fault.finding()));
}

void Share::check_inputs() const {
  Fault fault = check_unchanged(a_, own_.rows.size(), [this](size_t row) { return row_of_a(row); });
  if (!fault) {
    fault = check_unchanged(b_, own_.b_rows.size(), [this](size_t row) { return row_of_b(row); });
  }
  if (fault) throw verify::FaultFound(own_.on_this_rank(*fault));
}

}  // namespace ladder::mpi
