/// @file
/// A compressed file. All of it is 32-bit little-endian words:
///
/// | Words | Hold |
/// |---|---|
/// | 1 | the letters `LZWc` |
/// | 1 | the chunk size in bytes |
/// | 2 | the original's size in bytes, low word first |
/// | one for each chunk | the size of its stream in words |
/// | the sum of those | the streams |
/// | 1 | the 32-bit FNV-1a hash of all the bytes before it |
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "codec.hpp"

namespace ladder::lzw {

struct Archive {
  std::int64_t original_bytes = 0;
  std::int64_t chunk_bytes = 0;
  Compressed compressed{};
};

constexpr std::int64_t most_chunk_bytes = 1 << 22;

std::string serialize(const Archive& archive);

/// @throws Damaged unless `file` is whole and unchanged.
Archive parse_archive(std::string_view file);

/// @throws Damaged
std::string restore(const Archive& archive);

}  // namespace ladder::lzw
