#include "tools/ladder/commands/preamble.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

/// Why a run of the whole course leaves `lesson` out. Empty if it does not, or is no such run.
std::string why_left_out(const Course& course, const Lesson& lesson, const Options& options) {
  if (!options.lessons.empty() || !options.file.empty()) return "";
  if (!options.solution && course.workspace_lacks(lesson)) return how_to_add(lesson);
  return toolchain::why_lesson_is_off(lesson.name);
}

}  // namespace

void require_writable_report(const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  const fs::path must_be_writable =
      fs::exists(path) ? fs::path(path) : fs::absolute(path).parent_path() / ".";
  if (fs::is_directory(path) || access(must_be_writable.c_str(), W_OK) != 0) {
    throw toolchain::SetupError(
        fmt::format("cannot write \"{}\"; name a file in a folder that you can write to", path));
  }
  if (Json::is_other_file(path) && !read_file(path).ends_with("</testsuites>\n")) {
    throw toolchain::SetupError(fmt::format(
        "\"{}\" exists and is not a report, so it was left alone; name another file", path));
  }
}

void require_step(const Lesson& lesson, const Options& options) {
  if (options.step <= static_cast<int>(lesson.steps.size())) return;
  throw toolchain::SetupError(fmt::format("lesson {} has no step {}; choose 1 to {}",
                                          lesson.number(), options.step, lesson.steps.size()));
}

std::vector<Lesson> lessons_to_run(const Course& course, const Options& options) {
  std::vector<Lesson> lessons = course.select(options.lessons);
  std::erase_if(lessons, [&](const Lesson& lesson) {
    return !why_left_out(course, lesson, options).empty();
  });
  if (!lessons.empty()) return lessons;
  throw toolchain::SetupError(
      "this workspace has no lesson to run; `ladder reset LESSON` adds one");
}

Json announce_skipped_lessons(const Course& course, const Options& options) {
  std::vector<Json> skipped;
  for (const Lesson& lesson : course.lessons()) {
    const std::string cause = why_left_out(course, lesson, options);
    if (cause.empty()) continue;
    print(fmt::format("Skipped lesson {}: {}.\n", lesson.heading(), cause));
    skipped.push_back(Json::object({{"lesson", lesson.name}, {"why", cause}}));
  }
  return Json::array(skipped);
}

Machine prepare_machine(const Options& options) {
  require_writable_report(options.json);
  require_writable_report(options.junit);
  require_writable_report(options.trace);
  require_writable_report(options.table);
  Equipment equipment = inspect_equipment(options.device);
  if (options.no_sanitizer) equipment.sanitizer.clear();
  // Whoever names a GPU asks for its estimates, whatever this machine has.
  const bool asks_for_estimates =
      !options.stands_for.empty() && options.device == DeviceChoice::automatic;
  Machine machine =
      choose_machine(asks_for_estimates ? DeviceChoice::cpu : options.device, equipment);
  try {
    machine.stands_for = cpu_device::load_gpu_table(options.stands_for);
  } catch (const std::runtime_error& error) {
    throw toolchain::SetupError(error.what());
  }
  machine.stands_for_choice = options.stands_for;
  machine.gives_estimates = !options.no_estimates;
  return machine;
}

std::uint64_t choose_seed(const Options& options) {
  constexpr unsigned random_seeds = 1'000'000;
  return options.seed.value_or(std::random_device{}() % random_seeds);
}

}  // namespace ladder
