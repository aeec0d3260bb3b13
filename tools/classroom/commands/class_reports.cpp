#include "tools/classroom/commands/class_reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/classroom/commands/class_gradebook.hpp"
#include "tools/classroom/gradebook/seating.hpp"
#include "tools/classroom/intake/archive.hpp"
#include "tools/classroom/likeness/class_likeness.hpp"
#include "tools/classroom/marks.hpp"
#include "tools/classroom/reports/class_page.hpp"
#include "tools/classroom/reports/exports.hpp"
#include "tools/classroom/reports/feedback_page.hpp"
#include "tools/classroom/reports/moodle_feedback.hpp"
#include "tools/classroom/rubric.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

using classroom::Standing;
using Notices = std::vector<std::string>;

std::string tally_of(const std::vector<Standing>& standings) {
  std::map<std::string, int> counts;
  for (const Standing& standing : standings) ++counts[standing.status()];
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, status_text(status)));
  return fmt::format("{}: {}.\n", count_of(static_cast<double>(standings.size()), "student"),
                     join(parts, ", "));
}

std::string unscored_text(const std::vector<Standing>& standings) {
  std::string text;
  int unmarked = 0;
  for (const Standing& standing : standings) {
    unmarked += standing.awaits_marks() ? 1 : 0;
    const auto has_score = [](const classroom::Result& result) {
      return result.score.points.has_value();
    };
    if (standing.total() ||
        std::all_of(standing.results.begin(), standing.results.end(), has_score))
      continue;
    text += printable(fmt::format("No score for {} ({}). {}\n", standing.student.name,
                                  standing.student.id, standing.reasons()));
  }
  if (unmarked == 0) return text;
  return text + fmt::format("No total for {} until {} has points for the written answers.\n",
                            count_of(unmarked, "student"), classroom::marks_name);
}

/// The points do not show such an error, so the instructor might never see it.
void note_errors_outside_steps(const Standing& standing, Notices& notices) {
  for (const classroom::Result& result : standing.results) {
    const std::string error = classroom::error_outside_steps(result.score.report);
    if (error.empty()) continue;
    notices.push_back(
        fmt::format("{} ({}) loses no points in {} for an error in code that no step uses: {}",
                    standing.student.name, standing.student.id, result.lesson, error));
  }
}

/// Returns the zip's name, if it was made.
std::string publish_moodle_feedback(const std::vector<Standing>& standings,
                                    classroom::Store& store) {
  const classroom::Files files = moodle_feedback(standings, store.manifest().assignment);
  if (files.empty() || !LADDER_HAVE_ARCHIVES) return "";
  const ScratchFolder folder;
  for (const auto& [path, page] : files) write_file(folder.path() / path, page);
  store.publish("feedback.zip", classroom::zip_of(folder.path()));
  return "feedback.zip, ";
}

/// Returns the names of the files that only some classes get.
std::string publish_reports(const std::vector<Standing>& standings, bool is_whole_class,
                            Notices& notices, classroom::Store& store) {
  const classroom::Assignment& assignment = store.manifest().assignment;
  store.publish("grades.csv", grades_csv(standings));
  store.publish("totals.csv", totals_csv(standings));
  store.publish("junit.xml", junit_of_class(standings));
  for (const Standing& standing : standings)
    store.publish(feedback_name(standing.student), feedback_page(standing, assignment));
  store.retire_others_in("feedback");

  std::vector<classroom::Likeness> likenesses;
  if (is_whole_class) {
    likenesses = likeness_in_class(standings, assignment, notices);
    store.publish("likeness.csv", likeness_csv(likenesses));
  } else {
    notices.emplace_back("Likeness is looked for only in a whole class.");
  }
  store.publish("class.html", class_page(standings, assignment, likenesses, notices));
  return is_whole_class ? publish_moodle_feedback(standings, store) : "";
}

int close_report(const classroom::Seating& seating, const std::string& more_files,
                 const classroom::Store& store) {
  const std::vector<Standing>& standings = seating.standings;
  print('\n' + unscored_text(standings));
  for (const std::string& notice : seating.notices) print(printable(notice) + '\n');
  print(tally_of(standings));
  print(fmt::format("{}grades.csv, class.html and feedback/ are in {}.\n", more_files,
                    short_path(store.folder())));
  if (!store.replaced_folder().empty())
    print(fmt::format("The files that they replaced are kept in {}.\n",
                      short_path(store.replaced_folder())));

  const bool is_unfinished = std::any_of(
      standings.begin(), standings.end(),
      [](const Standing& each) { return each.status() == classroom::not_graded && !each.total(); });
  if (is_unfinished)
    print(
        "Those that were not graded have no score. Mend the cause, and run the same command "
        "again.\n");
  if (seating.has_doubts)
    print("Some grades were not entered, since it is not certain whose they are.\n");
  return is_unfinished || seating.has_doubts ? exit_cannot_run : exit_passed;
}

}  // namespace

void check_instructors_files(const Options& options,
                             const std::vector<classroom::Student>& students) {
  const classroom::Marks marks(std::filesystem::path(options.out) / classroom::marks_name);
  const std::optional<classroom::Gradebook> gradebook = open_gradebook(options, students);
  if (options.gradebook.empty() || !gradebook || students.empty() ||
      knows_any_of(students, *gradebook))
    return;
  throw toolchain::SetupError(fmt::format(
      "{} has none of these students' ids; export it from the same course and assignment",
      options.gradebook));
}

int report_class(const Options& options, const std::vector<classroom::StudentRecord>& records,
                 classroom::Store& store) {
  const classroom::Manifest& manifest = store.manifest();
  classroom::Seating seating;
  std::vector<Standing>& standings = seating.standings;
  for (const classroom::StudentRecord& record : records)
    standings.push_back(standing_of(record, manifest.assignment));

  std::optional<classroom::Gradebook> gradebook = open_gradebook(options, manifest.students);
  if (gradebook) seating = seat(standings, *gradebook, manifest.assignment);
  if (!options.gradebook.empty() && are_anonymous(manifest.students)) {
    seating.has_doubts = true;
    seating.notices.emplace_back(
        "The download is anonymous, and Canvas's gradebook has no anonymous ids. Enter the totals "
        "in SpeedGrader, or turn anonymous grading off and grade a new download into a new "
        "folder.");
  }
  std::stable_sort(standings.begin(), standings.end(), [](const Standing& a, const Standing& b) {
    return a.student.name < b.student.name;
  });

  const bool is_whole_class = manifest.shard.empty() && options.gradescope.empty();
  classroom::Marks marks(store.folder() / classroom::marks_name);
  marks.apply_to(standings);
  if (is_whole_class) store.publish(classroom::marks_name, marks.text());

  for (const Standing& standing : standings) note_errors_outside_steps(standing, seating.notices);

  std::string more_files;
  if (gradebook) {
    for (const std::string& notice : fill_gradebook(options, *gradebook, standings, store))
      seating.notices.push_back(notice);
    more_files = fmt::format("{}, ", gradebook_name);
  }
  more_files += publish_reports(standings, is_whole_class, seating.notices, store);
  return close_report(seating, more_files, store);
}

}  // namespace ladder
