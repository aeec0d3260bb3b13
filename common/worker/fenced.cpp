#include "common/worker/fenced.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/device/inspection.hpp"
#include "common/device/properties.hpp"
#include "common/verify/fault.hpp"

namespace ladder::worker {
namespace {

using device::Space;
using std::int64_t;

constexpr int64_t usual_band_bytes = 8192;

/// `pattern`, repeated until it is worth a copy of its own.
std::string lengthened(std::string pattern, int64_t bytes) {
  while (std::ssize(pattern) < std::min<int64_t>(bytes, 1 << 18)) pattern += pattern;
  return pattern;
}

void repeat(char* to, Space space, int64_t bytes, const std::string& short_pattern) {
  if (bytes == 0) return;
  const std::string pattern = lengthened(short_pattern, bytes);
  const int64_t length = std::min(bytes, std::ssize(pattern));
  if (space == Space::device) {
    device::copy(to, pattern.data(), length);
    for (int64_t done = length; done < bytes; done *= 2) {
      device::copy(to + done, to, std::min(done, bytes - done));
    }
    return;
  }
#pragma omp parallel for if (bytes > (1 << 24))
  for (int64_t first = 0; first < bytes; first += length) {
    std::memcpy(to + first, pattern.data(), std::min(length, bytes - first));
  }
}

}  // namespace

Fenced::Fenced(std::string name, Space space, int64_t size, std::string fence)
    : name_(std::move(name)),
      fence_(std::move(fence)),
      bytes_(size * std::ssize(fence_)),
      band_bytes_(space != Space::pageable && !device::is_gpu() ? 0 : usual_band_bytes),
      lead_bytes_(size == 0 ? usual_band_bytes : band_bytes_),
      memory_(device::allocate<char>(space, lead_bytes_ + bytes_ + band_bytes_)) {
  device::name_buffer(data(), name_, static_cast<int>(fence_.size()));
  repeat(data() - band_bytes_, space, band_bytes_, fence_);
  repeat(data() + bytes_, space, band_bytes_, fence_);
}

void Fenced::fill(const std::string& pattern) { repeat(data(), space(), bytes_, pattern); }

void Fenced::poison(const std::string& element) {
  fill(element);
  if (space() == Space::device) device::mark_uninitialized(data());
}

void Fenced::write(int64_t first_byte, const std::string& bytes) {
  if (space() == Space::device)
    return device::copy(data() + first_byte, bytes.data(), std::ssize(bytes));
  std::copy(bytes.begin(), bytes.end(), data() + first_byte);
}

std::string Fenced::read(int64_t first_byte, int64_t bytes) const {
  if (space() != Space::device) return {data() + first_byte, static_cast<std::size_t>(bytes)};
  std::string content(bytes, '\0');
  // To find what was never written, the grader has to read it.
  device::without_findings([&] { device::copy(content.data(), data() + first_byte, bytes); });
  return content;
}

void Fenced::set_pinned(bool is_pinned) {
  if (is_pinned != (pin_ != nullptr)) pin_ = is_pinned ? device::pin(data(), bytes_) : nullptr;
}

void Fenced::check_fences() const {
  const std::string intact = lengthened(fence_, band_bytes_);
  const int64_t element_bytes = std::ssize(fence_);
  for (const int64_t first : {bytes_, -band_bytes_}) {
    const std::string band = read(first, band_bytes_);
    const auto broken = std::mismatch(band.begin(), band.end(), intact.begin()).first;
    if (broken == band.end()) continue;
    throw verify::FaultFound(verify::error(
        Kind::out_of_bounds,
        fmt::format("{0}[{1}] was written, but the size of {0} is {2}.\n"
                    "Which thread or copy reaches that far, and what should stop it?",
                    name_, first / element_bytes + (broken - band.begin()) / element_bytes,
                    bytes_ / element_bytes)));
  }
}

}  // namespace ladder::worker
