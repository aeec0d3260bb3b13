#include "tests/mistakes/attempt.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::mistakes {
namespace {

/// A misspelt key would silently drop an expectation.
void require_known_keys(const YAML::Node& entry) {
  static const std::set<std::string> known = {
      "name",       "step",  "solved",  "replace", "helpers", "body", "saved_on_windows",
      "time_scale", "error", "warning", "at",      "says",    "also"};
  for (const auto& member : entry) {
    const auto key = member.first.as<std::string>();
    if (!known.contains(key)) throw std::invalid_argument("an attempt has no key `" + key + "`");
  }
}

std::vector<std::string> phrases_in(const YAML::Node& says) {
  if (!says) return {};
  return says.IsScalar() ? std::vector{says.as<std::string>()}
                         : says.as<std::vector<std::string>>();
}

std::optional<Kind> kind_in(const YAML::Node& name) {
  if (!name) return std::nullopt;
  const std::optional<Kind> kind = kind_named(name.as<std::string>());
  if (!kind) throw std::invalid_argument("no finding is of kind " + name.as<std::string>());
  return kind;
}

std::optional<Diagnosis> diagnosis_in(const YAML::Node& entry) {
  for (const Severity severity : {Severity::error, Severity::warning}) {
    if (const std::optional<Kind> kind = kind_in(entry[name_of(severity)])) {
      return Diagnosis{severity, *kind, entry["at"].as<std::string>(""), phrases_in(entry["says"]),
                       kind_in(entry["also"])};
    }
  }
  return std::nullopt;
}

Attempt attempt_in(const YAML::Node& entry) {
  require_known_keys(entry);
  Attempt attempt{.name = entry["name"].as<std::string>(),
                  .step = entry["step"].as<int>(),
                  .helpers = entry["helpers"].as<std::string>(""),
                  .body = entry["body"].as<std::string>(""),
                  .saved_on_windows = entry["saved_on_windows"].as<bool>(false),
                  .time_scale = entry["time_scale"].as<double>(patient),
                  .diagnosis = diagnosis_in(entry)};
  for (const auto& step : entry["solved"]) attempt.solved_steps.push_back(step.as<int>());
  for (const auto& pair : entry["replace"]) {
    attempt.replacements.push_back({pair.first.as<std::string>(), pair.second.as<std::string>()});
  }
  return attempt;
}

}  // namespace

bool Attempt::has_solved(int other_step) const {
  return std::find(solved_steps.begin(), solved_steps.end(), other_step) != solved_steps.end();
}

std::vector<Attempt> parse_attempts(const std::string& yaml) {
  std::vector<Attempt> attempts;
  for (const auto& entry : YAML::Load(yaml)) attempts.push_back(attempt_in(entry));
  return attempts;
}

std::vector<Attempt> attempts_at(const Lesson& lesson) {
  const std::filesystem::path file =
      toolchain::course_folder() / "solutions" / lesson.name / "mistakes.yaml";
  return exists(file) ? parse_attempts(read_file(file)) : std::vector<Attempt>{};
}

}  // namespace ladder::mistakes
