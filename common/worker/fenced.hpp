/// @file
/// An array as the worker holds it: between two guard bands, whatever its elements are. Patterns
/// and contents are bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "common/device/memory.hpp"

namespace ladder::worker {

/// The CPU device checks every access to device and pinned memory, so there such an array is
/// allocated exactly and needs no bands.
class Fenced {
 public:
  /// `fence` is one element, which fills the bands.
  /// @throws device::Unavailable if there is too little memory.
  Fenced(std::string name, device::Space space, std::int64_t size, std::string fence);

  char* data() const { return memory_.get() + lead_bytes_; }

  void write(std::int64_t first_byte, std::string_view bytes);
  void read(std::int64_t first_byte, std::span<char> bytes) const;

  /// Repeats the array's first bytes all along it.
  void repeat_start(std::int64_t start_bytes);

  /// Fills the array. Reading an element of device memory before it is written is then a finding.
  void poison(const std::string& element);

  /// Pins pageable memory where it lies, which is several times quicker than `cudaMallocHost`.
  void set_pinned(bool is_pinned);

  /// @throws verify::FaultFound for a write just outside the array.
  void check_fences() const;

 private:
  device::Space space() const { return memory_.get_deleter().space; }

  std::string name_;
  std::string fence_;
  std::int64_t bytes_;
  std::int64_t band_bytes_;
  std::int64_t lead_bytes_;  ///< No allocation is empty, so an empty array lies at the end of one.
  device::Memory<char> memory_;
  device::Pin pin_;  // After the memory, so that it is unpinned first.
};

}  // namespace ladder::worker
