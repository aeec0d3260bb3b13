/// @file
/// Reading a source file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ladder {

std::string_view without_byte_order_mark(std::string_view text);

/// The file's text without a byte-order mark; nothing if it is not a file that can be read.
std::optional<std::string> read_source(const std::string& path);

}  // namespace ladder
