#include "tools/classroom/likeness/sim.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <fstream>

#include "common/report/text.hpp"
#include "tools/ladder/grading/machine.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/process.hpp"

namespace ladder::classroom {
namespace {

constexpr const char* sim_program = "sim_c++";

/// About three statements. Anyone's code has shorter runs in common with anyone else's.
constexpr int fewest_tokens_in_a_row = 30;

/// One statement to a line, so that the line numbers in the program's report count statements.
void write_text(const std::filesystem::path& file, const Text& text) {
  std::ofstream stream(file);
  for (const Statement& statement : text) stream << statement.shape << ";\n";
}

}  // namespace

bool has_sim() { return !find_program(sim_program).empty(); }

std::vector<SharedPassage> shared_passages(const std::vector<Text>& texts,
                                           const std::optional<Text>& model) {
  if (texts.size() < (model ? 1 : 2)) return {};
  const ScratchFolder folder;
  std::vector<std::string> arguments = {find_program(sim_program), "-nT", model ? "-S" : "-s",
                                        "-w200", fmt::format("-r{}", fewest_tokens_in_a_row)};
  const auto add = [&](std::size_t index, const Text& text) {
    arguments.push_back(std::to_string(index));
    write_text(folder.path() / arguments.back(), text);
  };
  for (std::size_t index = 0; index < texts.size(); ++index) add(index, texts[index]);
  if (model) {
    arguments.emplace_back("/");
    add(texts.size(), *model);
  }
  const ProcessResult run = run_process({.arguments = arguments,
                                         .folder = folder.path(),
                                         .limit_seconds = 300,
                                         .max_output_bytes = std::size_t{1} << 30});
  if (!run.succeeded())
    throw toolchain::SetupError(fmt::format("{} {}", sim_program, describe_ending(run)));

  std::vector<SharedPassage> passages;
  for (const std::string& line : split_lines(run.output)) {
    Passage a;
    Passage b;
    if (std::sscanf(line.c_str(), "%zu: line %zu-%zu |%zu: line %zu-%zu", &a.text, &a.first,
                    &a.last, &b.text, &b.first, &b.last) != 6)
      continue;
    passages.push_back({{a.text, a.first - 1, a.last - 1}, {b.text, b.first - 1, b.last - 1}});
  }
  return passages;
}

}  // namespace ladder::classroom
