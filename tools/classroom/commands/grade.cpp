#include <fmt/core.h>

#include <atomic>

#include "common/report/units.hpp"
#include "tools/classroom/commands/class_reports.hpp"
#include "tools/classroom/digest.hpp"
#include "tools/classroom/proctor.hpp"
#include "tools/classroom/registrar.hpp"
#include "tools/classroom/reports/exports.hpp"
#include "tools/ladder/cluster/launcher.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using classroom::Result;
using classroom::StudentRecord;
using toolchain::SetupError;

/// What grades one lesson of the assignment.
struct Desk {
  classroom::Proctor proctor;
  classroom::Rubric rubric;
  classroom::Terms terms;
  std::vector<StudentRecord*> queue{};  ///< Those whose code has yet to run.
};

/// `--lesson` takes every word up to the next option, and so the submissions too if they follow it.
Options with_target_apart(Options options, const Course& course) {
  if (!options.target.empty() || options.lessons.size() < 2) return options;
  try {
    classroom::tasks_named({options.lessons.back()}, course);
  } catch (const SetupError&) {
    if (!fs::exists(options.lessons.back())) throw;
    options.target = options.lessons.back();
    options.lessons.pop_back();
  }
  return options;
}

fs::path full_path(const fs::path& path) {
  return fs::weakly_canonical(fs::absolute(path) / "x").parent_path();
}

classroom::Download read_submissions(const Course& course,
                                     const std::vector<classroom::Task>& tasks,
                                     const Options& options) {
  if (options.target.empty()) {
    if (classroom::GradedFolder(options.out).manifest()) return {};
    throw SetupError(
        fmt::format("\"{}\" holds no class yet; name the SUBMISSIONS to grade", options.out));
  }
  if (classroom::is_within(full_path(options.out), full_path(options.target))) {
    throw SetupError(
        "--out lies among the submissions, where it would pass for a student; name a folder beside "
        "them");
  }
  const auto holds =
      options.gradescope.empty() ? classroom::Holds::a_class : classroom::Holds::one_student;
  return take_in(options.target, holds, course, lessons_of(tasks));
}

classroom::Sandbox sandbox_for(const Course& course, const Options& options) {
  if (options.already_sandboxed) {
    classroom::Sandbox sandbox = classroom::Sandbox::without_walls();
    if (!sandbox.leaves_root() || options.gradescope.empty()) return sandbox;
    throw SetupError(
        "a submission would run as root, and could write its own results. Install setpriv, and let "
        "the user nobody read the course, its build folder and its cache");
  }
  return classroom::Sandbox::with_bubblewrap(
      {course.folder(), toolchain::own_lessons_folder(), toolchain::cache_folder(),
       toolchain::library_folder().parent_path() / "lessons", options.target, options.out,
       options.course_file, options.gradebook, options.groups, fs::temp_directory_path()});
}

std::string seed_words(const classroom::Policy& policy, const Options& options) {
  return options.seed ? std::to_string(*options.seed) : policy.seed;
}

std::vector<Desk> desks_for(const Course& course, const std::vector<classroom::Task>& tasks,
                            const classroom::Policy& policy, const Machine& machine,
                            const Options& options) {
  const classroom::Sandbox sandbox = sandbox_for(course, options);
  std::vector<Desk> desks;
  for (const classroom::Task& task : tasks) {
    const classroom::Proctor proctor(course, task.lesson, policy, machine, sandbox, options.seed);
    const classroom::Rubric rubric(task, policy, proctor.measurable());
    desks.push_back({proctor,
                     rubric,
                     {.lesson = task.lesson.name,
                      .heading = task.lesson.heading(),
                      .steps = task.steps,
                      .course_version = proctor.course_version(),
                      .policy_digest = classroom::short_digest(
                          policy.public_part({task.lesson}).line() + seed_words(policy, options)),
                      .max_score = rubric.max_points(),
                      .written_points = policy.written_points_of(task.lesson)}});
  }
  return desks;
}

classroom::Manifest manifest_for(const std::vector<Desk>& desks, const classroom::Policy& policy,
                                 const Machine& machine, const Options& options) {
  classroom::Manifest manifest{
      .assignment = {.device_kind = name_of(machine.device),
                     .seed_digest = classroom::short_digest("seed " + seed_words(policy, options)),
                     .has_course_file = !options.course_file.empty()},
      .shard = options.shards > 1 ? fmt::format("{}/{}", options.shard, options.shards) : ""};
  for (const Desk& desk : desks) manifest.assignment.lessons.push_back(desk.terms);
  return manifest;
}

/// The records of this run's share of the class, with the download added to them.
std::vector<StudentRecord> updated_records(const classroom::Download& download,
                                           const Options& options, classroom::Store& store) {
  std::map<std::string, const classroom::Arrival*> arrivals;
  for (const classroom::Arrival& each : download.arrivals) arrivals[each.student.key] = &each;
  const std::string download_name = full_path(options.target.empty() ? "." : options.target)
                                        .lexically_relative(full_path(options.out));

  std::vector<StudentRecord> records;
  for (const classroom::Student& student : store.manifest().students) {
    if (shard_of(student, options.shards) == options.shard)
      records.push_back(store.contents().record_of(student).value_or(StudentRecord{student}));
  }
  for (StudentRecord& record : records) {
    if (arrivals.contains(record.student.key)) {
      for (const std::string& notice :
           admit(*arrivals[record.student.key], download_name, record, store))
        print(notice + '\n');
    }
    for (const classroom::Terms& terms : store.manifest().assignment.lessons) {
      record.results.try_emplace(
          terms.lesson,
          unseen_result(terms, "Not graded: name the download that has this student."));
    }
  }
  return records;
}

