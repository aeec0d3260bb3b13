#include "tools/classroom/reports/pages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/classroom/reports/html.hpp"
#include "tools/ladder/views/report_view.hpp"

namespace ladder::classroom {
namespace {

using Rows = std::vector<std::vector<Html>>;

Html student_link(const Result& result) {
  return Html::link(feedback_name(result.student), result.student.name);
}

std::string share_text(const Json& points) {
  if (points.is_null()) return "";
  return fmt::format("{} of {}", format_score(points["score"].number()),
                     format_score(points["max_score"].number()));
}

Html steps_table(const Result& result) {
  Rows rows;
  for (const Json& step : steps_of(result)) {
    rows.push_back({step_title(step), step["status"].text(), share_text(step["correctness"]),
                    share_text(step["technique"]), share_text(step["speed"])});
  }
  return Html::table({"Step", "Status", "Correctness", "Technique", "Speed"}, rows);
}

Html preformatted(const std::string& text) {
  return text.empty() ? Html() : Html::element("pre", text);
}

Html listing(const std::string& source) {
  std::string text;
  int number = 0;
  for (const std::string& line : split_lines(source))
    text += fmt::format("{:4}  {}\n", ++number, line);
  return preformatted(text);
}

Html appeal(const Result& result, const Terms& terms) {
  if (result.seed.empty()) return {};
  const std::string command = fmt::format("ladder check {} --file FILE --seed {} --device {}",
                                          terms.lesson, result.seed, terms.device_kind);
  return Html::table({}, {{"File", result.file},
                          {"SHA-256", result.sha256},
                          {"Device", result.device},
                          {"Course version", result.course_version},
                          {"Command", Html::element("code", command)}});
}

Html distribution(const std::vector<Result>& results) {
  std::array<int, 11> counts{};  // By tenths of the maximum, and then full marks.
  for (const Result& result : results) {
    if (result.score && result.max_score > 0)
      ++counts.at(static_cast<std::size_t>(
          std::clamp(*result.score * 10 / result.max_score + 1e-9, 0.0, 10.0)));
  }
  const double most = std::max(1, *std::max_element(counts.begin(), counts.end()));
  Rows rows;
  for (int tenth = 10; tenth >= 0; --tenth) {
    const std::string range =
        tenth == 10 ? "100%" : fmt::format("{} to {}%", tenth * 10, tenth * 10 + 9);
    rows.push_back({range, std::to_string(counts[tenth]), Html::bar(counts[tenth] / most)});
  }
  return Html::table({"Score", "Students", ""}, rows);
}

Html commonest_mistakes(const std::vector<Result>& results) {
  struct Mistake {
    std::set<std::string> students;
    std::vector<Html> example;
  };
  std::map<std::pair<std::string, std::string>, Mistake> mistakes;  // By step and kind.
  for (const Result& result : results) {
    for (const Json& step : steps_of(result)) {
      for (const Json& finding : step["findings"].items()) {
        if (finding["severity"].text() == "advice") continue;
        Mistake& mistake = mistakes[{step_title(step), finding["kind"].text()}];
        mistake.students.insert(result.student.key);
        if (mistake.example.empty())
          mistake.example = {gist_of(finding["message"].text()), student_link(result)};
      }
    }
  }
  std::multimap<std::size_t, std::vector<Html>, std::greater<>> ranked;
  for (const auto& [place, mistake] : mistakes) {
    const std::size_t count = mistake.students.size();
    ranked.insert({count,
                   {std::to_string(count), place.first, place.second, mistake.example[0],
                    mistake.example[1]}});
  }
  Rows rows;
  for (const auto& [count, row] : ranked) rows.push_back(row);
  return Html::table({"Students", "Step", "Kind", "For example", "In"}, rows);
}

/// A table for each step that was raced against the reference solution.
Html speed_ranking(const std::vector<Result>& results, const Terms& terms) {
  if (terms.device_kind != "gpu")
    return Html::element("p", "Speed was not measured, since it needs a GPU.");
  std::map<std::string, std::multimap<double, const Result*, std::greater<>>> races;
  for (const Result& result : results) {
    for (const Json& step : steps_of(result)) {
      if (!step["speed_ratio"].is_null())
        races[step_title(step)].emplace(step["speed_ratio"].number(), &result);
    }
  }
  Html tables;
  for (const auto& [step, ranked] : races) {
    Rows rows;
    for (const auto& [ratio, result] : ranked) {
      rows.push_back({std::to_string(rows.size() + 1), student_link(*result), format_percent(ratio),
                      result->device});
    }
    tables += Html::element("h3", step);
    tables += Html::table({"Place", "Student", "Of the solution's speed", "On"}, rows);
  }
  return tables;
}

Html roster_table(const std::vector<Result>& results, bool with_scores) {
  Rows rows;
  for (const Result& result : results) {
    if (result.score.has_value() != with_scores) continue;
    rows.push_back({student_link(result), result.student.id, result.status, score_text(result),
                    join(result.reasons, " ")});
  }
  return Html::table({"Student", "Id", "Status", "Score", "Reason"}, rows);
}

}  // namespace

std::string feedback_name(const Student& student) { return "feedback/" + student.key + ".html"; }

std::string feedback_page(const Result& result, const Terms& terms) {
  const std::string score =
      result.score ? score_text(result) + " points" : "no score has been given";
  Html body =
      Html::element("p", Html::element("strong", fmt::format("{}: {}.", result.status, score)));
  for (const std::string& reason : result.reasons) body += Html::element("div", reason);
  body += Html::section("Points", steps_table(result));
  body += Html::section("What the checks found", preformatted(result.feedback));
  body += Html::section("To repeat this grade", appeal(result, terms));
  body += Html::section("The file that was graded", listing(result.source));
  return body.page(fmt::format("{}: {}", terms.heading, result.student.name));
}

std::string class_page(const std::vector<Result>& results, const Terms& terms) {
  Html body =
      Html::element("p", fmt::format("{}. Course version {}.",
                                     count_of(static_cast<double>(results.size()), "student"),
                                     terms.course_version));
  body += Html::section("Without a score", roster_table(results, false));
  body += Html::section("Distribution", distribution(results));
  body += Html::section("Commonest mistakes", commonest_mistakes(results));
  body += Html::section("Speed ranking", speed_ranking(results, terms));
  body += Html::section("Scores", roster_table(results, true));
  return body.page(terms.heading);
}

}  // namespace ladder::classroom
