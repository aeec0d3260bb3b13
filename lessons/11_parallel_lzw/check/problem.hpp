/// @file
/// Compressing one input with LZW. A serial decoder, which shares nothing with the step, must
/// restore it.
#pragma once

#include <functional>
#include <string>

#include "codec.hpp"
#include "common/kit/case.hpp"

namespace ladder::lzw {

/// How a step leaves its streams, and what its index says of them.
enum class Layout {
  single,  ///< On the device, one stream for the whole input. The index is its size.
  spaced,  ///< On the device, each at the place for its worst case. The index has their sizes.
  packed,  ///< On the host, end to end. The index has their offsets, and then the total.
};

/// Takes the bytes of the input and, for more than a single stream, those of a chunk.
std::int64_t take_bytes(kit::Case& c, Layout layout);

/// Describes the rest of the case, and returns the verified result. `make_input` is called once
/// for all the timed cases of one size.
Compressed compress(kit::Case& c, Layout layout, const std::function<std::string()>& make_input);

}  // namespace ladder::lzw
