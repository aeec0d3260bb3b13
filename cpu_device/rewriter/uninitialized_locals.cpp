// Local variables live in registers, where the runtime cannot see them, so the compiler's
// warnings stand in. Its "may be used" is often a guess; the variable's first use settles it.
#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "common/report/text.hpp"
#include "cpu_device/rewriter/diagnostics.hpp"
#include "cpu_device/rewriter/passes.hpp"
#include "cpu_device/rewriter/source_text.hpp"
#include "cpu_device/rewriter/tokens.hpp"

namespace ladder::cpu_device {
namespace {

constexpr std::string_view declaration_note = "declared here";

/// A line of the form "file:line:column: warning: 'variable' text".
struct Diagnostic {
  std::string file;
  int line = 0;
  std::string variable;
  std::string text;
};

std::optional<Diagnostic> parse(const std::string& line, const std::string& level) {
  const size_t marker = line.find(": " + level + ": '");
  if (marker == std::string::npos) return std::nullopt;
  const size_t line_number = line.rfind(':', line.rfind(':', marker - 1) - 1);
  if (line_number == std::string::npos) return std::nullopt;
  const size_t name = line.find('\'', marker) + 1;
  const size_t name_end = line.find_first_of("'.[", name);
  if (name_end == std::string::npos) return std::nullopt;
  return Diagnostic{line.substr(0, line_number), std::atoi(&line[line_number + 1]),
                    line.substr(name, name_end - name), line.substr(name_end)};
}

enum class Use { update, assignment, other };

struct FirstUse {
  Use use = Use::other;
  int line = 0;
  bool is_then_shuffled = false;  ///< As when one lane sets it, and hands it to the others.
};

/// An update that `else` or `?` makes one of two choices may be skipped the first time round.
Use use_at(const Tokens& tokens, int name) {
  const int end = tokens.skip_to(name, {";", ",", ")"});  // Of the expression.
  const Use updating = tokens[end + 1].is("else") ? Use::other : Use::update;
  int after = name + 1;
  while (tokens[after].is_one_of({"[", "."})) {
    after = tokens[after].is("[") ? tokens.skip(after) : after + 2;
  }
  const std::string operation = tokens.spelling({after, after + 2});
  for (const char* update : {"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"}) {
    if (operation == update) return updating;
  }
  if (tokens.spelling({name - 2, name}) == "++") return updating;
  if (!tokens[after].is("=") || operation == "==") return Use::other;
  for (int i = after; i < end && !tokens[i].is("?"); ++i) {
    if (tokens[i].is(tokens[name].text)) return updating;
  }
  return Use::assignment;
}

/// Whether the variable at `name` is next used, other than to be assigned, by a shuffle.
bool is_next_shuffled(const Tokens& tokens, int name) {
  bool in_shuffle = false;
  for (int i = name + 1; i < tokens.size(); ++i) {
    if (tokens[i].is(";")) in_shuffle = false;
    in_shuffle |= tokens[i].text.find("shfl") != std::string_view::npos;
    if (tokens[i].is(tokens[name].text) && !tokens[i + 1].is("=")) break;
  }
  return in_shuffle;
}

/// If an `#else` starts at `index`, its `#endif`; otherwise `index`.
int past_other_branch(const Tokens& tokens, int index) {
  if (tokens.directive_at(index) != "else") return index;
  while (index < tokens.size() && tokens.directive_at(index) != "endif") ++index;
  return index;
}

FirstUse first_use_after(const Diagnostic& declaration) {
  const std::string source = read_source(declaration.file).value_or("");
  const Tokens tokens(source);
  bool declared = false;
  for (int i = 0; i < tokens.size(); ++i) {
    if (declared && tokens[i - 1].line == declaration.line) i = past_other_branch(tokens, i);
    if (tokens[i].line < declaration.line || !tokens[i].is(declaration.variable)) continue;
    if (declared) return {use_at(tokens, i), tokens[i].line, is_next_shuffled(tokens, i)};
    declared = true;
  }
  return {};
}

/// Whether the name at `name` is being declared, as in `float name;` or `float other, name;`.
bool is_declared_at(const Tokens& tokens, int name) {
  int start = name;
  while (start > 0 && !tokens[start - 1].is_one_of({";", "{", "}", "(", ")"})) --start;
  const bool starts_with_type = tokens[start].is_word() && tokens[start + 1].is_word() &&
                                !tokens[start].is_one_of({"return", "else"});
  return starts_with_type && (tokens[name - 1].is_word() || tokens[name - 1].is(","));
}

/// GCC 11 adds no note when the variable is declared in the function that it warns about.
std::optional<Diagnostic> declaration_before(const Diagnostic& warning) {
  const std::string source = read_source(warning.file).value_or("");
  const Tokens tokens(source);
  for (int i = tokens.size() - 1; i >= 0; --i) {
    if (tokens[i].line <= warning.line && tokens[i].is(warning.variable) &&
        is_declared_at(tokens, i)) {
      return Diagnostic{warning.file, tokens[i].line, warning.variable, ""};
    }
  }
  return std::nullopt;
}

/// The declaration that the warning in `lines[index]` is about.
std::optional<Diagnostic> declaration_for(const Diagnostic& warning,
                                          const std::vector<std::string>& lines, size_t index) {
  if (warning.text.ends_with(declaration_note)) return warning;  // A marked array is its own note.
  if (!warning.text.ends_with("uninitialized]")) return std::nullopt;
  while (++index < lines.size() && lines[index].find(": warning: ") == std::string::npos) {
    std::optional<Diagnostic> note = parse(lines[index], "note");
    if (note && note->text.ends_with(declaration_note)) return note;
  }
  return declaration_before(warning);
}

std::optional<Finding> judge(const Diagnostic& warning, const Diagnostic& declaration) {
  const FirstUse first = first_use_after(declaration);
  const bool certain =
      first.use == Use::update || warning.text.find("is used") != std::string::npos;
  if (!certain && (first.use != Use::assignment || first.is_then_shuffled)) return std::nullopt;
  const bool at_first_use = first.use == Use::update || warning.file != declaration.file;
  return Finding{
      Kind::uninitialized, certain ? Severity::error : Severity::warning, declaration.file,
      at_first_use && first.line > 0 ? first.line : warning.line,
      fmt::format("{} {} read before it has been given a value. It is declared on line {}.\n"
                  "A local variable starts with whatever its register held. What should it start "
                  "as{}?",
                  declaration.variable, certain ? "is" : "may be", declaration.line,
                  certain ? "" : ", in the threads that skip the assignment")};
}

bool is_number_keyword(const Token& token) {
  return token.is_one_of({"float", "double", "int", "unsigned", "long", "short", "char", "size_t",
                          "int32_t", "uint32_t", "int64_t", "uint64_t"});
}

/// The file's own names for numbers. A template's parameter is one unless the file has operators,
/// without which `+=` takes no class that could start its elements itself.
std::set<std::string_view> number_aliases(const Tokens& tokens) {
  std::set<std::string_view> aliases;
  std::set<std::string_view> parameters;
  bool has_operators = false;
  for (int i = 0; i < tokens.size(); ++i) {
    has_operators |= tokens[i].is_one_of({"operator", "complex", "string"});
    if (tokens[i].is_one_of({"typename", "class"}) && tokens[i - 1].is_one_of({"<", ","}))
      parameters.insert(tokens[i + 1].text);
    if (!is_number_keyword(tokens[i])) continue;
    if (tokens[i - 1].is("typedef") && tokens[i + 2].is(";")) aliases.insert(tokens[i + 1].text);
    if (tokens[i - 3].is("using") && tokens[i + 1].is(";")) aliases.insert(tokens[i - 2].text);
  }
  if (!has_operators) aliases.merge(parameters);
  return aliases;
}

bool starts_local_statement(const Tokens& tokens, int first) {
  int before = first - 1;
  while (tokens[before].directive != 0) --before;
  if (tokens[first].directive != 0 || !tokens[before].is_one_of({";", "{", "}"})) return false;
  return tokens[tokens.partner(tokens.end_of_block(first)) - 1].is(")");  // No member or global.
}

/// Whether the declarator is like `name[4][4]`, with no initialiser.
bool is_unset_array(const Tokens& tokens, TokenRange declarator) {
  int end = declarator.first + 1;
  while (tokens[end].is("[")) end = tokens.skip(end);
  return tokens[declarator.first].is_name() && end > declarator.first + 1 && end == declarator.last;
}

/// Where `name` is next seen in the block, outside the other branch of an `#if`; or -1.
int next_use(const Tokens& tokens, int from, std::string_view name) {
  const int close = tokens.end_of_block(from);
  for (int i = from; i < close; ++i) {
    if (tokens[i].is(name)) return i;
    if (i == from + 1) i = past_other_branch(tokens, i);
  }
  return -1;
}

void mark_declaration(Tokens& tokens, int type) {
  int first = type + 1;
  while (is_number_keyword(tokens[first])) ++first;
  const int end = tokens.skip_to(first, {";"});
  if (end >= tokens.size() || tokens[end].directive != 0) return;
  for (const TokenRange declarator : tokens.split_at_commas({first, end})) {
    if (!is_unset_array(tokens, declarator)) continue;
    const std::string_view name = tokens[declarator.first].text;
    // A later declarator, as in `float sums[4], *next = sums;`, counts as a use too.
    int use = declarator.last;
    while (use < end && !tokens[use].is(name)) ++use;
    if (use == end) use = next_use(tokens, end, name);
    if (use < end || use_at(tokens, use) != Use::update) continue;
    const std::string warning = fmt::format("'{}' is used, as {}", name, declaration_note);
    tokens.insert_after(
        end, " _Pragma(" + string_literal("GCC warning " + string_literal(warning)) + ")");
  }
}

}  // namespace

void mark_unset_arrays(Tokens& tokens) {
  const std::set<std::string_view> aliases = number_aliases(tokens);
  for (int i = 0; i < tokens.size(); ++i) {
    const bool is_number = is_number_keyword(tokens[i]) || aliases.contains(tokens[i].text);
    if (is_number && starts_local_statement(tokens, i)) mark_declaration(tokens, i);
  }
}

std::vector<Finding> uninitialized_locals(std::string_view compiler_output) {
  std::vector<Finding> findings;
  std::set<std::pair<int, std::string>> seen;
  const std::vector<std::string> lines = split_lines(std::string(compiler_output));
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::optional<Diagnostic> warning = parse(lines[i], "warning");
    const auto declaration = warning ? declaration_for(*warning, lines, i) : std::nullopt;
    if (!declaration || !seen.emplace(declaration->line, declaration->variable).second) continue;
    if (auto finding = judge(*warning, *declaration)) findings.push_back(*finding);
  }
  return findings;
}

}  // namespace ladder::cpu_device
