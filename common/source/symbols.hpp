/// @file
/// The names behind mangled symbols.
#pragma once

#include <string>

namespace ladder {

/// "scale(float*, int)" for "_Z5scalePfi". Any other name stays as it is.
std::string demangle(const std::string& symbol);

/// The name without scope, template arguments or parameters: "scale".
std::string bare_name(const std::string& symbol);

}  // namespace ladder
