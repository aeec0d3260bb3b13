/// @file
/// A guess at the type of each name, from the latest declaration before it. That needs no knowledge
/// of scopes or headers, and is right for nearly all the code that people write.
#pragma once

#include <vector>

#include "cpu_device/rewriter/tokens.hpp"

namespace ladder::cpu_device {

/// A function has the kind of its result, and an array that of a pointer.
enum class NameKind { other, narrow_signed, narrow, wide, real, pointer };

inline bool is_narrow(NameKind kind) {
  return kind == NameKind::narrow_signed || kind == NameKind::narrow;
}

/// Narrow integers have 32 bits, as `auto` is taken to, and wide ones have 64.
NameKind kind_of_type(const Tokens& tokens, int last_word);

/// By token. A decimal literal counts as a name.
std::vector<NameKind> kinds_of_names(const Tokens& tokens);

}  // namespace ladder::cpu_device
