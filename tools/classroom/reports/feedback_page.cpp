#include "tools/classroom/reports/feedback_page.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/classroom/reports/html.hpp"
#include "tools/classroom/store/store.hpp"
#include "tools/ladder/views/report_view.hpp"

namespace ladder::classroom {
namespace {

std::string share_text(const Json& points) {
  if (points.is_null()) return "";
  return fmt::format("{} of {}", format_score(points["score"].number()),
                     format_score(points["max_score"].number()));
}

Html steps_table(const Score& score) {
  Html::Rows rows;
  for (const Json& step : score.steps()) {
    std::string speed = share_text(step["speed"]);
    if (!step["speed_ratio"].is_null())
      speed +=
          fmt::format(", at {} of the solution's", format_percent(step["speed_ratio"].number()));
    rows.push_back({step_title(step), step["status"].text(), share_text(step["correctness"]),
                    share_text(step["technique"]), speed});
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

Html findings(const Run& run, const Steps& steps) {
  std::string text = run.file_text;
  for (std::size_t i = 0; i < run.step_texts.size(); ++i) {
    if (includes(steps, static_cast<int>(i) + 1)) text += run.step_texts[i];
  }
  return preformatted(text);
}

Html appeal(const Result& result, const std::string& device_kind) {
  if (result.run.seed.empty()) return {};
  const std::string command =
      fmt::format("ladder check {} --file {} --seed {} --device {}", result.lesson,
                  result.answer.code->path_for(result.lesson), result.run.seed, device_kind);
  return Html::table({}, {{"File", result.answer.file},
                          {"SHA-256", result.answer.sha256},
                          {"Device", result.run.device},
                          {"Course version", result.run.course_version},
                          {"Command", Html::element("code", command)}});
}

Html lesson_part(const Result& result, const Terms& terms) {
  const Score& score = result.score;
  const std::string points =
      score.points ? score_text(score.points, score.max_points) + " points" : "no score";
  Html part = Html::paragraph(fmt::format("{}: {}.", score.status, points));
  for (const std::string& reason : score.reasons) part += Html::element("div", reason);
  return (part += steps_table(score)) += findings(result.run, terms.steps);
}

Html marks_part(const Standing& standing) {
  const Mark mark = standing.mark();
  Html part;
  if (mark.score) {
    part += Html::paragraph("Your instructor set the total.");
  } else if (mark.points && standing.written_points > 0) {
    part += Html::paragraph(score_text(mark.points, standing.written_points) + " points.");
  } else if (mark.points) {
    part += Html::paragraph(
        fmt::format("{}{} points.", *mark.points < 0 ? "" : "+", format_score(*mark.points)));
  } else if (standing.awaits_marks()) {
    part += Html::paragraph("The written answers have not been marked yet.");
  }
  return mark.comment.empty() ? part : part += Html::element("blockquote", mark.comment);
}

Html code_part(const Standing& standing) {
  Html part;
  for (const Result& result : standing.results) {
    if (!result.answer.code) continue;
    (part += Html::element("h3", result.answer.file)) += listing(result.answer.code->source);
    for (const auto& [path, text] : result.answer.code->headers)
      (part += Html::element("h3", path)) += listing(text);
  }
  return Html::section("The code", part);
}

/// Only what is not shown gets a link. A student's own HTML must not be opened by a click.
Html written_part(const Standing& standing, Reach reach) {
  Html part;
  for (const Writing& writing : standing.writings) {
    part += Html::element("h3", writing.name);
    if (!writing.text.empty()) part += Html::element("blockquote", writing.text);
    if (writing.note.empty()) continue;
    Html note = writing.note + ' ';
    const bool is_page = lower_case(writing.kept_as).find(".htm") != std::string::npos;
    if (reach == Reach::folder && !writing.kept_as.empty() && !is_page)
      note +=
          Html::link(".." / submission_folder(*standing.submitter) / writing.kept_as, "Open it.");
    part += Html::paragraph(note);
  }
  return Html::section("Written answers", part);
}

std::string headline_of(const Standing& standing) {
  if (!standing.grade_by_hand.empty())
    return fmt::format(
        "Your instructor entered {} in the gradebook, and that is the grade that counts.",
        standing.grade_by_hand);
  return standing.total()
             ? fmt::format("Total: {} points.", score_text(standing.total(), standing.max_total()))
             : "No total has been given.";
}

std::string page_for(const Standing& standing, const std::string& headline,
                     const Assignment& assignment, Reach reach) {
  Html body = Html::paragraph(Html::element("strong", headline));
  body += Html::section("From your instructor", marks_part(standing));
  Html appeals;
  for (std::size_t i = 0; i < assignment.lessons.size(); ++i) {
    const Terms& terms = assignment.lessons[i];
    body += Html::section(terms.heading, lesson_part(standing.results.at(i), terms));
    appeals += appeal(standing.results[i], assignment.device_kind);
  }
  body += Html::beside(code_part(standing), written_part(standing, reach));
  body += Html::section("To repeat this grade", appeals);
  return body.page(fmt::format("{}: {}", assignment.title(), standing.student.name));
}

}  // namespace

std::string feedback_name(const Student& student) { return "feedback/" + student.key + ".html"; }

std::string feedback_page(const Standing& standing, const Assignment& assignment, Reach reach) {
  return page_for(standing, headline_of(standing), assignment, reach);
}

std::string team_page(Standing member, const Assignment& assignment) {
  member.student = *member.submitter;
  member.own_mark = {};
  member.grade_by_hand.clear();
  const std::string points = member.total()
                                 ? fmt::format("The team's work has {} points. ",
                                               score_text(member.total(), member.max_total()))
                                 : "";
  return page_for(member, points + "Each member's own grade is in the gradebook.", assignment,
                  Reach::page);
}

}  // namespace ladder::classroom
