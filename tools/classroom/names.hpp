/// @file
/// Whether two systems mean the same by a name: "díazana", "Díaz, Ana" and "Ana Díaz".
#pragma once

#include <string>

namespace ladder::classroom {

/// Its letters and digits, in lower case. Invalid UTF-8 is left out.
std::string letters_of(const std::string& name);

/// The same without any letter that has an accent or is not Latin. That survives a spreadsheet's
/// encoding, and a file system that stores accents apart from their letters.
std::string plain_letters_of(const std::string& name);

/// Whether the words of one, in any order, make up at least half of the other. An empty name agrees
/// with any.
bool names_agree(const std::string& one, const std::string& other);

}  // namespace ladder::classroom
