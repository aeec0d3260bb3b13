/// @file
/// One submission on its way through the grader: its builds, and the runs of each step.
#pragma once

#include <string>
#include <vector>

#include "tools/ladder/grading/grader.hpp"
#include "tools/ladder/grading/parallel.hpp"
#include "tools/ladder/grading/scoring.hpp"

namespace ladder {

/// The stages come in the order declared, and each needs the jobs of the last to have ended.
class Examination {
 public:
  Examination(const Submission& submission, const GradingOptions& options);

  std::vector<Job> build_jobs();
  std::vector<Job> cpu_device_jobs();
  std::vector<Job> sanitizer_jobs();
  void run_on_gpu();
  LessonGrade grade() const;

 private:
  /// Where a harness runs.
  struct Venue {
    toolchain::Device device;
    std::string name;     ///< For the progress line.
    double slowdown = 1;  ///< Multiplies each case's time limit.
  };

  toolchain::Build build(const std::filesystem::path& source, toolchain::Device device) const;
  bool is_reference() const;
  bool races_reference() const;
  bool needs_gpu(const Step& step) const;
  bool needs_racecheck(const Step& step) const;
  std::vector<Finding> file_findings() const;

  Trial try_on_cpu_device(const Step& step) const;
  Trial try_sanitized(const Step& step, const std::string& tool) const;
  Trial try_on_gpu(const toolchain::Build& harness, const Step& step, const char* scope) const;
  void race_reference(const Step& step);

  /// The judge's command. `worker` is any words that go before the harness's own.
  Command harness_command(const toolchain::Build& harness, const Step& step, const char* scope,
                          std::vector<std::string> worker = {}) const;
  Transcript run(Command command, const Step& step, const Venue& venue) const;

  Evidence& evidence_of(const Step& step) { return evidence_.at(step.number - 1); }
  const Evidence& evidence_of(const Step& step) const { return evidence_.at(step.number - 1); }

  const Submission& submission_;
  const GradingOptions& options_;
  toolchain::Build cpu_harness_;
  toolchain::Build gpu_harness_;
  toolchain::Build reference_harness_;
  std::vector<Evidence> evidence_;
};

}  // namespace ladder
