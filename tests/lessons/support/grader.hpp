/// @file
/// Runs one step's cases and reports them as records. A case is a function that makes inputs, hands
/// them to the step through `Grader::call`, and throws verify::FaultFound if it dislikes the
/// outcome. The first case that fails ends the step, so harnesses list the smallest first.
/// What a case passes to `suggest` (common/report/next_steps.hpp) holds until the next case.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "common/device/activity.hpp"
#include "common/problems/settings.hpp"
#include "common/report/measurement.hpp"
#include "common/verify/fault.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder::harness {

/// What one call of a step did.
struct Observation : device::Activity {
  std::optional<cpu_device::Profile> profile;  ///< Only in `Grader::inspect`, on the CPU device.
  bool left_copies_in_flight = false;          ///< Only the CPU device can tell.
};

using Work = std::function<void()>;
using Measure = std::function<Measurement(const Settings&)>;

/// Throws verify::FaultFound if a call broke it. Null for none.
using Rule = void (*)(const Observation&);

class Grader {
 public:
  explicit Grader(int step);

  /// A seed that no earlier call returned, from the one on the command line.
  std::uint64_t next_seed();

  /// Calls the step, then waits for the device. A step that leaks is a fault.
  /// @param staging See device::WatchOptions.
  Observation call(const Work& step, std::span<const char> staging = {});

  /// Calls the step but runs none of its kernels or products, to see what it would ask for.
  /// @return Nothing if the step gave up, which proves nothing.
  static std::optional<device::Activity> rehearse(const Work& step);

  /// A case for every device.
  void check(const std::string& label, const Work& body);

  /// A case in which the CPU device also counts what the step does.
  void inspect(const std::string& label, const Work& body);

  /// A case that needs a GPU. It is skipped if the machine has too little memory.
  void check_large(const std::string& label, const Work& body);

  /// A timed case. `measure` verifies the result that it timed, and `rule` how it was made.
  void time(const std::string& label, Rule rule, const Measure& measure);

  /// A case to run after the verdict, with the step's kernels and products dropped. If it passes
  /// even so, then something else computed the result.
  void probe(const std::string& label, const Work& body);

 private:
  friend void grade(int step, const std::function<void(Grader&)>& cases);

  enum class Mode { plain, profiled, probing };

  void run_case(const std::string& label, double limit_seconds, const Work& body);
  void run_optional_case(const std::string& label, const Work& body);
  Observation observe(const Work& step, std::span<const char> staging) const;
  void run_all(const std::function<void(Grader&)>& cases);
  void run_probe();
  void report(const Finding& finding) const;
  bool has_failed() const;

  int step_;
  int errors_before_;
  int cases_ = 0;
  std::uint64_t seeds_drawn_ = 0;
  Mode mode_ = Mode::plain;
  bool has_mentioned_gpu_ = false;
  std::string label_;
  std::string probe_label_;
  Work probe_;
};

/// The body of the test case named "step N: ...", which fails unless `cases` all pass.
/// What `cases` captures for a probe must outlive this call.
void grade(int step, const std::function<void(Grader&)>& cases);

/// How many times `grade` has been called.
int steps_graded();

}  // namespace ladder::harness
