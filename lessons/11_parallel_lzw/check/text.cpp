#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "common/verify/values.hpp"

namespace ladder::lzw {
namespace {

constexpr int vocabulary_words = 50'000;

/// Each letter appears about as often as it does in English.
constexpr std::string_view letters =
    "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyy"
    "ppbvk";

std::vector<std::string> make_vocabulary(std::uint64_t seed) {
  std::uint64_t draws = 0;
  const auto below = [&](std::uint64_t end) { return verify::derive_seed(seed, draws++) % end; };
  std::vector<std::string> words(vocabulary_words);
  for (int rank = 0; rank < vocabulary_words; ++rank) {
    words[rank].resize(2 + below(1 + static_cast<int>(0.75 * std::log2(rank + 2))));
    for (char& letter : words[rank]) letter = letters[below(letters.size())];
  }
  return words;
}

void fill_with_words(std::span<char> page, const std::vector<std::string>& words,
                     std::uint64_t seed) {
  const auto append = [&](std::string_view text) {
    page = page.subspan(text.copy(page.data(), page.size()));
  };
  for (std::uint64_t draw = 0; !page.empty(); ++draw) {
    const std::uint64_t bits = verify::derive_seed(seed, draw);
    // A rank whose logarithm is uniform has a density of 1/r.
    const double uniform = static_cast<double>(bits >> 32) * 0x1p-32;
    append(words[static_cast<size_t>(std::pow(vocabulary_words, uniform)) - 1]);
    append(bits % 24 == 0 ? ".\n" : bits % 24 == 1 ? ", " : " ");
  }
}

}  // namespace

std::string zipf_text(std::int64_t bytes, std::uint64_t seed) {
  constexpr std::int64_t page_bytes = 1 << 20;
  // One language for every seed, so that ratios can be compared.
  static const std::vector<std::string> words = make_vocabulary(1);
  std::string text(bytes, ' ');
#pragma omp parallel for if (bytes > page_bytes)
  for (std::int64_t first = 0; first < bytes; first += page_bytes) {
    fill_with_words(std::span(text).subspan(first, std::min(page_bytes, bytes - first)), words,
                    verify::derive_seed(seed, first));
  }
  return text;
}

}  // namespace ladder::lzw
