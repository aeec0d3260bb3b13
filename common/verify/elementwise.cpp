#include "common/verify/elementwise.hpp"

#include <algorithm>

#include "common/verify/mismatch.hpp"
#include "common/verify/windows.hpp"

namespace ladder::verify {
namespace {

template <typename T>
Fault check_window(const Output<T>& output, Window window,
                   const std::function<Near(std::int64_t)>& expected) {
  const std::vector<T> actual = output.read(window.first, window.count);
  const Extents shape = window.count == output.size() ? output.extents() : window.count;
  CellGrid grid = {shape.rows, shape.cols,
                   [&](std::int64_t i) { return output.place_of(window.first + i); }};
  for (std::int64_t i = 0; i < window.count; ++i) {
    const Near wanted = expected(window.first + i);
    grid.add(actual[i], wanted.value, wanted.bound);
  }
  if (!grid.first) return std::nullopt;
  if (window.count < output.size()) return report_sampled_mismatch(*grid.first, output.size());

  const bool is_zeros = std::count(actual.begin(), actual.end(), T{0}) == window.count;
  return report_mismatch(*grid.first, grid,
                         is_zeros ? "Every element is 0. Do the inputs reach the kernel, and does "
                                    "its result reach this array?"
                                  : diagnose_cells(grid));
}

}  // namespace

template <typename T>
Fault check_elements(const Output<T>& output, const std::function<Near(std::int64_t)>& expected) {
  for (const Window window : windows_over(output.size())) {
    if (Fault fault = check_window(output, window, expected)) return fault;
  }
  return std::nullopt;
}

using Expected = const std::function<Near(std::int64_t)>&;
template Fault check_elements(const Output<char>&, Expected);
template Fault check_elements(const Output<std::uint8_t>&, Expected);
template Fault check_elements(const Output<int>&, Expected);
template Fault check_elements(const Output<unsigned>&, Expected);
template Fault check_elements(const Output<float>&, Expected);
template Fault check_elements(const Output<double>&, Expected);

}  // namespace ladder::verify
