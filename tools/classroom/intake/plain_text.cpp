#include "tools/classroom/intake/plain_text.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cwchar>
#include <map>
#include <set>

#include "common/report/json.hpp"
#include "common/report/text.hpp"
#include "common/report/utf8_locale.hpp"
#include "common/source/source_text.hpp"
#include "tools/classroom/intake/archive.hpp"

namespace ladder::classroom {
namespace {

/// "<" for "lt" or "#60". Empty for one that is not known.
std::string character_of_entity(const std::string& name) {
  static const std::map<std::string, std::string> named = {
      {"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}, {"nbsp", " "}};
  if (!name.starts_with('#')) return named.contains(name) ? named.at(name) : "";
  const bool is_hex = name.starts_with("#x");
  const long code = std::strtol(name.c_str() + (is_hex ? 2 : 1), nullptr, is_hex ? 16 : 10);
  const Utf8Locale locale;
  std::string bytes(MB_LEN_MAX, '\0');
  std::mbstate_t state{};
  const std::size_t length = std::wcrtomb(bytes.data(), static_cast<wchar_t>(code), &state);
  return code > 0 && length <= bytes.size() ? bytes.substr(0, length) : "";
}

std::string with_entities_read(const std::string& text) {
  std::vector<std::string> pieces = split(text, '&');
  for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
    const std::size_t end = piece->find(';');
    const std::string character =
        end == std::string::npos ? "" : character_of_entity(piece->substr(0, end));
    *piece = character.empty() ? '&' + *piece : character + piece->substr(end + 1);
  }
  return join(pieces, "");
}

std::optional<std::string> words_of_office_file(const std::string& bytes) {
  constexpr std::int64_t max_xml_bytes = 16 << 20;
  std::optional<std::string> xml;
  try {
    visit_archive_bytes(bytes, [&](const Member& member) {
      if (!xml && (member.path == "word/document.xml" || member.path == "content.xml"))
        xml = member.read(max_xml_bytes).value_or("");
    });
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  return xml && !xml->empty() ? std::optional(without_markup(*xml)) : std::nullopt;
}

std::optional<std::string> words_of_notebook(const std::string& bytes) {
  const std::optional<Json> notebook = Json::parse(bytes);
  std::string text;
  try {
    for (const Json& cell : notebook.value_or(Json())["cells"].items()) {
      if (cell["cell_type"].text() != "markdown") continue;
      const Json source = cell["source"];  // One string, or a list of lines.
      text += (source.line().starts_with('[') ? join(source.texts(), "") : source.text()) + "\n\n";
    }
  } catch (const JsonError&) {
    return std::nullopt;
  }
  return text;
}

}  // namespace

std::string without_markup(const std::string& markup) {
  static const std::set<std::string> line_ends = {
      "br", "/p", "/div", "/li", "/tr", "/h1", "/h2", "/h3", "/pre", "/w:p", "/text:p", "/text:h"};
  static const std::set<std::string> unseen = {"script", "style", "title"};
  const std::vector<std::string> pieces = split(markup, '<');
  std::string text = pieces.front();
  for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
    const std::size_t end = piece->find('>');
    const std::string tag = lower_case(piece->substr(0, piece->find_first_of(" \r\n/>", 1)));
    if (line_ends.contains(tag)) text += '\n';
    if (tag == "/td" || tag == "w:tab" || tag == "text:s" || tag == "text:tab") text += ' ';
    if (end == std::string::npos) text += '<' + *piece;
    if (end != std::string::npos && !unseen.contains(tag)) text += piece->substr(end + 1);
  }
  return with_entities_read(text);
}

std::optional<std::string> plain_text_of(const std::string& name, const std::string& bytes) {
  static const std::set<std::string> texts = {"", ".markdown", ".md", ".rst", ".tex", ".txt"};
  const std::string extension = std::filesystem::path(lower_case(name)).extension();
  if (extension == ".docx" || extension == ".odt") return words_of_office_file(bytes);
  if (bytes.find('\0') != std::string::npos) return std::nullopt;
  const std::string text(without_byte_order_mark(bytes));
  if (extension == ".ipynb") return words_of_notebook(text);
  if (extension == ".html" || extension == ".htm") return without_markup(text);
  return texts.contains(extension) ? std::optional(text) : std::nullopt;
}

}  // namespace ladder::classroom
