#include "tools/classroom/standing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "common/report/text.hpp"

namespace ladder::classroom {

Mark Standing::mark() const {
  Mark both{.score = own_mark.score, .comment = trim(team_mark.comment + '\n' + own_mark.comment)};
  if (team_mark.points || own_mark.points)
    both.points = team_mark.points.value_or(0) + own_mark.points.value_or(0);
  if (team_mark.score && !own_mark.score)
    both.score = *team_mark.score + own_mark.points.value_or(0);
  return both;
}

bool Standing::awaits_marks() const {
  const bool has_work = !writings.empty() || status() != missing;
  return written_points > 0 && submitter && has_work && !mark().points && !mark().score;
}

std::optional<double> Standing::total() const {
  const Mark marked = mark();
  if (marked.score) return std::max(0.0, *marked.score);
  // Someone who is in no download has no score, unless the instructor gives points.
  const auto is_open = [&](const Result& result) {
    return !result.score.points && !(result.score.status == missing && marked.points);
  };
  if (awaits_marks() || std::any_of(results.begin(), results.end(), is_open)) return std::nullopt;
  return std::max(0.0, code_points() + marked.points.value_or(0));
}

double Standing::max_total() const {
  double points = written_points;
  for (const Result& result : results) points += result.score.max_points;
  return points;
}

double Standing::code_points() const {
  double points = 0;
  for (const Result& result : results) points += result.score.points.value_or(0);
  return points;
}

std::string Standing::status() const {
  std::set<std::string> statuses;
  for (const Result& result : results) statuses.insert(result.score.status);
  for (const char* open : {not_graded, needs_review}) {
    if (statuses.contains(open)) return open;
  }
  return statuses.size() == 1 ? *statuses.begin() : "failed";
}

std::string Standing::reasons() const {
  const auto is_common = [&](const std::string& reason) {
    return std::all_of(results.begin(), results.end(), [&](const Result& result) {
      return std::count(result.score.reasons.begin(), result.score.reasons.end(), reason) > 0;
    });
  };
  std::vector<std::string> sentences = results.front().score.reasons;
  std::erase_if(sentences, std::not_fn(is_common));
  for (const Result& result : results) {
    std::vector<std::string> own = result.score.reasons;
    std::erase_if(own, is_common);
    if (!own.empty())
      sentences.push_back(fmt::format("Lesson {}: {}", result.lesson, join(own, " ")));
  }
  if (awaits_marks()) sentences.emplace_back("The written answers have not been marked yet.");
  return join(sentences, " ");
}

Standing standing_of(const StudentRecord& record, const Assignment& assignment) {
  Standing standing{.student = record.student,
                    .submitter = record.student,
                    .writings = record.writings,
                    .written_points = assignment.written_points()};
  for (const Terms& terms : assignment.lessons)
    standing.results.push_back(record.results.at(terms.lesson));
  return standing;
}

}  // namespace ladder::classroom
