#include "tools/ladder/grading/transcript.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

/// GPUs tolerate a thread that misses a barrier or a shuffle, so that alone is no error. But when
/// the code then reads what nobody wrote, or goes wrong, it is the likely cause and must come
/// first.
void blame_missed_barrier(std::vector<Finding>& findings, const Finding& first_error) {
  if (first_error.kind != Kind::wrong_result && first_error.kind != Kind::uninitialized) return;
  // Advice is about a lane outside a shuffle's mask. Its value is NaN, so any use of it shows.
  const bool shows_nan = first_error.message.find("got NaN") != std::string::npos;
  const auto cause = std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.kind == Kind::barrier && (finding.severity == Severity::warning || shows_nan);
  });
  if (cause != findings.end()) cause->severity = Severity::error;
}

/// Adds one record to a transcript.
struct Scribe {
  Transcript& transcript;

  void operator()(const CaseStarted& started) const { transcript.last_case = started.label; }
  void operator()(const Progress& /*unused*/) const {}
  void operator()(const Note& note) const { transcript.notes.push_back(note.text); }
  void operator()(const Finding& finding) const {
    if (is_error(finding) && !has_error(transcript.findings)) {
      transcript.failing_case = transcript.last_case;
      blame_missed_barrier(transcript.findings, finding);
    }
    add_findings(transcript.findings, {finding});
  }
  void operator()(const Technique& technique) const { transcript.techniques.push_back(technique); }
  void operator()(const Measurement& measurement) const {
    transcript.measurements.push_back(measurement);
  }
  void operator()(const Skipped& skipped) const { transcript.skipped.push_back(skipped); }
  void operator()(const NotStarted& /*unused*/) const { transcript.not_started = true; }
  void operator()(const Refused& refused) const { transcript.refusal = refused.message; }
  void operator()(const Unsupported& unsupported) const {
    transcript.unsupported = unsupported.feature;
  }
  void operator()(const Credit& credit) const { transcript.credit = credit; }
  void operator()(const Finished& finished) const {
    transcript.finished = true;
    transcript.cases = finished.cases;
  }
};

/// Follows a file of records while it grows, and keeps the clock that each case must beat.
class Listener {
 public:
  Listener(const std::filesystem::path& file, const Limits& limits,
           const ProgressHandler& on_progress, Transcript& transcript)
      : file_(file), limits_(limits), on_progress_(on_progress), transcript_(transcript) {}

  void read_new_records() {
    file_.clear();
    for (char byte = 0; !transcript_.flooded && file_.get(byte);) {
      transcript_.flooded = ++bytes_read_ > max_record_bytes;
      if (byte != '\n') {
        line_ += byte;
        continue;
      }
      if (const std::optional<Record> record = parse_record(line_)) hear(*record);
      line_.clear();
    }
  }

  /// Whether the process may go on.
  bool check() {
    read_new_records();
    remind();
    const double limit_seconds = case_limit_seconds_ * limits_.time_scale;
    if (limit_seconds > 0 && Clock::now() - last_heard_ > Seconds(limit_seconds)) {
      transcript_.stalled_seconds = limit_seconds;
      return false;
    }
    return !transcript_.flooded;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  static constexpr size_t max_record_bytes = 2 << 20;

  void hear(const Record& record) {
    transcript_.add(record);
    if (const auto* started = std::get_if<CaseStarted>(&record)) {
      const bool has_limit = started->limit_seconds > 0;
      case_limit_seconds_ = has_limit ? started->limit_seconds : limits_.default_seconds;
      advance(started->label);
    } else if (const auto* progress = std::get_if<Progress>(&record)) {
      advance(progress->text);
    }
  }

  void advance(const std::string& text) {
    last_heard_ = Clock::now();
    last_text_ = text;
    seconds_reminded_ = 0;
    if (on_progress_) on_progress_(text);
  }

  /// Counts the seconds of a silence, so that a case which is heading for its limit shows as such.
  void remind() {
    const int seconds = static_cast<int>(Seconds(Clock::now() - last_heard_).count());
    if (!on_progress_ || last_text_.empty() || seconds <= seconds_reminded_) return;
    seconds_reminded_ = seconds;
    on_progress_(fmt::format("{}, for {} s", last_text_, seconds));
  }

  std::ifstream file_;
  const Limits& limits_;
  const ProgressHandler& on_progress_;
  Transcript& transcript_;
  std::string line_;
  std::string last_text_;
  int seconds_reminded_ = 0;
  size_t bytes_read_ = 0;
  double case_limit_seconds_ = limits_.default_seconds;
  Clock::time_point last_heard_ = Clock::now();
};

}  // namespace

void Transcript::add(const Record& record) { std::visit(Scribe{*this}, record); }

Transcript run_recorded(Command command, const Limits& limits, const ProgressHandler& on_progress,
                        const std::function<ProcessResult(const Command&)>& launch) {
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "records.jsonl";
  write_file(file, "");

  Transcript transcript;
  Listener listener(file, limits, on_progress, transcript);
  command.environment[records_variable] = file;
  command.max_output_bytes = limits.output_bytes;
  command.stop_when_truncated = true;
  command.poll = [&] { return listener.check(); };
  transcript.process = launch(command);
  listener.read_new_records();
  transcript.flooded = transcript.flooded || transcript.process.truncated;
  return transcript;
}

bool is_error(const Finding& finding) { return finding.severity == Severity::error; }

bool has_error(const std::vector<Finding>& findings) {
  return std::any_of(findings.begin(), findings.end(), is_error);
}

void add_findings(std::vector<Finding>& findings, const std::vector<Finding>& more) {
  for (const Finding& finding : more) {
    const bool is_new = std::find(findings.begin(), findings.end(), finding) == findings.end();
    if (is_new) findings.push_back(finding);
  }
}

}  // namespace ladder
