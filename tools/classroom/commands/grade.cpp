#include <fmt/core.h>

#include <atomic>

#include "common/report/units.hpp"
#include "tools/classroom/commands/class_reports.hpp"
#include "tools/classroom/proctor.hpp"
#include "tools/classroom/reports/exports.hpp"
#include "tools/ladder/cluster/launcher.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using classroom::Answer;
using classroom::Result;
using toolchain::SetupError;

std::vector<Answer> read_answers(const Course& course, const Lesson& lesson, const Options& options,
                                 std::vector<std::string>& notices) {
  if (classroom::is_within(
          fs::weakly_canonical(fs::absolute(options.out)),
          fs::weakly_canonical(fs::absolute(options.target) / "x").parent_path())) {
    throw SetupError(
        "--out lies among the submissions, where it would pass for a student; name a folder beside "
        "them");
  }
  std::vector<classroom::Item> items = classroom::read_download(options.target, lesson);
  const classroom::Roster roster =
      options.gradescope.empty() ? sort_by_owner(std::move(items)) : sole_owner_of(items);
  if (roster.portfolios.empty()) {
    throw SetupError(
        fmt::format("\"{}\" has no submissions; name a Canvas, Moodle or Gradescope download, or a "
                    "folder with a folder for each student",
                    options.target));
  }
  notices = roster.notices;
  const std::string starter = course.starter_text(lesson);
  std::vector<Answer> answers;
  for (const classroom::Portfolio& portfolio : roster.portfolios)
    answers.push_back(choose_answer(portfolio, lesson, starter));
  return answers;
}

classroom::Sandbox sandbox_for(const Course& course, const Options& options) {
  if (options.already_sandboxed) {
    classroom::Sandbox sandbox = classroom::Sandbox::without_walls();
    if (!sandbox.leaves_root() || options.gradescope.empty()) return sandbox;
    throw toolchain::SetupError(
        "a submission would run as root, and could write its own results. Install setpriv, and let "
        "the user nobody read the course, its build folder and its cache");
  }
  return classroom::Sandbox::with_bubblewrap({course.folder(), toolchain::cache_folder(),
                                              toolchain::library_folder().parent_path() / "lessons",
                                              options.target, options.out, options.course_file,
                                              options.gradebook, fs::temp_directory_path()});
}

std::vector<Answer> share_of(const std::vector<Answer>& answers, const Options& options) {
  std::vector<Answer> share;
  for (const Answer& answer : answers) {
    if (shard_of(answer.student, options.shards) == options.shard) share.push_back(answer);
  }
  return share;
}

/// Saves the rows that need no grading, and returns those that still do.
std::vector<Result> register_class(const std::vector<Answer>& answers,
                                   const classroom::Proctor& proctor, classroom::Store& store) {
  std::vector<Result> pending;
  int kept = 0;
  for (const Answer& answer : answers) {
    const Result row = proctor.register_answer(answer);
    const Result earlier = store.load(answer.student).value_or(Result{});
    if (!answer.text) {
      store.save(row);
    } else if (earlier.score && earlier.sha256 == row.sha256) {
      ++kept;
    } else {
      // In place of any earlier grade, which was for another file.
      if (earlier.score) store.save(row);
      pending.push_back(row);
    }
  }
  if (kept > 0)
    print(fmt::format("Resuming: {} graded already, and {} to go.\n", kept, pending.size()));
  return pending;
}

void grade_pending(const std::vector<Result>& pending, const Lesson& lesson,
                   const classroom::Proctor& proctor, classroom::Store& store) {
  if (pending.empty()) return;
  proctor.check_machine();
  std::atomic<int> done = 0;
  proctor.grade_all(pending, [&](const Result& result) {
    store.publish(fs::path("submissions") / result.student.key / lesson.source_name(),
                  result.source);
    store.save(result);
    const std::string score = result.score ? ", " + score_text(result) : "";
    print(fmt::format("[{}/{}] {}: {}{}\n", ++done, pending.size(), result.student.name,
                      status_text(result.status), score));
  });
}

}  // namespace

int grade_command(const Options& options) {
  if (has_launcher() && options.device != DeviceChoice::cpu) {
    throw SetupError("a class is graded inside a job, beside its GPU; unset LADDER_LAUNCHER");
  }
  const Course course = Course::find();
  const Lesson& lesson = course.lesson(options.lessons.front());
  const classroom::Policy policy = classroom::load_policy(options.course_file, course);
  std::vector<std::string> notices;
  const std::vector<Answer> everyone = read_answers(course, lesson, options, notices);
  std::vector<classroom::Student> students;
  for (const Answer& answer : everyone) students.push_back(answer.student);

  require_writable_report(options.gradescope);
  const std::optional<classroom::Gradebook> gradebook = open_gradebook(options, students);

  Machine machine = prepare_machine(options);
  if (options.jobs > 0) machine.equipment.cores = options.jobs;
  const classroom::Proctor proctor(course, lesson, policy, machine, sandbox_for(course, options),
                                   options.seed);
  const std::string shard =
      options.shards > 1 ? fmt::format("{}/{}", options.shard, options.shards) : "";
  classroom::Store store(options.out, {proctor.terms(), shard, students});

  const std::vector<Answer> answers = share_of(everyone, options);
  print(device_line(machine));
  print(fmt::format("{}, for {}{}\n", lesson.heading(),
                    count_of(static_cast<double>(answers.size()), "student"),
                    shard.empty() ? "" : " of shard " + shard));
  for (const std::string& notice : notices) print(notice + '\n');
  grade_pending(register_class(answers, proctor, store), lesson, proctor, store);

  std::vector<Result> results;
  for (const Answer& answer : answers) results.push_back(store.load(answer.student).value());
  if (!options.gradescope.empty()) gradescope_results(results.at(0)).save(options.gradescope);
  return report_class(store, proctor.terms(), results, gradebook);
}

}  // namespace ladder
