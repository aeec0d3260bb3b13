#include "tools/ladder/grading/trial.hpp"

#include <fmt/core.h>

#include <csignal>
#include <optional>

#include "common/report/endings.hpp"
#include "common/report/text.hpp"

namespace ladder {
namespace {

std::string lacks(const std::string& feature) {
  return fmt::format("the CPU device does not support {}", feature);
}

std::string end_of(const std::string& output) {
  constexpr size_t max_bytes = 4096;
  return output.size() <= max_bytes ? output : "..." + output.substr(output.size() - max_bytes);
}

/// Why the machine, and not the code, kept the run from a verdict. Empty if it did not.
std::string excuse_for(const Transcript& transcript) {
  const ProcessResult& process = transcript.process;
  if (!transcript.refusal.empty()) return transcript.refusal;
  if (!transcript.unsupported.empty()) return lacks(transcript.unsupported);
  if (process.ending == Ending::never_ran) return "the program " + describe_ending(process);

  constexpr int loader_status = 127;
  const bool loader_failed = process.ending == Ending::exited && process.code == loader_status &&
                             transcript.last_case.empty() && !process.output.empty();
  return loader_failed ? trim(end_of(process.output)) + "; run `make`, then `ladder doctor`" : "";
}

Finding error(Kind kind, const std::string& message) {
  return {kind, Severity::error, "", 0, trim(message)};
}

/// The finding for a process that was killed, or nothing for one that exited by itself.
std::optional<Finding> violent_end(const Transcript& transcript) {
  const ProcessResult& process = transcript.process;
  if (transcript.flooded) {
    return error(Kind::hang,
                 "The code printed far more than anyone could read.\n"
                 "Is there a printf in a loop, or one that every thread runs?");
  }
  if (transcript.stalled_seconds > 0 || process.ending == Ending::timed_out) {
    const double seconds =
        transcript.stalled_seconds > 0 ? transcript.stalled_seconds : process.seconds;
    return error(Kind::hang,
                 fmt::format("The code was still running after {:.3g} s, and was stopped.\n"
                             "Does every loop advance, and can every wait end?",
                             seconds));
  }
  if (process.ending != Ending::signalled) return std::nullopt;
  if (process.code == SIGINT) return error(Kind::hang, "The program was stopped with Ctrl-C.");
  return death_by_signal(process.code);
}

/// `ended_well` says that the process did all that was asked of it.
Trial judge(const Transcript& transcript, bool ended_well, const Finding& if_it_exited) {
  Trial trial{.verdict = Verdict::failed,
              .failing_case = transcript.failing_case,
              .cases = transcript.cases,
              .credit = transcript.credit,
              .findings = transcript.findings,
              .techniques = transcript.techniques,
              .measurements = transcript.measurements,
              .skipped = transcript.skipped,
              .notes = transcript.notes,
              .output = end_of(transcript.process.output)};
  if (has_error(trial.findings)) return trial;

  trial.reason = excuse_for(transcript);
  if (!trial.reason.empty()) {
    trial.verdict = Verdict::not_graded;
  } else if (ended_well && !transcript.flooded) {
    trial.verdict = Verdict::passed;
  } else if (transcript.not_started) {
    trial.verdict = Verdict::not_started;
  } else {
    trial.findings.push_back(violent_end(transcript).value_or(if_it_exited));
    trial.failing_case = transcript.last_case;
    trial.out_of_time = trial.findings.back().kind == Kind::hang && !transcript.flooded;
  }
  return trial;
}

}  // namespace

std::string name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::passed:
      return "passed";
    case Verdict::failed:
      return "failed";
    case Verdict::not_started:
      return "not-started";
    case Verdict::not_graded:
      break;
  }
  return "not-graded";
}

Trial judge_step(const Transcript& transcript) {
  const bool finished = transcript.finished && !transcript.not_started;
  if (finished && transcript.cases == 0 && !has_error(transcript.findings)) {
    return {.reason = "the lesson's harness ran no case of this step",
            .skipped = transcript.skipped};
  }
  Trial trial = judge(transcript, finished, early_exit(transcript.process.code));
  if (trial.verdict == Verdict::passed) {
    // This advice says that a result may depend on a lane outside a shuffle's mask. None did.
    std::erase_if(trial.findings, [](const Finding& finding) {
      return finding.kind == Kind::barrier && finding.severity == Severity::advice;
    });
  }
  return trial;
}

Trial judge_program(const Transcript& transcript) {
  const ProcessResult& process = transcript.process;
  return judge(transcript, process.succeeded(),
               error(Kind::wrong_result, fmt::format("The program {}.", describe_ending(process))));
}

Trial judge_obstacle(const toolchain::Obstacle& obstacle) {
  if (!obstacle.unsupported.empty()) return {.reason = lacks(obstacle.unsupported)};
  return {.verdict = Verdict::failed, .findings = obstacle.errors};
}

}  // namespace ladder
