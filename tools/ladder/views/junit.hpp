/// @file
/// Grades as JUnit XML, which the test pages of git hosts and their classrooms read.
#pragma once

#include <string>
#include <vector>

#include "common/report/json.hpp"

namespace ladder {

class JunitSuite {
 public:
  explicit JunitSuite(const std::string& name);

  /// A case that was not graded is an error. Any other that did not pass is a failure, even if it
  /// is not started, so that a classroom gives it no points.
  void add(const std::string& title, const std::string& status, const std::string& explanation);

  /// Adds a case for each step of a lesson in a `check` report. An optional step that did not pass
  /// is skipped, so that it costs nothing.
  void add_lesson(const Json& lesson);

  std::string xml() const;

 private:
  /// `outcome` is the element inside the case, or empty for one that passed.
  void add_case(const std::string& title, const std::string& outcome);

  std::string name_;
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
  int skipped_ = 0;
};

std::string junit_document(const std::vector<JunitSuite>& suites);

/// A suite for each lesson of a `check` report.
std::string junit_of_check(const Json& report);

}  // namespace ladder
