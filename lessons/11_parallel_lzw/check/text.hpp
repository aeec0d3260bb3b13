/// @file
/// Seeded text to compress.
#pragma once

#include <cstdint>
#include <string>

namespace ladder::lzw {

/// Made-up words from a vocabulary of 50,000, with spaces and some punctuation. As in English, the
/// word of rank r has a frequency of about 1/r (Zipf's law), and common words are short. Unlike
/// English it has no grammar and never changes its subject, which favours one large dictionary.
std::string zipf_text(std::int64_t bytes, std::uint64_t seed);

}  // namespace ladder::lzw
