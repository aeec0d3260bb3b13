// The program behind `ladder probe`: this machine's ceilings, as specified and as measured.

#include <fmt/core.h>

#include "common/program/program.hpp"
#include "common/program/values.hpp"
#include "tools/probe/survey.hpp"

namespace {

using namespace ladder;

constexpr const char* nothing_to_measure =
    "There is nothing to measure: the CPU device only imitates a GPU, and has none of its "
    "ceilings.\nRun this on a machine with an NVIDIA GPU.\n";

void run_probe(const Choices& choices) {
  print_device_line();
  const std::optional<probe::Survey> survey = probe::take_survey();
  fmt::print("\n{}", survey ? probe::survey_text(*survey) : nothing_to_measure);
  for (const std::string& path : choices.given("--json")) {
    save_report(
        path, survey ? probe::survey_json(*survey) : Json::Members{{"ceilings", Json::array({})}});
  }
  for (const std::string& path : choices.given("--table")) {
    if (!survey) throw UsageError("--table needs a GPU to measure.");
    save_json(path, to_json(probe::make_table(*survey)));
    fmt::print("\nFor estimates of this GPU's times: --for {}\n", path);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_or_refuse([&] {
    const auto choices =
        Choices::parse(argc, argv, "This GPU's ceilings",
                       {{"--json", "FILE", "Also write them to this file", Takes::one_value},
                        {"--table", "FILE", "Also write a table for --for", Takes::one_value}});
    if (choices) run_probe(*choices);
    return 0;
  });
}
