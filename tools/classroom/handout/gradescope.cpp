#include "tools/classroom/handout/gradescope.hpp"

#include <algorithm>

#include "tools/classroom/intake/archive.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::handout {

std::string autograder_zip(const std::filesystem::path& handout, const Course& course,
                           const std::vector<classroom::Task>& tasks, classroom::Policy policy) {
  namespace fs = std::filesystem;
  // At half a CPU, these 210 s take 7 minutes, if the compiler and every step use all of theirs.
  classroom::ClassLimits& limits = policy.limits;
  double steps = 0;
  std::string words;
  for (const classroom::Task& task : tasks) {
    steps += static_cast<double>(task.lesson.steps.size());
    words += task.word() + '\n';
  }
  limits.compile_seconds =
      std::min(limits.compile_seconds, 60.0 / static_cast<double>(tasks.size()));
  limits.step_seconds = std::min(limits.step_seconds, 150.0 / steps);
  limits.memory_bytes = std::min(limits.memory_bytes, 512 * classroom::mebibyte);

  const ScratchFolder root;
  fs::copy(handout, root.path() / "course", fs::copy_options::recursive);
  fs::copy(course.folder() / "tools/classroom/handout/gradescope", root.path());
  for (const Lesson& lesson : lessons_of(tasks)) {
    const fs::path hidden_cases = course.solution_file(lesson).replace_filename("cases.yaml");
    if (!fs::exists(hidden_cases)) continue;
    write_file(root.path() / "course/solutions" / lesson.name / hidden_cases.filename(),
               read_file(hidden_cases));
  }
  write_file(root.path() / "course.yaml",
             policy.public_part(lessons_of(tasks)).line() + '\n');  // JSON is YAML.
  write_file(root.path() / "assignment.txt", words);
  return classroom::zip_of(root.path());
}

}  // namespace ladder::handout
