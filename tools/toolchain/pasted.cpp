#include "tools/toolchain/pasted.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "common/source/source_text.hpp"
#include "common/source/tokens.hpp"

namespace ladder::toolchain {
namespace {

struct Lookalike {
  std::string_view bytes;
  const char* name;
  const char* remedy;
};

constexpr std::array<Lookalike, 13> lookalikes = {{
    {"\u00A0", "a no-break space (U+00A0)", "type a plain space in its place"},
    {"\u202F", "a narrow no-break space (U+202F)", "type a plain space in its place"},
    {"\u2003", "an em space (U+2003)", "type a plain space in its place"},
    {"\u3000", "a wide space (U+3000)", "type a plain space in its place"},
    {"\u200B", "an invisible zero-width space (U+200B)", "type the line again"},
    {"\uFEFF", "an invisible no-break space (U+FEFF)", "type the line again"},
    {"\u201C", "a curly quote (U+201C)", "type \" in its place"},
    {"\u201D", "a curly quote (U+201D)", "type \" in its place"},
    {"\u201E", "a curly quote (U+201E)", "type \" in its place"},
    {"\u2018", "a curly quote (U+2018)", "type ' in its place"},
    {"\u2019", "a curly quote (U+2019)", "type ' in its place"},
    {"\u2013", "a dash (U+2013)", "type - in its place"},
    {"\u2212", "a typeset minus (U+2212)", "type - in its place"},
}};

std::map<int, std::string> pasted_characters_by_line(const std::string& code) {
  std::map<int, std::string> found;
  const Tokens tokens(code);
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind == TokenKind::literal) continue;
    const std::string character = pasted_character_in(tokens[i].text);
    if (!character.empty()) found.emplace(tokens[i].line, character);
  }
  return found;
}

}  // namespace

std::string pasted_character_in(std::string_view text) {
  std::map<std::size_t, const Lookalike*> by_offset;
  for (const Lookalike& each : lookalikes) by_offset[text.find(each.bytes)] = &each;
  const auto& [offset, first] = *by_offset.begin();
  if (offset == std::string_view::npos) return "";
  return fmt::format("{}, which comes with pasted text; {}", first->name, first->remedy);
}

void name_pasted_characters(const Source& source, std::vector<Diagnostic>& errors) {
  std::map<std::string, std::map<int, std::string>> by_file;
  for (Diagnostic& error : errors) {
    const auto& [file, line] = error.origin;
    if (!by_file.contains(file)) {
      by_file[file] = pasted_characters_by_line(
          file == source.path ? source.text : read_source(file).value_or(""));
    }
    const auto character = by_file[file].find(line);
    if (character == by_file[file].end()) continue;
    error.finding.file = file;
    error.finding.line = line;
    error.finding.message = fmt::format("This line has {}.", character->second);
    error.unsupported.clear();
  }
}

}  // namespace ladder::toolchain
