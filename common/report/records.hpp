/// @file
/// What a harness, a lesson's program or the CPU device tells the process that started it.
///
/// Records go, one JSON object a line, to the file that `LADDER_RECORDS` names. Each is written at
/// once, so that it survives a crash. Without that variable, findings, refusals and unsupported
/// features go to standard error, and so does progress if that is a terminal.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/report/finding.hpp"
#include "common/report/measurement.hpp"

namespace ladder {

/// Findings, a crash or a stall that follow belong to this case.
struct CaseStarted {
  std::string label;         ///< "m=32 n=32 k=64"
  double limit_seconds = 0;  ///< Longer than this before the next case or Progress is a hang.
};

/// Long work is still advancing.
struct Progress {
  std::string text;
};

/// Something that whoever reads the output should know, and that is no fault.
struct Note {
  std::string text;
};

/// A habit that earns technique points. A finding explains each one that is not met.
struct Technique {
  std::string name;
  bool met = false;
};

/// A check that this device or machine cannot make. It counts neither for nor against.
struct Skipped {
  std::string what;
  std::string why;
};

/// The step still calls `not_started()`.
struct NotStarted {};

/// The machine or the command line is at fault, and the checked code is not.
struct Refused {
  std::string message;  ///< One line, with the remedy.
};

/// The code is valid CUDA that the CPU device lacks.
struct Unsupported {
  std::string feature;
};

/// A step that failed has shown its idea all the same, and passed some of its groups of cases.
struct Credit {
  std::vector<std::string> passed_groups;
  std::vector<std::string> failed_groups;
};

/// The step has passed every case. A judge that ends without this has not passed it.
struct Finished {
  int cases = 0;
};

using Record = std::variant<CaseStarted, Progress, Note, Finding, Technique, Measurement, Skipped,
                            NotStarted, Refused, Unsupported, Credit, Finished>;

/// Sends one record. Any thread may call it.
void emit(const Record& record);

/// How many findings of severity `error` this process has emitted.
int errors_emitted();

/// The environment variable that names the file of records.
constexpr const char* records_variable = "LADDER_RECORDS";

/// One line of the file, without its newline.
std::string line_of(const Record& record);

/// The record on one line of the file, or nothing if the line is damaged.
std::optional<Record> parse_record(const std::string& line);

}  // namespace ladder
