/// @file
/// Checks on what a command printed, which show all of it when they fail.
#pragma once

#include <doctest/doctest.h>

#include <string>

// `text` may run a command, so it is evaluated only once.
#define CHECK_FINDS(text, words, is_expected)                                                \
  do {                                                                                       \
    const std::string whole_text = std::string(text);                                        \
    CHECK_MESSAGE((whole_text.find(words) != std::string::npos) == is_expected, whole_text); \
  } while (false)
#define CHECK_SAYS(text, words) CHECK_FINDS(text, words, true)
#define CHECK_OMITS(text, words) CHECK_FINDS(text, words, false)
