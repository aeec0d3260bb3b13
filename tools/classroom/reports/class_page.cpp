#include "tools/classroom/reports/class_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/classroom/reports/feedback_page.hpp"
#include "tools/classroom/reports/html.hpp"
#include "tools/ladder/views/report_view.hpp"

namespace ladder::classroom {
namespace {

using Standings = std::vector<Standing>;

Html student_link(const Student& student) {
  return Html::link(feedback_name(student), student.name);
}

/// Calls `visit` with each step of each student, and a title that is unique in the assignment.
void for_each_step(const Standings& standings,
                   const std::function<void(const Standing&, const Result&, const Json&,
                                            const std::string&)>& visit) {
  for (const Standing& standing : standings) {
    for (const Result& result : standing.results) {
      const std::string prefix = standing.results.size() > 1 ? result.lesson + ", " : "";
      for (const Json& step : result.score.steps())
        visit(standing, result, step, prefix + step_title(step));
    }
  }
}

Html distribution(const Standings& standings) {
  std::array<int, 11> counts{};  // By tenths of the maximum, and then full marks.
  for (const Standing& standing : standings) {
    if (standing.total() && standing.max_total() > 0)
      ++counts.at(static_cast<std::size_t>(
          std::clamp(*standing.total() * 10 / standing.max_total() + 1e-9, 0.0, 10.0)));
  }
  const double most = std::max(1, *std::max_element(counts.begin(), counts.end()));
  Html::Rows rows;
  for (int tenth = 10; tenth >= 0; --tenth) {
    const std::string range =
        tenth == 10 ? "100%" : fmt::format("{} to {}%", tenth * 10, tenth * 10 + 9);
    rows.push_back({range, std::to_string(counts[tenth]), Html::bar(counts[tenth] / most)});
  }
  return Html::table({"Score", "Students", ""}, rows);
}

Html commonest_mistakes(const Standings& standings) {
  struct Mistake {
    std::set<std::string> students;
    std::vector<Html> example;
  };
  std::map<std::pair<std::string, std::string>, Mistake> mistakes;  // By step and kind.
  for_each_step(standings, [&](const Standing& standing, const Result& /*result*/, const Json& step,
                               const std::string& title) {
    for (const Json& finding : step["findings"].items()) {
      if (finding["severity"].text() == "advice") continue;
      Mistake& mistake = mistakes[{title, finding["kind"].text()}];
      mistake.students.insert(standing.student.key);
      if (mistake.example.empty())
        mistake.example = {gist_of(finding["message"].text()), student_link(standing.student)};
    }
  });
  std::multimap<std::size_t, std::vector<Html>, std::greater<>> ranked;
  for (const auto& [place, mistake] : mistakes) {
    const std::size_t count = mistake.students.size();
    ranked.insert({count,
                   {std::to_string(count), place.first, place.second, mistake.example[0],
                    mistake.example[1]}});
  }
  Html::Rows rows;
  for (const auto& [count, row] : ranked) rows.push_back(row);
  return Html::table({"Students", "Step", "Kind", "For example", "In"}, rows);
}

/// A table for each step that was raced against the reference solution.
Html speed_ranking(const Standings& standings, const Assignment& assignment) {
  if (assignment.device_kind != "gpu")
    return Html::paragraph("Speed was not measured, since it needs a GPU.");
  std::map<std::string, std::multimap<double, std::pair<Html, Html>, std::greater<>>> races;
  for_each_step(standings, [&](const Standing& standing, const Result& result, const Json& step,
                               const std::string& title) {
    if (step["speed_ratio"].is_null()) return;
    races[title].insert(
        {step["speed_ratio"].number(), {student_link(standing.student), result.run.device}});
  });
  Html tables;
  for (const auto& [step, ranked] : races) {
    Html::Rows rows;
    for (const auto& [ratio, racer] : ranked)
      rows.push_back(
          {std::to_string(rows.size() + 1), racer.first, format_percent(ratio), racer.second});
    tables += Html::element("h3", step);
    tables += Html::table({"Place", "Student", "Of the solution's speed", "On"}, rows);
  }
  return tables;
}

Html likeness_table(const std::vector<Likeness>& likenesses) {
  if (likenesses.empty()) return Html::paragraph("Nothing stands out.");
  Html::Rows rows;
  for (const Likeness& each : likenesses) {
    rows.push_back({each.lesson, student_link(each.student),
                    each.other ? student_link(*each.other) : "the solution",
                    fmt::format("{:.0f}%", 100 * each.share), std::to_string(each.tokens),
                    each.lines});
  }
  return Html::paragraph(
             "Names, comments, layout and what the course gave are left out. This is a reason to "
             "read the code, and no proof. It changes no score, and no student's page shows it.") +=
         Html::table({"Lesson", "Student", "Is like", "Of their code", "Tokens", "Lines"}, rows);
}

Html roster_table(const Standings& standings, bool with_scores) {
  Html::Rows rows;
  for (const Standing& standing : standings) {
    if (standing.total().has_value() != with_scores) continue;
    const std::string by_hand = standing.grade_by_hand.empty()
                                    ? ""
                                    : "Your " + standing.grade_by_hand + " is in the gradebook. ";
    rows.push_back({student_link(standing.student), standing.student.id, standing.status(),
                    score_text(standing.total(), standing.max_total()),
                    by_hand + standing.reasons()});
  }
  return Html::table({"Student", "Id", "Status", "Score", "Reason"}, rows);
}

}  // namespace

std::string class_page(const Standings& standings, const Assignment& assignment,
                       const std::vector<Likeness>& likenesses,
                       const std::vector<std::string>& notices) {
  std::vector<std::string> versions;
  for (const Terms& terms : assignment.lessons) versions.push_back(terms.course_version);
  Html body = Html::paragraph(fmt::format(
      "{}. Course version {}.", count_of(static_cast<double>(standings.size()), "student"),
      join(versions, ", ")));
  Html notes;
  for (const std::string& notice : notices) notes += Html::element("div", notice);
  body += Html::section("To look at", notes);
  body += Html::section("Without a score", roster_table(standings, false));
  body += Html::section("Likeness", likeness_table(likenesses));
  body += Html::section("Distribution", distribution(standings));
  body += Html::section("Commonest mistakes", commonest_mistakes(standings));
  body += Html::section("Speed ranking", speed_ranking(standings, assignment));
  body += Html::section("Scores", roster_table(standings, true));
  return body.page(assignment.title());
}

}  // namespace ladder::classroom
