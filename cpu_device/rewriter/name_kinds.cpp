#include "cpu_device/rewriter/name_kinds.hpp"

#include <map>

namespace ladder::cpu_device {
namespace {

using KindsByName = std::map<std::string_view, NameKind>;

/// The last word of the type, if `TYPE name` or `TYPE* name` has its name at `name`; otherwise -1.
int type_before(const Tokens& tokens, int name, const KindsByName& declared) {
  int type = name - 1;
  while (tokens[type].is_one_of({"*", "const", "__restrict__", "__restrict"})) --type;
  const bool is_operand = declared.contains(tokens[type].text) || tokens[type - 1].is(".");
  const bool ends_declarator = tokens[name + 1].is_one_of({"=", ",", ";", "(", ")", "[", "{"});
  return tokens[type].is_name() && !is_operand && ends_declarator ? type : -1;
}

NameKind declared_kind(const Tokens& tokens, int type, int name) {
  const bool points = tokens[name - 1].is_one_of({"*", "__restrict__", "__restrict"}) ||
                      tokens[name - 2].is("*") || tokens[name + 1].is("[");
  return points ? NameKind::pointer : kind_of_type(tokens, type);
}

/// Notes the name at `first`, and those that follow it as in `int first = 0, second;`.
void declare(const Tokens& tokens, int type, int first, KindsByName& declared) {
  declared[tokens[first].text] = declared_kind(tokens, type, first);
  if (tokens[first + 1].is("(")) return;
  for (int i = first; i < tokens.size() && !tokens[i].is_one_of({";", ")"}); i = tokens.skip(i)) {
    if (!tokens[i].is(",")) continue;
    const int name = tokens[i + 1].is("*") ? i + 2 : i + 1;
    if (!tokens[name + 1].is_one_of({"=", ",", ";", "["})) return;
    declared[tokens[name].text] = declared_kind(tokens, type, name);
  }
}

NameKind kind_of_number(std::string_view text) {
  if (text.find('.') != std::string_view::npos) return NameKind::real;
  const bool is_plain = text.find_first_not_of("0123456789") == std::string_view::npos;
  return is_plain ? NameKind::narrow_signed : NameKind::other;
}

}  // namespace

NameKind kind_of_type(const Tokens& tokens, int last_word) {
  const Token& word = tokens[last_word];
  if (word.is_one_of({"float", "double"})) return NameKind::real;
  if (word.is_one_of({"size_t", "ptrdiff_t", "long", "int64_t", "uint64_t"})) return NameKind::wide;
  if (word.is("int") && tokens[last_word - 1].is("long")) return NameKind::wide;
  if (tokens[last_word - 1].is("short")) return NameKind::other;
  if (word.is_one_of({"int", "int32_t"}) && !tokens[last_word - 1].is("unsigned")) {
    return NameKind::narrow_signed;
  }
  const bool has_32_bits = word.is_one_of({"int", "unsigned", "uint", "uint32_t", "auto"});
  return has_32_bits ? NameKind::narrow : NameKind::other;
}

std::vector<NameKind> kinds_of_names(const Tokens& tokens) {
  std::vector<NameKind> kinds(tokens.size());
  KindsByName declared;
  for (int i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.kind == TokenKind::number) kinds[i] = kind_of_number(token.text);
    if (!token.is_name() || token.directive != 0) continue;
    if (const int type = type_before(tokens, i, declared); type >= 0) {
      declare(tokens, type, i, declared);
    }
    const auto found = declared.find(token.text);
    if (found != declared.end() && !tokens[i - 1].is(".")) kinds[i] = found->second;
  }
  return kinds;
}

}  // namespace ladder::cpu_device
