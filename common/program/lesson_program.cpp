#include "common/program/lesson_program.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "common/kit/harness.hpp"
#include "common/program/program.hpp"
#include "common/report/serialize.hpp"
#include "common/report/text.hpp"

namespace ladder::kit {
namespace {

Program::Parts& lesson_parts() {
  static Program::Parts parts;
  return parts;
}

SizeOption default_option(const Cases& timed) {
  std::vector<std::string> values;
  for (const Sizes& sizes : timed) {
    std::vector<std::string> words;
    for (const int64_t size : sizes) words.push_back(std::to_string(size));
    values.push_back(join(words, "x"));
  }
  const int dimensions = static_cast<int>(timed.front().size());
  const Option option = dimensions == 1 ? Option{"--size", "N", "The size of a case"}
                                        : Option{"--size", "N|AxB...", "The sizes of a case"};
  return {option, {values, values}, dimensions};
}

/// In the order of their steps, which are numbered from 1.
std::vector<Plan> lesson_plans() {
  std::vector<Plan> plans = gather_plans();
  std::sort(plans.begin(), plans.end(),
            [](const Plan& left, const Plan& right) { return left.number < right.number; });
  int number = 0;
  for (Plan& plan : plans) {
    if (plan.number != ++number)
      throw LessonError(fmt::format("it has no step {}, or two", number));
    const bool lacks_options = plan.options.empty() && lesson_parts().options.empty();
    if (lacks_options && !plan.timed.empty()) plan.options = {default_option(plan.timed)};
  }
  return plans;
}

std::vector<Option> all_options(const std::vector<Plan>& plans) {
  std::vector<Option> options = lesson_parts().options;
  for (const Plan& plan : plans) {
    for (const SizeOption& size : plan.options) {
      const auto is_same = [&](const Option& known) { return known.name == size.option.name; };
      if (std::none_of(options.begin(), options.end(), is_same)) options.push_back(size.option);
    }
  }
  options.insert(
      options.end(),
      {{"--step", "N", "Run only these steps"},
       {"--seed", "S", "Seed for the inputs (default 1)", Takes::one_value},
       {"--json", "FILE", "Also write the measurements to this file", Takes::one_value},
       {"--no-baselines", "", "Time the steps alone", Takes::nothing},
       {"--timed", "", "Only the last cases that `ladder check` times", Takes::nothing},
       {"--once", "", "Call each step once on one small case, for a profiler", Takes::nothing}});
  return options;
}

void measure_timed(Session& session, const std::vector<Plan>& plans) {
  constexpr std::size_t most_cases = 3;
  for (const Plan& plan : plans) {
    for (const Sizes& sizes : std::span(plan.timed).last(std::min(plan.timed.size(), most_cases)))
      session.measure(plan.number, sizes);
  }
}

/// What was measured before a refusal is still worth showing.
void run_and_print(Session& session, const std::vector<Plan>& plans) {
  try {
    if (session.choices().has("--timed")) {
      measure_timed(session, plans);
    } else {
      lesson_parts().body != nullptr ? lesson_parts().body(session) : session.measure_chosen();
    }
  } catch (...) {
    if (!session.measurements().empty()) session.print();
    throw;
  }
  session.print();
}

int run_session(const std::vector<Plan>& plans, const Choices& choices) {
  Session session(choices, plans);
  print_device_line();
  fmt::print("Seed: {}\n", session.settings().seed);
  std::fflush(stdout);
  run_and_print(session, plans);
  if (session.found_nothing_started()) emit(NotStarted{});
  for (const std::string& path : choices.given("--json")) {
    save_report(path, {{"passed", session.passed()},
                       {"seed", session.settings().seed},
                       {"measurements", to_json(session.measurements())}});
  }
  if (!session.passed() && !session.found_nothing_started() && errors_emitted() == 0) {
    throw UsageError("None of the chosen steps takes these cases: choose others.");
  }
  return session.passed() ? 0 : 1;
}

int run_program(int argc, char** argv) try {
  const std::vector<Plan> plans = lesson_plans();
  const auto choices = Choices::parse(argc, argv, "Times a lesson's steps", all_options(plans));
  if (!choices) return 0;
  const auto session = [&] { return run_session(plans, *choices); };
  const auto frame = lesson_parts().frame;
  return frame != nullptr ? frame(*choices, argv, session) : session();
} catch (const LessonError& error) {
  throw UsageError(fmt::format("The lesson's check/ is at fault: {}.", error.what()));
}

}  // namespace

Program::Program(Parts parts) { lesson_parts() = std::move(parts); }

int ladder_program_main(int argc, char** argv) {
  return run_or_refuse([&] { return run_program(argc, argv); });
}

}  // namespace ladder::kit
