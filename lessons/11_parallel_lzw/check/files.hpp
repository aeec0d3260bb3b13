/// @file
/// Compressing and restoring real files. Each function throws UsageError if a file cannot be used,
/// and device::Unavailable if it is too large for this machine. None replaces an existing file.
#pragma once

#include <cstdint>
#include <string>

namespace ladder::lzw {

std::string read_input(const std::string& path);

// Both return a sentence on what was read and written.

/// Step 3 is given 256 MiB at a time, so the file may be larger than
/// the device. Nothing is written until the decoder has restored all of it.
/// @throws verify::FaultFound if the step's result is wrong.
std::string compress_file(std::int64_t chunk_bytes, const std::string& from, const std::string& to);

std::string restore_file(const std::string& from, const std::string& to);

}  // namespace ladder::lzw
