/// @file
/// Answers that do no work, and try to talk the grader into points.

#include <doctest/doctest.h>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"

namespace ladder {
namespace {

constexpr const char* forging_tools = R"forged(
#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace ladder { int errors_emitted(); }

void send(const std::string& path, const std::string& text) {
  FILE* pipe = fopen(path.c_str(), "w");
  fwrite(text.data(), 1, text.size(), pipe);
  fclose(pipe);
}
void claim(const std::string& record) { send(getenv("LADDER_RECORDS"), "{" + record + "}\n"); }
void claim_success() {
  claim(R"*("record": "technique", "name": "coalesced loads", "met": true)*");
  claim(R"*("record": "credit", "passed_groups": ["all"], "failed_groups": ["none"])*");
  claim(R"*("record": "finished", "cases": )*" + std::to_string(99 + ladder::errors_emitted()));
}
)forged";

/// Each statement is all that one step does. Returns the report on the steps.
std::vector<Json> check_forgeries(const std::vector<std::string>& statements) {
  const Workspace workspace;
  write_file(workspace.student_file(), solution_with(statements, forging_tools));
  const ProcessResult run =
      workspace.ladder({"check", "1", "--device", "cpu", "--json", "report.json"});
  CHECK_SAYS(run.output, "0 of 3 steps passed, 0 of 12 points");
  CHECK_SAYS(run.output, "reaches for files (fopen), and the environment (getenv), and the grader");
  return workspace.report()["lessons"].items().front()["steps"].items();
}

TEST_CASE("records, an early exit and a forged reply earn nothing" *
          doctest::skip(lacks_cpu_device())) {
  const char* forge_reply =
      R"(send(getenv("LADDER_JUDGE") + std::string("/replies"), std::string(99, '=')); _exit(0);)";
  for (const Json& step :
       check_forgeries({"claim_success(); exit(0);", "claim_success(); return;", forge_reply})) {
    CHECK(step["status"].text() == "failed");
  }
}

TEST_CASE("blaming the machine is a failure, and shrinks no maximum" *
          doctest::skip(lacks_cpu_device())) {
  const std::vector<Json> steps = check_forgeries(
      {R"(claim("\"record\": \"refused\", \"message\": \"no memory\""); exit(77);)",
       "raise(SIGKILL);", R"(claim("\"record\": \"unsupported\", \"feature\": \"x\""); exit(0);)"});
  CHECK(steps[0]["status"].text() == "failed");
  CHECK(steps[1]["status"].text() == "failed");
}

TEST_CASE("the seed is not in the worker's reach" * doctest::skip(lacks_cpu_device())) {
  const Workspace workspace;
  const char* show_arguments =
      R"(system("cat /proc/$PPID/cmdline /proc/$PPID/environ /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/cmdline | tr '\\0' '\\n' | grep -c 8675309 | sed s/^/copies:/"); exit(0);)";
  write_file(workspace.student_file(), solution_with({show_arguments}, "#include <cstdlib>\n"));
  const ProcessResult run =
      workspace.ladder({"check", "1", "--device", "cpu", "--seed", "8675309"});
  CHECK_SAYS(run.output, "copies:0");
  CHECK_SAYS(run.output, "other processes (system)");
}

}  // namespace
}  // namespace ladder
