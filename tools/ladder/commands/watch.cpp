#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "tools/ladder/commands/check.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/path_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

// Reading the file again and again works where notifications do not: on network drives, on
// Windows drives under WSL, and with editors that save by renaming a new file over the old.
constexpr int look_every_milliseconds = 100;

class Keyboard {
 public:
  /// Waits a moment for a key, and returns it, or 0 if none came.
  char read_key() {
    pollfd input{descriptor_, POLLIN, 0};
    if (poll(&input, 1, look_every_milliseconds) <= 0) return 0;
    char key = 0;
    if (read(descriptor_, &key, 1) <= 0) descriptor_ = -1;  // From now on, poll only waits.
    return key;
  }

 private:
  int descriptor_ = STDIN_FILENO;
};

/// Returns true once the student's file differs from `checked`, or false if they ask to quit.
bool wait_for_save(const Course& course, const Lesson& lesson, const std::string& checked,
                   Keyboard& keyboard) {
  std::string previous = checked;
  while (true) {
    const char key = keyboard.read_key();
    if (key == 'q') return false;
    if (key == 'h') {
      Options this_lesson;
      this_lesson.target = lesson.name;
      hint_command(this_lesson);
    }
    // The same text twice in a row shows that the editor has finished writing it.
    const std::string current = fingerprint_of(course.student_file(lesson));
    if (!current.empty() && current != checked && current == previous) return true;
    previous = current;
  }
}

std::string prompt_for(const Course& course, const LessonGrade& grade) {
  const Step* step = step_to_work_on(grade.lesson, load_progress(course, grade.lesson));
  const std::string task =
      step == nullptr ? "the errors above" : fmt::format("step {}, {},", step->number, step->title);
  return fmt::format(
      "\n{}Work on {} in {}\n{}\n", foundations_text(course, grade.lesson), task,
      short_path(grade.source),
      paint(Color::dim, "Saving it checks it again. h and Enter gives a hint; q and Enter quits."));
}

/// Rechecks one lesson until it passes, and so does any optional step that the student has begun.
/// Returns false if they quit first.
bool watch_lesson(const Course& course, const Lesson& lesson, const Machine& machine,
                  std::uint64_t seed, Keyboard& keyboard) {
  const Submission submission{lesson, course.source_file(lesson, false),
                              course.solution_file(lesson)};
  while (true) {
    const std::string checked = fingerprint_of(submission.source);
    const LessonGrade grade = check_and_report(course, {submission}, machine, seed).front();
    if (grade.status() == Verdict::passed && count_steps({grade}, Verdict::failed) == 0)
      return true;
    print(prompt_for(course, grade));
    if (!wait_for_save(course, lesson, checked, keyboard)) return false;
    clear_screen();
  }
}

/// A path that is named is remembered, and outranks an unfinished lesson that is not on it.
const Lesson* first_to_watch(const Course& course, const Options& options) {
  const Lesson* named = options.target.empty() ? nullptr : &course.lesson(options.target);
  if (options.path.empty()) return named != nullptr ? named : current_lesson(course);
  const Path path = path_named(course, options.path);
  course.require_workspace();
  follow(course, path);
  return named != nullptr ? named : next_lesson(course, path);
}

}  // namespace

int watch_command(const Options& options) {
  const Course course = open_course();
  const Lesson* lesson = first_to_watch(course, options);
  const Machine machine = prepare_machine(options);
  const std::uint64_t seed = choose_seed(options);

  Keyboard keyboard;
  for (; lesson != nullptr; lesson = current_lesson(course)) {
    if (!watch_lesson(course, *lesson, machine, seed, keyboard)) return exit_passed;
    if (!load_progress(course, *lesson).passed) return exit_cannot_run;  // It could not be saved.
    print(fmt::format("\nLesson {} is done.\n\n", lesson->heading()));
  }
  const Path path = followed_path(course);
  print(finished_text(path) + '\n');
  if (path.name != whole_course) print('\n' + paths_text(course));
  return exit_passed;
}

}  // namespace ladder
