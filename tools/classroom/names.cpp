#include "tools/classroom/names.hpp"

#include <algorithm>
#include <cwchar>
#include <cwctype>
#include <vector>

#include "common/report/text.hpp"
#include "common/report/utf8_locale.hpp"

namespace ladder::classroom {
namespace {

using Words = std::vector<std::string>;

Words words_of(const std::string& name, bool only_plain) {
  const Utf8Locale locale;
  Words words(1);
  for (std::size_t offset = 0; offset < name.size();) {
    std::mbstate_t state{};
    wchar_t code = 0;
    const std::size_t length = std::mbrtowc(&code, &name[offset], name.size() - offset, &state);
    const bool is_valid = length > 0 && length <= name.size();
    offset += is_valid ? length : 1;
    const bool is_loose_accent = code >= 0x300 && code <= 0x36f;
    if (is_loose_accent && only_plain && !words.back().empty()) words.back().pop_back();
    if (!is_valid || is_loose_accent) continue;

    if (std::iswalnum(code) == 0) {
      words.emplace_back();
    } else if (!only_plain || code < 0x80) {
      std::string bytes(MB_CUR_MAX, '\0');
      bytes.resize(std::wcrtomb(bytes.data(), static_cast<wchar_t>(std::towlower(code)), &state));
      words.back() += bytes;
    }
  }
  return words;
}

bool make_up(const Words& words, const std::string& whole) {
  const auto occurs = [&](const std::string& word) {
    return whole.find(word) != std::string::npos;
  };
  return std::all_of(words.begin(), words.end(), occurs) &&
         2 * join(words, "").size() >= whole.size();
}

bool words_agree(const Words& one, const Words& other) {
  return make_up(one, join(other, "")) || make_up(other, join(one, ""));
}

}  // namespace

std::string letters_of(const std::string& name) { return join(words_of(name, false), ""); }

std::string plain_letters_of(const std::string& name) { return join(words_of(name, true), ""); }

bool names_agree(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty()) return true;
  if (words_agree(words_of(one, false), words_of(other, false))) return true;
  constexpr std::size_t fewest_plain_letters = 2;
  const std::size_t plain_letters =
      std::min(plain_letters_of(one).size(), plain_letters_of(other).size());
  return plain_letters >= fewest_plain_letters &&
         words_agree(words_of(one, true), words_of(other, true));
}

}  // namespace ladder::classroom
