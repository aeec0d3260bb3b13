#include "tests/ladder/workspace.hpp"

#include <doctest/doctest.h>

#include <utility>

#include "common/report/text.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/course/lesson.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder {

Workspace::Workspace() {
  environment["LADDER_NO_ESTIMATES"] = "1";  // They take longer than a verdict.
  create_directory(folder());
  const ProcessResult made = ladder({"init", "."});
  REQUIRE_MESSAGE(made.succeeded(), made.output);
}

Command Workspace::command(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), LADDER_BINARY_DIR "/bin/ladder");
  return {.arguments = std::move(arguments),
          .environment = environment,
          .folder = folder(),
          .limit_seconds = 600};
}

ProcessResult Workspace::ladder(const std::vector<std::string>& arguments) const {
  return run_process(command(arguments));
}

Json Workspace::report() const { return Json::load(folder() / "report.json").value_or(Json()); }

void Workspace::check_refuses(const std::vector<std::string>& arguments,
                              const std::string& words) const {
  const ProcessResult result = ladder(arguments);
  CHECK_MESSAGE(result.code == 2, result.output);
  CHECK_MESSAGE(split_lines(result.output).size() == 1, result.output);
  CHECK_SAYS(result.output, words);
}

std::filesystem::path Workspace::student_file() const {
  return folder() / "lessons/01_vector_add/vector_add.cu";
}

std::string solution_with(const std::vector<std::string>& statements, const std::string& preamble) {
  const Lesson lesson = load_lesson("01_vector_add", LADDER_SOURCE_DIR);
  std::string text = read_file(LADDER_SOURCE_DIR "/solutions/01_vector_add/vector_add.cu");
  for (std::size_t i = 0; i < statements.size(); ++i) {
    const std::size_t definition = text.find("\nvoid " + lesson.steps.at(i).function + "(");
    text.insert(text.find('{', definition) + 1, statements[i]);
  }
  return preamble + text;
}

bool lacks_cpu_device() { return !toolchain::why_unavailable(toolchain::Device::cpu).empty(); }

}  // namespace ladder
