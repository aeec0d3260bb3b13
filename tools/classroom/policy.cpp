#include "tools/classroom/policy.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "common/source/source_text.hpp"
#include "tools/ladder/course/yaml.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/pasted.hpp"

namespace ladder::classroom {
namespace {

/// One number of the file.
struct Setting {
  const char* key;
  double* value;
  double least = 0;
  double unit = 1;
};

std::map<std::string, std::vector<Setting>> sections_of(Policy& policy) {
  ClassLimits& limits = policy.limits;
  return {{"weights",
           {{"correctness", &policy.weights.correctness},
            {"technique", &policy.weights.technique},
            {"speed", &policy.weights.speed}}},
          {"speed", {{"full", &policy.speed.full}, {"half", &policy.speed.half}}},
          {"limits",
           {{"compile_seconds", &limits.compile_seconds, 1},
            {"step_seconds", &limits.step_seconds, 1},
            {"gpu_step_seconds", &limits.gpu_step_seconds, 1},
            {"memory_mib", &limits.memory_bytes, 1, mebibyte},
            {"gpu_run_memory_mib", &limits.gpu_run_memory_bytes, 1, mebibyte},
            {"processes", &limits.processes, 1},
            {"disk_mib", &limits.disk_bytes, 1, mebibyte},
            {"output_mib", &limits.output_bytes, 1, mebibyte}}}};
}

double number_in(const Yaml& value, double least) {
  constexpr double most = 1e7;
  if (value.number() < least || value.number() > most)
    value.reject(fmt::format("must be a number from {:g} to {:.0f}", least, most));
  return value.number();
}

void read_section(const Yaml& section, const std::vector<Setting>& settings) {
  std::vector<std::string> keys;
  for (const Setting& setting : settings) keys.emplace_back(setting.key);
  section.allow_only(keys);
  for (const Setting& setting : settings) {
    if (const std::optional<Yaml> value = section.find(setting.key))
      *setting.value = number_in(*value, setting.least) * setting.unit;
  }
}

std::string lesson_named(const Yaml& name, const Course& course) {
  const std::string text = name.text();
  try {
    return course.lesson(text).name;
  } catch (const toolchain::SetupError& error) {
    name.reject(fmt::format("is wrong: {}", error.what()));
  }
}

std::map<std::string, std::optional<double>> points_by_lesson(const Yaml& map,
                                                              const Course& course) {
  std::map<std::string, std::optional<double>> points;
  for (const auto& [name, value] : map.members()) {
    const auto [entry, is_new] = points.try_emplace(lesson_named(name, course));
    if (!is_new) name.reject("is set twice");
    if (!value.is_empty()) entry->second = number_in(value, 0.01);
  }
  return points;
}

/// YAML would take such a character for part of a word, and its message would look absurd.
void require_no_pasted_character(const std::string& text, const std::string& file_name) {
  int number = 0;
  for (const std::string& line : split_lines(std::string(without_byte_order_mark(text)))) {
    ++number;
    const std::string content = line.substr(0, line.find('#'));
    // A seed may be any words, and must stay the same from run to run.
    const std::string character =
        content.starts_with("seed: ") ? "" : toolchain::pasted_character_in(content);
    if (!character.empty())
      throw toolchain::SetupError(
          fmt::format("{}:{}: this line has {}", file_name, number, character));
  }
}

Policy read_policy(const Yaml& file, const Course& course) {
  Policy policy;
  const auto sections = sections_of(policy);
  file.allow_only({"seed", "lessons", "written", "weights", "speed", "limits"});
  for (const auto& [name, value] : file.members()) {
    const std::string key = name.text();
    if (key == "seed") {
      policy.seed = value.text();
      if (policy.seed.empty()) value.reject("must be a word or a few");
    } else if (key == "lessons" && value.is_list()) {
      for (const Yaml& lesson : value.items()) policy.lessons[lesson_named(lesson, course)];
    } else if (key == "lessons" || key == "written") {
      (key == "lessons" ? policy.lessons : policy.written) = points_by_lesson(value, course);
    } else {
      read_section(value, sections.at(key));
    }
  }
  if (policy.speed.half > policy.speed.full)
    file["speed"].reject("needs `half` to be at most `full`");
  if (policy.weights.correctness == 0) file["weights"].reject("needs `correctness` to be above 0");
  return policy;
}

}  // namespace

Allowance ClassLimits::for_compiling() const {
  return {compile_seconds, memory_bytes, processes, disk_bytes};
}

Allowance ClassLimits::for_running(toolchain::Device device) const {
  if (device == toolchain::Device::cpu) return {step_seconds, memory_bytes, processes, disk_bytes};
  return {gpu_step_seconds, gpu_run_memory_bytes, processes, disk_bytes};
}

Lesson Policy::apply_to(Lesson lesson) const {
  if (!lessons.empty() && !lessons.contains(lesson.name)) {
    throw toolchain::SetupError(fmt::format(
        "the course file does not list lesson {}; add it under `lessons`", lesson.number()));
  }
  for (Step& step : lesson.steps) {
    step.points *= weights.correctness;
    step.technique_points *= weights.technique;
    step.speed_points *= weights.speed;
    step.speed_thresholds = speed;
  }
  return lesson;
}

std::optional<double> Policy::worth_of(const Lesson& lesson) const {
  return lessons.contains(lesson.name) ? lessons.at(lesson.name) : std::nullopt;
}

double Policy::written_points_of(const Lesson& lesson) const {
  return written.contains(lesson.name) ? written.at(lesson.name).value_or(0) : 0;
}

Json Policy::public_part(const std::vector<Lesson>& chosen) const {
  Json::Members worths;
  for (const Lesson& lesson : chosen)
    worths.emplace_back(lesson.name, worth_of(lesson) ? Json(*worth_of(lesson)) : Json());
  Json::Members file = {{"lessons", Json::object(worths)}};
  Policy copy = *this;
  for (const auto& [name, settings] : sections_of(copy)) {
    Json::Members section;
    for (const Setting& setting : settings)
      section.emplace_back(setting.key, *setting.value / setting.unit);
    file.emplace_back(name, Json::object(section));
  }
  return Json::object(file);
}

Policy load_policy(const std::filesystem::path& file, const Course& course) {
  if (file.empty()) return {};
  const std::string text = read_file(existing_file(file));
  require_no_pasted_character(text, file);
  return read_policy(Yaml::parse(text, file), course);
}

}  // namespace ladder::classroom
