#include "tests/mistakes/attempt.hpp"

#include <algorithm>
#include <set>

#include "tools/ladder/course/yaml.hpp"

namespace ladder::mistakes {
namespace {

std::string text_in(const Yaml& entry, const char* key) {
  const std::optional<Yaml> value = entry.find(key);
  return value ? value->text() : "";
}

std::vector<std::string> phrases_in(const std::optional<Yaml>& says) {
  if (!says) return {};
  return says->is_list() ? says->texts() : std::vector{says->text()};
}

std::optional<Kind> kind_in(const std::optional<Yaml>& name) {
  if (!name) return std::nullopt;
  const std::optional<Kind> kind = kind_named(name->text());
  if (!kind) name->reject("must be a kind of finding, not \"" + name->text() + '"');
  return kind;
}

std::optional<Diagnosis> diagnosis_in(const Yaml& entry) {
  if (entry.find("error") && entry.find("warning")) entry["warning"].reject("excludes `error`");
  for (const Severity severity : {Severity::error, Severity::warning}) {
    if (const std::optional<Kind> kind = kind_in(entry.find(name_of(severity)))) {
      return Diagnosis{severity, *kind, text_in(entry, "at"), phrases_in(entry.find("says")),
                       kind_in(entry.find("also"))};
    }
  }
  for (const char* key : {"at", "says", "also"}) {
    if (entry.find(key)) entry[key].reject("needs `error` or `warning`");
  }
  return std::nullopt;
}

int step_in(const Yaml& value, std::size_t steps) {
  const auto number = static_cast<std::size_t>(value.whole_number());
  if (number < 1 || number > steps) value.reject("must be from 1 to " + std::to_string(steps));
  return static_cast<int>(number);
}

Attempt attempt_in(const Yaml& entry, std::size_t steps) {
  entry.allow_only({"name", "step", "solved", "replace", "helpers", "body", "saved_on_windows",
                    "time_scale", "error", "warning", "at", "says", "also"});
  Attempt attempt{.name = entry["name"].text(),
                  .step = step_in(entry["step"], steps),
                  .helpers = text_in(entry, "helpers"),
                  .body = text_in(entry, "body"),
                  .diagnosis = diagnosis_in(entry)};
  if (const auto flag = entry.find("saved_on_windows")) attempt.saved_on_windows = flag->flag();
  if (const auto scale = entry.find("time_scale")) attempt.time_scale = scale->number();
  if (const auto solved = entry.find("solved")) {
    for (const Yaml& step : solved->items()) attempt.solved_steps.push_back(step_in(step, steps));
  }
  if (const auto replace = entry.find("replace")) {
    for (const auto& [old_text, new_text] : replace->members()) {
      attempt.replacements.push_back({old_text.text(), new_text.text()});
    }
  }
  return attempt;
}

std::vector<Attempt> attempts_in(const Yaml& file, std::size_t steps) {
  std::vector<Attempt> attempts;
  std::set<std::string> names;
  for (const Yaml& entry : file.items()) {
    attempts.push_back(attempt_in(entry, steps));
    if (!names.insert(attempts.back().name).second) entry["name"].reject("is another attempt's");
  }
  return attempts;
}

}  // namespace

bool Attempt::has_solved(int other_step) const {
  return std::find(solved_steps.begin(), solved_steps.end(), other_step) != solved_steps.end();
}

std::vector<Attempt> parse_attempts(const std::string& yaml, std::size_t steps) {
  return attempts_in(Yaml::parse(yaml, "mistakes.yaml"), steps);
}

std::vector<Attempt> attempts_at(const Lesson& lesson) {
  const std::filesystem::path file = toolchain::solution_folder(lesson.name) / "mistakes.yaml";
  return exists(file) ? attempts_in(Yaml::load(file), lesson.steps.size()) : std::vector<Attempt>{};
}

}  // namespace ladder::mistakes
