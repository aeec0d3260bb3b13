#include "tools/classroom/policy.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "common/report/text.hpp"

namespace ladder::classroom {
namespace {

/// One number of the file.
struct Field {
  const char* key;
  double* value;
  double least = 0;
  double unit = 1;
};

std::map<std::string, std::vector<Field>> sections_of(Policy& policy) {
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

[[noreturn]] void reject(const YAML::Node& node, const std::string& problem) {
  throw std::invalid_argument(
      fmt::format("line {}: {}", std::max(node.Mark().line, 0) + 1, problem));
}

/// yaml-cpp would take a repeated key without a word.
void require_map(const YAML::Node& node, const std::string& example) {
  if (!node.IsMap() && !node.IsNull())
    reject(node, fmt::format("expected lines such as `{}`", example));
  std::set<std::string> keys;
  for (const auto& item : node) {
    if (!keys.insert(item.first.Scalar()).second)
      reject(item.first, fmt::format("`{}` is set twice", item.first.Scalar()));
  }
}

double number_for(const YAML::Node& key, const YAML::Node& value, double least) {
  constexpr double most = 1e7;
  const auto number = value.as<double>(-1);
  if (least <= number && number <= most) return number;
  reject(key, fmt::format("`{}` must be a number from {:g} to {:.0f}", key.Scalar(), least, most));
}

void read_section(const YAML::Node& node, const std::vector<Field>& fields) {
  require_map(node, fmt::format("{}: 1", fields.front().key));
  std::vector<std::string> keys;
  for (const Field& field : fields) keys.emplace_back(field.key);
  for (const auto& item : node) {
    const auto key = std::find(keys.begin(), keys.end(), item.first.Scalar());
    if (key == keys.end())
      reject(item.first,
             fmt::format("`{}` is not one of {}", item.first.Scalar(), join(keys, ", ")));
    const Field& field = fields[key - keys.begin()];
    *field.value = number_for(item.first, item.second, field.least) * field.unit;
  }
}

void read_lessons(const YAML::Node& node, const Course& course, Policy& policy) {
  if (node.IsSequence()) {
    for (const YAML::Node& name : node) policy.lessons[course.lesson(name.Scalar()).name];
    return;
  }
  require_map(node, "4: 20");
  for (const auto& item : node) {
    std::optional<double>& worth = policy.lessons[course.lesson(item.first.Scalar()).name];
    if (!item.second.IsNull()) worth = number_for(item.first, item.second, 0.01);
  }
}

Policy read_policy(const YAML::Node& file, const Course& course) {
  Policy policy;
  const auto sections = sections_of(policy);
  require_map(file, "seed: some private words");
  for (const auto& item : file) {
    const std::string key = item.first.Scalar();
    if (key == "seed") {
      policy.seed = item.second.Scalar();
      if (policy.seed.empty()) reject(item.first, "`seed` must be a word or a few");
    } else if (key == "lessons") {
      read_lessons(item.second, course, policy);
    } else if (sections.contains(key)) {
      read_section(item.second, sections.at(key));
    } else {
      reject(item.first,
             fmt::format("`{}` is not one of seed, lessons, weights, speed, limits", key));
    }
  }
  if (policy.speed.half > policy.speed.full) reject(file["speed"], "`half` must be at most `full`");
  if (policy.weights.correctness == 0) reject(file["weights"], "`correctness` must be above 0");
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

Json Policy::public_part(const Lesson& lesson) const {
  const std::optional<double> worth = worth_of(lesson);
  Json::Members file = {{"lessons", Json::object({{lesson.name, worth ? Json(*worth) : Json()}})}};
  Policy copy = *this;
  for (const auto& [name, fields] : sections_of(copy)) {
    Json::Members section;
    for (const Field& field : fields) section.emplace_back(field.key, *field.value / field.unit);
    file.emplace_back(name, Json::object(section));
  }
  return Json::object(file);
}

Policy load_policy(const std::filesystem::path& file, const Course& course) {
  if (file.empty()) return {};
  const std::string path = existing_file(file);
  try {
    return read_policy(YAML::LoadFile(path), course);
  } catch (const YAML::ParserException& error) {
    throw toolchain::SetupError(fmt::format(
        "cannot use {}: line {}: {}; write `key: value`, and indent with plain spaces, not tabs",
        file.string(), error.mark.line + 1, error.msg));
  } catch (const std::exception& error) {
    throw toolchain::SetupError(fmt::format("cannot use {}: {}", file.string(), error.what()));
  }
}

}  // namespace ladder::classroom
