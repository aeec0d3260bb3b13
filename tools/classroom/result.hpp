/// @file
/// One student's row, with all that the reports say of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/report/json.hpp"
#include "tools/classroom/student.hpp"

namespace ladder::classroom {

// A row's status is a lesson's ("passed", "failed" or "not-started") or one of these.
constexpr const char* missing = "missing";
constexpr const char* needs_review = "needs-review";  ///< Only a person can say what was meant.
constexpr const char* not_graded = "not-graded";      ///< The student is not at fault.

struct Result {
  Student student{};
  std::string status = not_graded;
  std::optional<double> score{};  ///< Nothing, and never 0, where no grade can be given.
  double max_score = 0;
  std::vector<std::string> reasons{};

  std::string file{};
  std::string sha256{};
  std::string seed{};
  std::string device{};
  std::string course_version{};

  std::string source{};
  std::string feedback{};  ///< What `ladder check` would have printed.
  Json report{};           ///< The lesson's part of what `ladder check --json` would have written.
};

/// What all the results of a run have in common. Only those on equal terms may be mixed.
struct Terms {
  std::string lesson{};
  std::string heading{};
  std::string course_version{};
  std::string device_kind{};  ///< "cpu" or "gpu".
  std::string policy_digest{};
  double max_score = 0;

  bool operator==(const Terms&) const = default;
};

/// The steps of its report, or none if nothing was checked.
std::vector<Json> steps_of(const Result& result);

Json result_json(const Result& result);
Result result_from(const Json& json);

Json student_json(const Student& student);
Student student_from(const Json& json);

Json terms_json(const Terms& terms);
Terms terms_from(const Json& json);

/// The first sentence of a finding's message, on one short line.
std::string gist_of(const std::string& message);

/// "12", "7.5", "6.67".
std::string format_score(double score);

/// "12 of 14", or nothing for a row without a score.
std::string score_text(const Result& result);

}  // namespace ladder::classroom
