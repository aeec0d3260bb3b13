#include "tools/toolchain/diagnostics.hpp"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "common/report/text.hpp"

namespace ladder::toolchain {
namespace {

constexpr int max_message_columns = 400;  // Templates can make pages of one message.

/// A POSIX regular expression. `std::regex` would add seconds to the build.
class Pattern {
 public:
  explicit Pattern(const char* expression) { regcomp(&compiled_, expression, REG_EXTENDED); }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  /// The whole match and then each group, or nothing.
  std::vector<std::string> match(const std::string& text) const {
    std::vector<regmatch_t> spans(compiled_.re_nsub + 1);
    std::vector<std::string> groups;
    if (regexec(&compiled_, text.c_str(), spans.size(), spans.data(), 0) != 0) return groups;
    for (const auto& [start, end] : spans) {
      groups.push_back(start < 0 ? "" : text.substr(start, end - start));
    }
    return groups;
  }

 private:
  regex_t compiled_{};
};

/// One line of a log that opens a message: "FILE:12:5: error: ..." from g++,
/// "FILE(12): warning #549-D: ..." from nvcc, or "ptxas error   : ..." with no place.
bool parse_headline(const std::string& line, Finding& finding) {
  static const Pattern label(
      "(^|: |^[a-z+]+ +)(fatal error|catastrophic error|[Ee]rror|fatal|warning)( #[0-9]+(-D)?)? "
      "*: ");
  static const Pattern gcc_place("^(.*[^0-9]):([0-9]{1,9})(:[0-9]+)?$");
  static const Pattern nvcc_place("^(.*)\\(([0-9]{1,9})\\)$");

  if (line.starts_with(' ')) return false;  // Quoted source may say anything.
  const std::vector<std::string> found = label.match(line);
  if (found.empty()) return false;
  const std::size_t at = line.find(found[0]);
  finding.kind = Kind::compile;
  finding.severity = found[2] == "warning" ? Severity::warning : Severity::error;
  finding.message = line.substr(at + found[0].size());

  std::vector<std::string> place = gcc_place.match(line.substr(0, at));
  if (place.empty()) place = nvcc_place.match(line.substr(0, at));
  if (!place.empty()) {
    finding.file = place[1];
    finding.line = std::stoi(place[2]);
  }
  return true;
}

/// The line of `source` that a line of context points to, or 0.
int line_in_context(const std::string& line, const std::string& source) {
  static const Pattern gcc_trail("^:([0-9]{1,9})([:,]$|:[0-9]+:   (recursively )?(required|in '))");
  static const Pattern nvcc_trail("instantiation of .* at line ([0-9]{1,9})( of (.*))?$");

  const std::size_t at = line.find(source);
  std::vector<std::string> found;
  if (at != std::string::npos) found = gcc_trail.match(line.substr(at + source.size()));
  if (found.empty()) {
    found = nvcc_trail.match(line);
    if (found.empty() || (!found[3].empty() && trim(found[3]) != source)) return 0;
  }
  return std::stoi(found[1]);
}

/// Adds one step of the trail that led to a message. Both compilers print the outermost last.
void follow_trail(Diagnostic& diagnostic, const std::string& source, int line) {
  Finding& finding = diagnostic.finding;
  diagnostic.blamed_line = line;
  if (finding.file == source) return;
  const std::string header = std::filesystem::path(finding.file).filename();
  if (!header.empty()) finding.message += fmt::format(" (in {}:{})", header, finding.line);
  finding.file = source;
  finding.line = line;
}

Diagnostic diagnostic_for(const Finding& finding, const std::string& source) {
  Diagnostic diagnostic{.finding = finding, .origin = {finding.file, finding.line}};
  std::string& message = diagnostic.finding.message;
  if (finding.file == source) diagnostic.blamed_line = finding.line;
  for (const std::string& symbol : symbols_after("function", message)) {
    if (!symbol.starts_with("_Z")) continue;
    diagnostic.symbol = symbol;
    message.replace(message.find(symbol), symbol.size(), demangle(symbol));
  }
  message = truncate(printable(message), max_message_columns);
  return diagnostic;
}

}  // namespace

std::vector<Diagnostic> parse_diagnostics(const std::string& log,
                                          const std::filesystem::path& source) {
  std::vector<Diagnostic> diagnostics;
  std::vector<int> leading_trail;  // g++ prints the trail before a message, and nvcc after it.
  for (const std::string& line : split_lines(log)) {
    if (Finding finding; parse_headline(line, finding)) {
      diagnostics.push_back(diagnostic_for(finding, source));
      for (const int step : leading_trail) follow_trail(diagnostics.back(), source, step);
      leading_trail.clear();
    } else if (const int step = line_in_context(line, source); step != 0) {
      const bool trailing = line.find(" at line ") != std::string::npos && !diagnostics.empty();
      if (trailing) follow_trail(diagnostics.back(), source, step);
      if (!trailing) leading_trail.push_back(step);
    } else if (line.find(": note: ") != std::string::npos ||
               line.find(": In instantiation of ") != std::string::npos) {
      leading_trail.clear();  // It led to the note, or a more telling trail starts here.
    }
  }
  return diagnostics;
}

std::vector<Diagnostic> errors_in(const std::string& log, const std::filesystem::path& source) {
  std::vector<Diagnostic> errors = parse_diagnostics(log, source);
  std::erase_if(errors,
                [](const Diagnostic& one) { return one.finding.severity != Severity::error; });
  if (errors.empty()) {
    const std::string words = one_line(log);
    errors.push_back(general_error("The compiler failed: " + truncate(words, max_message_columns)));
  }
  return errors;
}

Diagnostic general_error(const std::string& message) {
  return {.finding = {Kind::compile, Severity::error, "", 0, message}};
}

std::vector<std::string> symbols_after(const std::string& phrase, const std::string& log) {
  static const Pattern quoted("^ [`']([A-Za-z0-9_.$]+)'");
  std::vector<std::string> symbols;
  for (const std::string& line : split_lines(log)) {
    const std::size_t at = line.find(phrase);
    if (at == std::string::npos) continue;
    const std::vector<std::string> found = quoted.match(line.substr(at + phrase.size()));
    if (found.empty() || std::count(symbols.begin(), symbols.end(), found[1]) != 0) continue;
    symbols.push_back(found[1]);
  }
  return symbols;
}

}  // namespace ladder::toolchain
