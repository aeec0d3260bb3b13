#include "tools/classroom/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/report/text.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

/// 0 if `text` is not the number of a step.
int step_named(const std::string& text, const Lesson& lesson) {
  for (const Step& step : lesson.steps) {
    if (text == std::to_string(step.number)) return step.number;
  }
  return 0;
}

Steps steps_named(const std::string& list, const Lesson& lesson) {
  Steps steps;
  for (const std::string& range : split(list, ',')) {
    const std::vector<std::string> ends = split(range, '-');
    const int first = step_named(ends.front(), lesson);
    const int last = step_named(ends.back(), lesson);
    if (ends.size() > 2 || first == 0 || last < first) {
      throw toolchain::SetupError(fmt::format(
          "lesson {0} has no steps \"{1}\"; choose from 1 to {2}, as in {0}:1, {0}:1-2 or {0}:1,3",
          lesson.number(), range, lesson.steps.size()));
    }
    for (int number = first; number <= last; ++number) steps.insert(number);
  }
  return steps;
}

std::string step_list(const Steps& steps, const std::string& separator) {
  std::vector<std::string> numbers;
  for (const int number : steps) numbers.push_back(std::to_string(number));
  return join(numbers, separator);
}

Json terms_json(const Terms& terms) {
  return Json::object({{"lesson", terms.lesson},
                       {"heading", terms.heading},
                       {"steps", Json::array({terms.steps.begin(), terms.steps.end()})},
                       {"course_version", terms.course_version},
                       {"policy_digest", terms.policy_digest},
                       {"max_score", terms.max_score},
                       {"written_points", terms.written_points}});
}

Terms terms_from(const Json& json) {
  Terms terms{.lesson = json["lesson"].text(),
              .heading = json["heading"].text(),
              .course_version = json["course_version"].text(),
              .policy_digest = json["policy_digest"].text(),
              .max_score = json["max_score"].number(),
              .written_points = json["written_points"].number()};
  for (const Json& number : json["steps"].items()) terms.steps.insert(number.small_integer());
  return terms;
}

}  // namespace

bool includes(const Steps& steps, int number) { return steps.empty() || steps.contains(number); }

std::string Task::word() const {
  return steps.empty() ? lesson.name : lesson.name + ':' + step_list(steps, ",");
}

std::vector<Task> tasks_named(const std::vector<std::string>& words, const Course& course) {
  std::map<std::string, Steps> chosen;
  for (const std::string& word : words) {
    const std::size_t colon = word.find(':');
    const Lesson& lesson = course.lesson(word.substr(0, colon));
    toolchain::require_lesson_on(lesson.name);
    const std::string list = colon == std::string::npos ? fmt::format("1-{}", lesson.steps.size())
                                                        : word.substr(colon + 1);
    chosen[lesson.name].merge(steps_named(list, lesson));
  }
  std::vector<Task> tasks;
  for (const auto& [name, steps] : chosen) {
    const Lesson& lesson = course.lesson(name);
    tasks.push_back({lesson, steps.size() == lesson.steps.size() ? Steps() : steps});
  }
  return tasks;
}

std::vector<Lesson> lessons_of(const std::vector<Task>& tasks) {
  std::vector<Lesson> lessons;
  for (const Task& task : tasks) lessons.push_back(task.lesson);
  return lessons;
}

std::string Terms::basis() const { return policy_digest + step_list(steps, ","); }

std::string Assignment::title() const {
  std::vector<std::string> parts;
  for (const Terms& terms : lessons) {
    const char* label = terms.steps.empty() ? "" : terms.steps.size() == 1 ? ", step " : ", steps ";
    parts.push_back(terms.heading + label + step_list(terms.steps, ", "));
  }
  return join(parts, " + ");
}

double Assignment::written_points() const {
  double points = 0;
  for (const Terms& terms : lessons) points += terms.written_points;
  return points;
}

bool Assignment::shares_a_step_with(const Assignment& other) const {
  for (const Terms& ours : lessons) {
    for (const Terms& theirs : other.lessons) {
      const auto is_theirs = [&](int number) { return includes(theirs.steps, number); };
      if (ours.lesson == theirs.lesson &&
          (ours.steps.empty() || std::any_of(ours.steps.begin(), ours.steps.end(), is_theirs)))
        return true;
    }
  }
  return false;
}

std::string difference_between(const Assignment& one, const Assignment& other) {
  if (one.title() != other.title()) return "lesson";
  if (one.device_kind != other.device_kind) return "kind of device";
  for (std::size_t i = 0; i < one.lessons.size(); ++i) {
    if (one.lessons[i].course_version != other.lessons.at(i).course_version)
      return "version of the course";
  }
  const bool is_same = one.seed_digest == other.seed_digest && one.lessons == other.lessons;
  return is_same ? "" : "course file or seed";
}

Json assignment_json(const Assignment& assignment) {
  return Json::object({{"lessons", Json::array(assignment.lessons, terms_json)},
                       {"device_kind", assignment.device_kind},
                       {"seed_digest", assignment.seed_digest},
                       {"has_course_file", assignment.has_course_file}});
}

Assignment assignment_from(const Json& json) {
  Assignment assignment{.device_kind = json["device_kind"].text(),
                        .seed_digest = json["seed_digest"].text(),
                        .has_course_file = json["has_course_file"].flag()};
  for (const Json& terms : json["lessons"].items()) assignment.lessons.push_back(terms_from(terms));
  return assignment;
}

}  // namespace ladder::classroom
