/// @file
/// The encoding of DWARF 2, as far as nvcc uses it. All of this throws `Error`.
#pragma once

#include "cpu_device/ptx/debug_info.hpp"

namespace ladder::ptx::dwarf {

enum class Tag : std::uint16_t {
  array = 0x01,
  parameter = 0x05,
  member = 0x0d,
  pointer = 0x0f,
  reference = 0x10,
  inlined_call = 0x1d,
  subrange = 0x21,
  function = 0x2e,
  variable = 0x34,
};

/// One node of the tree, with the attributes that matter here.
struct Entry {
  Tag tag{};
  size_t parent = 0;  ///< The offset of another entry, as are the next three.
  size_t type = 0;
  size_t origin = 0;
  std::vector<size_t> children{};
  std::string name{};
  std::string linkage_name{};
  Location location{};  ///< Of its declaration, or of an inlined call.
  LabelRange code{};
  size_t bytes = 0;
  size_t extent = 0;
  unsigned encoding = 0;
  std::vector<Home> homes{};
};

/// By offset, which is the order of the source.
std::map<size_t, Entry> read_entries(const Module& module);

}  // namespace ladder::ptx::dwarf
