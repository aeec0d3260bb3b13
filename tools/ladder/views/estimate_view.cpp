#include "tools/ladder/views/estimate_view.hpp"

#include <fmt/core.h>

#include "common/report/table.hpp"
#include "common/report/text.hpp"
#include "common/report/units.hpp"

namespace ladder {
namespace {

std::string same_case_in(const std::vector<Measurement>& others, const Measurement& own) {
  for (const Measurement& other : others) {
    if (other.step == own.step && other.label == own.label)
      return format_seconds(main_seconds(other));
  }
  return "";
}

/// Its best time for the same job. The steps' cases may differ in other ways, such as the block.
std::string same_job_in(const std::vector<Measurement>& others, const Measurement& own) {
  double best_seconds = 0;
  for (const Measurement& other : others) {
    const bool is_same =
        other.flops == own.flops && other.bytes == own.bytes && other.samples == own.samples;
    if (is_same && (best_seconds == 0 || main_seconds(other) < best_seconds))
      best_seconds = main_seconds(other);
  }
  return best_seconds > 0 ? format_seconds(best_seconds) : "";
}

}  // namespace

std::string estimates_text(const LessonGrade& grade, const std::vector<Measurement>& solution,
                           const std::vector<Measurement>& last_try, const Machine& machine) {
  Table table({{"step", Align::right},
               {"case"},
               {"estimate", Align::right},
               {"the solution", Align::right},
               {"your step before", Align::right},
               {"your last try", Align::right}});
  std::vector<Measurement> step_before;
  for (const StepGrade& step : grade.steps) {
    for (const Measurement& own : step.trial.measurements) {
      // The limit and the next step come first, and `ladder run` has the rest.
      const bool is_last = &own == &step.trial.measurements.back();
      table.add_row(
          {std::to_string(own.step), printable(own.label), format_seconds(main_seconds(own)),
           same_case_in(solution, own), same_job_in(step_before, own), same_case_in(last_try, own)},
          is_last ? printable(own.explanation.substr(0, own.explanation.find('\n'))) : "");
    }
    step_before = step.trial.measurements;
  }
  std::string text;
  if (!table.empty())
    text = fmt::format("\nEstimates for {}. They are not measurements, and earn no points.\n{}",
                       with_article(machine.stands_for), table.text());
  for (const std::string& note : grade.notes) text += one_line(note) + '\n';
  return text;
}

}  // namespace ladder