void rescore(StudentRecord& record, const Desk& desk) {
  Result& result = record.results.at(desk.terms.lesson);
  // Another release may have shared out the lesson's points in another way.
  if (classroom::Proctor::is_of_another_release(result.run) &&
      result.score.basis == desk.terms.basis())
    return;
  result.score = desk.rubric.score(result.answer, result.run);
  result.score.basis = desk.terms.basis();
}

/// Scores what has run before, and queues the rest.
void sort_out(std::vector<StudentRecord>& records, std::vector<Desk>& desks, const Options& options,
              classroom::Store& store) {
  int kept = 0;
  int queued = 0;
  int rescored = 0;
  int of_other_releases = 0;
  for (StudentRecord& record : records) {
    const int queued_before = queued;
    for (Desk& desk : desks) {
      const Result& result = record.results.at(desk.terms.lesson);
      const std::string before =
          classroom::score_text(result.score.points, result.score.max_points);
      rescore(record, desk);
      if (!result.answer.code) continue;
      if (result.score.status == classroom::not_graded || options.regrade ||
          desk.proctor.is_stale(result.run)) {
        desk.queue.push_back(&record);
        ++queued;
        continue;
      }
      ++kept;
      rescored +=
          before != classroom::score_text(result.score.points, result.score.max_points) ? 1 : 0;
      of_other_releases += classroom::Proctor::is_of_another_release(result.run) ? 1 : 0;
    }
    // A grade that is stored may be for another file, and must not outlive an interruption.
    if (queued == queued_before || store.contents().has_record_of(record.student))
      store.save(record);
  }
  if (kept > 0) print(fmt::format("Resuming: {} graded already, and {} to go.\n", kept, queued));
  if (rescored > 0)
    print(fmt::format("Rescored {}, with nothing run again.\n", count_of(rescored, "answer")));
  if (of_other_releases > 0) {
    print(
        fmt::format("Kept the verdicts of another release on {}; --regrade would run them again.\n",
                    count_of(of_other_releases, "answer")));
  }
}

void grade_queue(const Desk& desk, bool names_lesson, classroom::Store& store) {
  if (desk.queue.empty()) return;
  if (names_lesson) print(desk.terms.heading + '\n');
  desk.proctor.check_machine();
  // Equal files, such as a group's or untouched starters, run once.
  std::map<std::string, std::vector<StudentRecord*>> by_hash;
  std::vector<Result> distinct;
  for (StudentRecord* record : desk.queue) {
    const Result& result = record->results.at(desk.terms.lesson);
    if (!by_hash.contains(result.answer.sha256)) distinct.push_back(result);
    by_hash[result.answer.sha256].push_back(record);
  }
  std::atomic<int> done = 0;
  desk.proctor.run_all(distinct, [&](std::size_t index, const classroom::Run& run) {
    for (StudentRecord* record : by_hash.at(distinct[index].answer.sha256)) {
      Result& result = record->results.at(desk.terms.lesson);
      result.run = run;
      rescore(*record, desk);
      store.save(*record);
      const std::string points =
          classroom::score_text(result.score.points, result.score.max_points);
      print(fmt::format("[{}/{}] {}: {}{}\n", ++done, desk.queue.size(), record->student.name,
                        status_text(result.score.status), points.empty() ? "" : ", " + points));
    }
  });
}

void announce(const classroom::Store& store, const Machine& machine) {
  const classroom::Manifest& now = store.manifest();
  print(device_line(machine));
  print(fmt::format("{}, for {}{}\n", now.assignment.title(),
                    now.shard.empty() ? "" : "shard " + now.shard + " of ",
                    count_of(static_cast<double>(now.students.size()), "student")));
  const std::optional<classroom::Manifest>& before = store.contents().manifest();
  if (before && before->assignment.title() != now.assignment.title())
    print(fmt::format("Until now, this assignment was {}.\n", before->assignment.title()));
}

}  // namespace

int grade_command(const Options& given) {
  if (has_launcher() && given.device != DeviceChoice::cpu) {
    throw SetupError("a class is graded inside a job, beside its GPU; unset LADDER_LAUNCHER");
  }
  const Course course = Course::find();
  const Options options = with_target_apart(given, course);
  const std::vector<classroom::Task> tasks = classroom::tasks_named(options.lessons, course);
  const classroom::Policy policy = classroom::load_policy(options.course_file, course);
  const classroom::Download download = read_submissions(course, tasks, options);
  std::vector<classroom::Student> students;
  for (const classroom::Arrival& arrival : download.arrivals) students.push_back(arrival.student);
  require_writable_report(options.gradescope);
  check_instructors_files(options, students);

  Machine machine = prepare_machine(options);
  if (options.jobs > 0) machine.equipment.cores = options.jobs;
  std::vector<Desk> desks = desks_for(course, tasks, policy, machine, options);
  classroom::Manifest manifest = manifest_for(desks, policy, machine, options);
  manifest.students = students;
  classroom::Store store(options.out, manifest);

  announce(store, machine);
  for (const std::string& notice : download.notices) print(notice + '\n');
  std::vector<StudentRecord> records = updated_records(download, options, store);
  sort_out(records, desks, options, store);
  for (const Desk& desk : desks) grade_queue(desk, desks.size() > 1, store);

  if (!options.gradescope.empty()) {
    gradescope_results(standing_of(records.at(0), manifest.assignment).results)
        .save(options.gradescope);
  }
  return report_class(options, records, store);
}

}  // namespace ladder
