#include "common/report/finding.hpp"

#include <fmt/core.h>

#include <array>

#include "common/report/text.hpp"

namespace ladder {
namespace {

// Both lists are in the order of their enumerations.
constexpr std::array kind_names = {
    "compile",       "wrong-result", "out-of-bounds",    "misaligned",    "wrong-memory",
    "uninitialized", "race",         "barrier",          "stream-order",  "launch",
    "api",           "overflow",     "duplicate-random", "leak",          "hang",
    "crash",         "technique",    "uncoalesced",      "bank-conflict", "timing",
    "slow",          "overreach"};
constexpr std::array severity_names = {"error", "warning", "advice"};
static_assert(kind_names.size() == static_cast<size_t>(Kind::overreach) + 1);

template <typename Enum, typename Names>
std::optional<Enum> find_name(const Names& names, const std::string& name) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace

std::string unset_local_message(const std::string& variable, int declared_line) {
  return fmt::format(
      "{} is read before it has been given a value.{}\n"
      "A local variable starts with whatever its register held. What should it start as?",
      variable,
      declared_line == 0 ? "" : fmt::format(" It is declared on line {}.", declared_line));
}

std::string name_of(Kind kind) { return kind_names.at(static_cast<size_t>(kind)); }

std::string name_of(Severity severity) { return severity_names.at(static_cast<size_t>(severity)); }

std::optional<Kind> kind_named(const std::string& name) {
  return find_name<Kind>(kind_names, name);
}

std::optional<Severity> severity_named(const std::string& name) {
  return find_name<Severity>(severity_names, name);
}

std::string place_of(const Finding& finding) {
  const std::string name = finding.file.substr(finding.file.find_last_of('/') + 1);
  return finding.line > 0 ? fmt::format("{}:{}", name, finding.line) : name;
}

std::string body_of(const Finding& finding) {
  const std::string place = place_of(finding);
  // A conflict starts each of its lines with a place. One within a sentence is another event's.
  const std::string sought = finding.line > 0 ? '\n' + place + ' ' : place;
  const bool names_its_place = ('\n' + finding.message).find(sought) != std::string::npos;
  return indent(printable(names_its_place ? finding.message : place + "  " + finding.message), 2);
}

std::string describe(const Finding& finding) {
  return fmt::format("{}: {}\n{}", name_of(finding.severity), name_of(finding.kind),
                     body_of(finding));
}

}  // namespace ladder
