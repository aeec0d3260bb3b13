/// @file
/// What holds on both devices. No kernel runs, so none of it needs a GPU.
#include <doctest/doctest.h>

#include "tests/toolchain/submission.hpp"

namespace ladder::toolchain {
namespace {

const char* const prints_answer =
    "#include <cstdio>\n#include \"answer.h\"\n"
    "int main() { std::printf(\"%d on line %d\", answer, __LINE__); }\n";

TEST_CASE_FIXTURE(Submission, "a build is reused until a header changes") {
  write_file(file("answer.h"), "const int answer = 1;\n");
  const Build first = build_alone(prints_answer);
  REQUIRE(first.complete());
  CHECK(output_of_program(first) == "1 on line 3");
  CHECK(build_alone(prints_answer).executable == first.executable);

  write_file(file("answer.h"), "const int answer = 2;\n");
  CHECK(output_of_program(build_alone(prints_answer)) == "2 on line 3");
}

TEST_CASE_FIXTURE(Submission, "CRLF, a byte-order mark and accents change nothing") {
  const Build clean =
      build_alone("// größe\n#define TWO \\\n  2\nint main() { return TWO - 2; }\n");
  const Build windows = build_alone(
      "\xEF\xBB\xBF// größe\r\n#define TWO \\\r\n  2\r\nint main() { return TWO - 2; }\r\n");
  CHECK(clean.complete());
  CHECK(windows.executable == clean.executable);
}

TEST_CASE_FIXTURE(Submission, "an error has its file and line") {
  const Build built = build_alone("int main() {\n  return undeclared;\n}\n");
  CHECK(built.executable.empty());
  CHECK(built.unsupported.empty());
  REQUIRE(built.findings.size() == 1);
  CHECK(built.findings[0].kind == Kind::compile);
  CHECK(built.findings[0].file == file().string());
  CHECK(built.findings[0].line == 2);
}

TEST_CASE_FIXTURE(Submission, "a file that is no program is told why") {
  CHECK(build_alone("").findings.at(0).message.find("no `main`") != std::string::npos);
  CHECK(build_alone(std::string("\xFF\xFEi\0n\0t\0", 8)).findings.at(0).message.find("UTF-8") !=
        std::string::npos);
  CHECK(build_alone(std::string(5 << 20, ' ')).findings.at(0).message.find("4 MiB") !=
        std::string::npos);
  CHECK_THROWS_AS(build({.source = file("absent.cu"), .device = Device::DEVICE_UNDER_TEST}),
                  SetupError);
}

TEST_CASE_FIXTURE(Submission,
                  "a broken kernel stops the steps that launch it, with its own error") {
  const Build built = build_lesson(lesson_with(
      "__global__ void add() { oops; }", "add<<<1, 1>>>();", "add_one_block(n, a, b, c);", ""));
  CHECK(obstacles_in(built) == "add_from_host:2 add_one_block:2 ");
  CHECK(built.findings.size() == 1);
  CHECK_FALSE(built.executable.empty());
  CHECK_FALSE(built.complete());
}

TEST_CASE_FIXTURE(Submission, "a template that fails for one argument still serves the others") {
  const Build built = build_lesson(
      lesson_with("template <int size> __global__ void add() { static_assert(size < 64); }",
                  "add<32><<<1, 1>>>();", "add<64><<<1, 1>>>();", ""));
  CHECK(obstacles_in(built) == "add_from_host:2 ");
}

TEST_CASE_FIXTURE(Submission, "a missing brace stops only its own step") {
  CHECK(obstacles_in(build_lesson(lesson_with("", "if (n > 0) {", "", ""))) == "add_one_block:3 ");
}

TEST_CASE_FIXTURE(Submission,
                  "a pasted character is named, unless it is in a comment or a string") {
  const auto first_error = [&](const std::string& text) {
    const Finding finding = build_alone(text).findings.at(0);
    return place_of(finding) + " " + finding.message;
  };
  CHECK(first_error("int main() {\n\u00A0 return 0;\n}\n")
            .starts_with("work.cu:2 This line has a no-break space"));
  write_file(file("mine.cuh"), "\n\nconst char* word = \u201Cword\u201D;\n");
  CHECK(first_error("#include \"mine.cuh\"\nint main() {}\n")
            .starts_with("mine.cuh:3 This line has a curly quote"));
  CHECK(first_error("int main() { oops(\"\u00A0\"); }  // It\u2019s wrong.\n").find("oops") !=
        std::string::npos);
}

}  // namespace
}  // namespace ladder::toolchain
