#include "common/report/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace ladder {
namespace {

struct Scaled {
  double value = 0;
  const char* unit = "";
};

/// `value`, which is in the first of `units`, in the largest of them that leaves it at least 1.
Scaled scale(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; unit + 1 != units.end() && std::round(std::abs(value)) >= step; ++unit) value /= step;
  return {value, *unit};
}

std::string with_unit(const Scaled& scaled) {
  return fmt::format("{} {}", format_number(scaled.value), scaled.unit);
}

}  // namespace

std::string format_number(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{:g}", value);
  // The factor counts 9.996, which rounds to 10.0, as having two digits before the point.
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005)));
  if (exponent < -5) return fmt::format("{:.2e}", value);
  return fmt::format("{:.{}f}", value, std::max(0, 2 - exponent));
}

std::string format_count(double count) {
  std::string digits = fmt::format("{:.0f}", std::abs(count));
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return count < 0 ? "-" + digits : digits;
}

std::string format_seconds(double seconds) {
  return with_unit(scale(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"}));
}

std::string format_bytes(double bytes) {
  const Scaled scaled = scale(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
  const bool is_whole = scaled.value == std::floor(scaled.value);
  return is_whole ? fmt::format("{:.0f} {}", scaled.value, scaled.unit) : with_unit(scaled);
}

std::string format_flop_rate(double flops_per_second) {
  return with_unit(scale(flops_per_second / 1e6, 1000, {"MFLOP/s", "GFLOP/s", "TFLOP/s"}));
}

std::string format_byte_rate(double bytes_per_second) {
  return with_unit(scale(bytes_per_second / 1e6, 1000, {"MB/s", "GB/s"}));
}

std::string format_rate(Work work, double per_second) {
  if (work == Work::flops) return format_flop_rate(per_second);
  if (work == Work::bytes) return format_byte_rate(per_second);
  return with_unit(scale(per_second / 1e6, 1000, {"Msamples/s", "Gsamples/s"}));
}

std::string format_ratio(double ratio) {
  return ratio > 0 && ratio < 0.1 ? "1/" + format_number(1 / ratio) : format_number(ratio) + "x";
}

std::string format_percent(double share) {
  const bool is_small = share > 0 && share < 0.0995;
  return fmt::format("{:.{}f}%", share * 100, is_small ? 1 : 0);
}

std::string count_of(double count, const std::string& noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace ladder
