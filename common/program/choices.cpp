#include "common/program/choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "common/device/properties.hpp"
#include "common/program/values.hpp"
#include "common/report/text.hpp"

namespace ladder {
namespace {

using std::int64_t;

[[noreturn]] void refuse(const std::string& option, const std::string& text,
                         const std::string& remedy) {
  throw UsageError(
      fmt::format("{} cannot be \"{}\": give {}.", option, truncate(printable(text), 40), remedy));
}

std::vector<int64_t> sizes_in(const std::string& text, const std::string& option, int dimensions,
                              Range range) {
  const auto sizes = parse_extents(text, dimensions);
  const auto is_in_range = [&](int64_t size) { return range.least <= size && size <= range.most; };
  if (sizes && std::all_of(sizes->begin(), sizes->end(), is_in_range)) return *sizes;
  refuse(
      option, text,
      fmt::format("a whole number from {} to {}{}", range.least, range.most,
                  dimensions == 1 ? "" : fmt::format(", or {} of them joined by x", dimensions)));
}

}  // namespace

std::vector<std::string> Choices::words(const std::string& option, const Defaults& defaults) const {
  std::vector<std::string> words = given(option);
  if (words.empty()) words = device::has_gpu_sizes() ? defaults.on_gpu : defaults.on_cpu_device;
  if (once()) words.resize(1);
  return words;
}

std::vector<int64_t> Choices::counts(const std::string& option, const Defaults& defaults,
                                     Range range) const {
  std::vector<int64_t> counts;
  for (const auto& sizes : extents(option, 1, defaults, range)) counts.push_back(sizes.front());
  return counts;
}

std::vector<std::vector<int64_t>> Choices::extents(const std::string& option, int dimensions,
                                                   const Defaults& defaults, Range range) const {
  std::vector<std::vector<int64_t>> all;
  for (const std::string& text : words(option, defaults)) {
    all.push_back(sizes_in(text, option, dimensions, range));
  }
  return all;
}

std::uint64_t Choices::seed() const {
  const std::string text = words("--seed", {{"1"}, {"1"}}).front();
  const char* const last = text.data() + text.size();
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), last, seed);
  if (error != std::errc() || end != last)
    refuse("--seed", text, "the digits of a number below 2^64");
  return seed;
}

std::vector<int> Choices::steps(int step_count) const {
  std::vector<int> steps;
  for (const std::string& text : given("--step")) {
    steps.push_back(static_cast<int>(sizes_in(text, "--step", 1, {1, step_count}).front()));
  }
  if (steps.empty()) {
    steps.resize(step_count);
    std::iota(steps.begin(), steps.end(), 1);
  }
  return steps;
}

}  // namespace ladder
