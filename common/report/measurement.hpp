/// @file
/// How long one step took on one case, beside what it competes with.
#pragma once

#include <string>
#include <vector>

namespace ladder {

/// What a clock was started and stopped around.
enum class Span {
  kernel,      ///< Operands and result are on the device.
  end_to_end,  ///< Operands and result are on the host.
};

enum class BaselineKind {
  library,   ///< What one could call on the GPU instead of writing a kernel.
  textbook,  ///< A plain kernel, as a textbook would give it.
  cpu,       ///< Code that runs on the host.
};

struct Baseline {
  std::string name;          ///< For programs: "cublas".
  std::string detail;        ///< For people: "OpenBLAS", "plain loop", "cuBLAS".
  Span span = Span::kernel;  ///< Which of the step's two times it is fair to compare with.
  double seconds = 0;
  BaselineKind kind = BaselineKind::library;
};

/// For a job in which a setting buys speed at the cost of something else.
struct Tradeoff {
  std::string setting{};     ///< "chunk size"
  double setting_bytes = 0;  ///< 0 if this case has no such setting.
  std::string figure{};      ///< "compression ratio", or empty if the job has no trade-off.
  double value = 0;
  double rival_value = 0;  ///< The first baseline's, or 0.
};

/// Ends the `detail` of a baseline that was timed on a slice of the job, and multiplied up.
constexpr const char* scaled_suffix = " (scaled)";

bool is_scaled(const Baseline& baseline);

/// The baseline's name for people, the same whether or not it was scaled.
std::string plain_name(const Baseline& baseline);

/// One of the things that make a case what it is.
struct Parameter {
  std::string name;  ///< "n", "budget", "memory"
  double value = 0;  ///< For a choice among words, the word's place among them.
  std::string text;  ///< As the case's label has it: "n=4096", "budget=384MiB", "pinned".
  bool is_choice = false;
};

/// Times are medians, and 0 where they do not apply.
struct Measurement {
  int step = 0;
  std::string label;  ///< The case: "n=4096 block=256".
  double kernel_seconds = 0;
  double end_to_end_seconds = 0;
  double spread = 0;   ///< Interquartile range over the median, of the first time that applies.
  double flops = 0;    ///< Floating-point operations that the job needs.
  double bytes = 0;    ///< Fewest bytes that it must move through memory, or over the host link.
  double samples = 0;  ///< Random points, for jobs that are counted in those.
  std::vector<Baseline> baselines;  ///< The strongest rival first.
  std::string explanation;          ///< Why this configuration behaves as it does.
  Tradeoff tradeoff{};
  std::vector<Parameter> parameters{};
  bool is_estimate = false;  ///< Its times and its baselines' are the CPU device's model's.
};

/// The step's time over `span`, or 0 if that was not measured.
double seconds_over(const Measurement& measurement, Span span);

/// The kernel time, or the end-to-end time of a step that has no other. Rates are taken from it.
double main_seconds(const Measurement& measurement);

/// How many times faster than `baseline` the step was, or 0 if either time is missing.
double speedup_over(const Measurement& measurement, const Baseline& baseline);

/// The fair average of ratios. There must be at least one.
double geometric_mean(const std::vector<double>& ratios);

/// What a job's speed is counted in.
enum class Work { flops, bytes, samples };

/// Samples where there are some, and bytes for a job with fewer operations than bytes to move.
Work main_work(const Measurement& measurement);

/// The main work done in each second of `seconds`, or 0 without a time.
double rate_in(const Measurement& measurement, double seconds);

}  // namespace ladder
