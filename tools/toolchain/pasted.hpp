/// @file
/// Characters that come with text copied from a web page, a PDF or a word processor.
///
/// They look like ASCII or like nothing, so a compiler's "unrecognized token" points at a line that
/// seems to be right.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/toolchain/compile.hpp"

namespace ladder::toolchain {

/// The first such character in `text` and its remedy, such as "a curly quote (U+201C), which comes
/// with pasted text; type " in its place". Empty if there is none.
std::string pasted_character_in(std::string_view text);

/// Rewords each of `errors` whose line has such a character outside comments and strings.
void name_pasted_characters(const Source& source, std::vector<Diagnostic>& errors);

}  // namespace ladder::toolchain
