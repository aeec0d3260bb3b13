#include "tools/ladder/views/junit.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "tools/ladder/views/report_view.hpp"

namespace ladder {
namespace {

std::string outcome_xml(const char* element, const std::string& status,
                        const std::string& explanation) {
  return fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, escape_xml(status),
                     escape_xml(explanation));
}

}  // namespace

JunitSuite::JunitSuite(const std::string& name) : name_(escape_xml(name)) {}

void JunitSuite::add(const std::string& title, const std::string& status,
                     const std::string& explanation) {
  if (status == "passed") return add_case(title, "");
  const bool is_error = status == "not-graded";
  ++(is_error ? errors_ : failures_);
  add_case(title, outcome_xml(is_error ? "error" : "failure", status, explanation));
}

void JunitSuite::add_case(const std::string& title, const std::string& outcome) {
  ++tests_;
  cases_ += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", name_,
                        escape_xml(title), outcome);
}

void JunitSuite::add_lesson(const Json& lesson) {
  for (const Json& step : lesson["steps"].items()) {
    const std::string status = step["status"].text();
    if (status != "passed" && step.member_or("optional", false).flag()) {
      ++skipped_;
      add_case(step_title(step), outcome_xml("skipped", status, explanation_of(step)));
    } else {
      add(step_title(step), status, explanation_of(step));
    }
  }
  const bool only_file_is_wrong = failures_ + errors_ == 0 && lesson["status"].text() != "passed";
  if (only_file_is_wrong) add("the rest of the file", "failed", explanation_of(lesson));
}

std::string JunitSuite::xml() const {
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\"{}>\n{}  </testsuite>\n",
      name_, tests_, failures_, errors_,
      skipped_ > 0 ? fmt::format(R"( skipped="{}")", skipped_) : "", cases_);
}

std::string junit_document(const std::vector<JunitSuite>& suites) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const JunitSuite& suite : suites) xml += suite.xml();
  return xml + "</testsuites>\n";
}

std::string junit_of_check(const Json& report) {
  std::vector<JunitSuite> suites;
  for (const Json& lesson : report["lessons"].items())
    suites.emplace_back(lesson["lesson"].text()).add_lesson(lesson);
  return junit_document(suites);
}

}  // namespace ladder
