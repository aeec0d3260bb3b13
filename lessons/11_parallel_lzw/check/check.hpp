/// @file
/// Judges LZW streams, and says where they went wrong.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "codec.hpp"
#include "common/verify/fault.hpp"

namespace ladder::lzw {

/// Each stream must decode to its chunk of `original`. It must also be about as short as LZW makes
/// it, because sending each byte as its own code would decode too.
verify::Fault check_streams(std::string_view original, std::int64_t chunk_bytes,
                            const std::vector<Words>& streams);

}  // namespace ladder::lzw
