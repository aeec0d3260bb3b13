#include "tools/classroom/commands/class_reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/classroom/reports/exports.hpp"
#include "tools/classroom/reports/pages.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

using classroom::Result;

std::string tally_of(const std::vector<Result>& results) {
  std::map<std::string, int> counts;
  for (const Result& result : results) ++counts[result.status];
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, status_text(status)));
  return fmt::format("{}: {}.\n", count_of(static_cast<double>(results.size()), "student"),
                     join(parts, ", "));
}

std::string unscored_text(const std::vector<Result>& results) {
  std::string text;
  for (const Result& result : results) {
    if (result.score) continue;
    text += printable(fmt::format("No score for {} ({}). {}\n", result.student.name,
                                  result.student.id, join(result.reasons, " ")));
  }
  return text;
}

}  // namespace

std::optional<classroom::Gradebook> open_gradebook(
    const Options& options, const std::vector<classroom::Student>& students) {
  if (options.gradebook.empty()) return std::nullopt;
  classroom::Gradebook gradebook(options.gradebook, options.column);
  gradebook.require_some_of(students);
  return gradebook;
}

int report_class(classroom::Store& store, const classroom::Terms& terms,
                 std::vector<Result> results, std::optional<classroom::Gradebook> gradebook) {
  print('\n' + unscored_text(results));
  if (gradebook) {
    for (const std::string& notice : gradebook->fill_in(results)) print(notice + '\n');
    store.publish("gradebook.csv", gradebook->text());
    gradebook->complete(results, terms);
  }
  std::stable_sort(results.begin(), results.end(), [](const Result& a, const Result& b) {
    return a.student.name < b.student.name;
  });
  store.publish("grades.csv", grades_csv(results, terms));
  store.publish("class.html", class_page(results, terms));
  store.publish("junit.xml", junit_of_class(results));
  for (const Result& result : results)
    store.publish(feedback_name(result.student), feedback_page(result, terms));

  print(tally_of(results));
  print(fmt::format("{}grades.csv, class.html and feedback/ are in {}.\n",
                    gradebook ? "gradebook.csv, " : "", short_path(store.folder())));
  if (!store.replaced_folder().empty())
    print(fmt::format("The files that they replaced are kept in {}.\n",
                      short_path(store.replaced_folder())));

  const auto is_pending = [](const Result& result) {
    return result.status == classroom::not_graded;
  };
  if (std::none_of(results.begin(), results.end(), is_pending)) return exit_passed;
  print(
      "Those that were not graded have no score. Mend the cause, and run the same command "
      "again.\n");
  return exit_cannot_run;
}

}  // namespace ladder
