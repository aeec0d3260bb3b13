/// @file
/// What is known of one student's work: a result for each lesson, and the written answers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/report/json.hpp"
#include "tools/classroom/code.hpp"
#include "tools/classroom/student.hpp"

namespace ladder::classroom {

// A result's status is a lesson's ("passed", "failed" or "not-started") or one of these.
constexpr const char* missing = "missing";
constexpr const char* needs_review = "needs-review";  ///< Only a person can say what was meant.
constexpr const char* not_graded = "not-graded";      ///< The student is not at fault.

/// What was handed in for one lesson.
struct Answer {
  std::optional<Code> code{};
  std::string status{};              ///< Without `code`, why there is none.
  std::string file{};                ///< Its path in the submission.
  std::string sha256{};              ///< Of `code`.
  std::vector<std::string> notes{};  ///< A sentence for each thing that is unusual.
  std::int64_t revision = 0;         ///< Higher for a later upload, where the system says.
};

/// What running an answer showed. No weight and no choice of steps has a part in it.
struct Run {
  std::string seed{};
  std::string device{};
  std::string course_version{};
  std::string conditions{};  ///< A digest of the lesson's files and the limits, if known.
  std::string fault{};       ///< Why the machine could not finish.
  Json report{};            ///< The lesson's part of what `ladder check --json` would have written.
  std::string file_text{};  ///< What `ladder check` would have printed about the whole file,
  std::vector<std::string> step_texts{};  ///< and about each step.
};

/// What that is worth in an assignment.
struct Score {
  std::string status = not_graded;
  std::optional<double> points{};  ///< Nothing, and never 0, where no grade can be given.
  double max_points = 0;
  std::vector<std::string> reasons{};
  Json report{};        ///< Like the run's, with only the assignment's steps, in its points.
  std::string basis{};  ///< `Terms::basis()` when it was worked out.

  /// Those of the report, or none if nothing was run.
  std::vector<Json> steps() const;
};

struct Result {
  std::string lesson{};
  Answer answer{};
  Run run{};
  Score score{};

  std::string download{};           ///< Which one the answer came in.
  std::vector<std::string> seen{};  ///< Every answer so far, with its download.
};

/// A document that came with the code.
struct Writing {
  std::string name{};     ///< Its path in the submission.
  std::string kept_as{};  ///< Its path in the student's folder, if it was kept.
  std::string text{};     ///< What can be shown of it.
  std::string note{};     ///< Why that is not all.
};

/// A student's, or a team's.
struct StudentRecord {
  Student student{};
  std::map<std::string, Result> results{};  ///< By lesson.
  std::vector<Writing> writings{};
  std::vector<std::string> seen_writings{};  ///< The hash of every version so far.
};

/// The first sentence of a finding's message, on one short line.
std::string gist_of(const std::string& message);

/// "12", "7.5", "6.67".
std::string format_score(double score);

/// "12 of 14", or nothing without `points`.
std::string score_text(std::optional<double> points, double max_points);

}  // namespace ladder::classroom
