/// @file
/// What is special to the CPU device, and the cases of recovery that are too many to try on both.
#include <doctest/doctest.h>

#include "tests/toolchain/submission.hpp"

namespace ladder::toolchain {
namespace {

TEST_CASE_FIXTURE(Submission, "a kernel runs") {
  CHECK(output_of_program(build_alone(R"(#include <cstdio>
    __global__ void greet() { printf("%d", threadIdx.x); }
    int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); })")) == "0");
}

TEST_CASE_FIXTURE(Submission, "a build says that it is compiling") {
  write_file(file(), "int main() {}");
  std::vector<std::string> said;
  const auto listen = [&](const std::string& text) { said.push_back(text); };
  CHECK(build({.source = file(), .on_progress = listen}).complete());
  CHECK(said.at(0) == "compiling work.cu");
}

TEST_CASE_FIXTURE(Submission, "a new header that hides an old one is noticed") {
  const std::string text =
      "#include <cstdio>\n#include \"common/cuda/grid.hpp\"\nint main() { printf(\"%d\", "
      "warp_size); }";
  CHECK(output_of_program(build_alone(text)) == "32");
  write_file(file("common/cuda/grid.hpp"), "const int warp_size = 64;\n");
  CHECK(output_of_program(build_alone(text)) == "64");
}

TEST_CASE_FIXTURE(Submission, "each broken step gets its own error") {
  CHECK(obstacles_in(build_lesson(lesson_with("", "oops;", "", "int x = ;"))) ==
        "add_one_block:3 add_vectorized:5 ");
}

TEST_CASE_FIXTURE(Submission, "a broken constant stops the steps that use it") {
  CHECK(obstacles_in(build_lesson(lesson_with("constexpr int size = oops;", "", "c[size] = 0;",
                                              ""))) == "add_from_host:2 ");
}

TEST_CASE_FIXTURE(Submission,
                  "an error that no step needs stops none, but the file is not complete") {
  for (const char* prefix : {"#include <absent.h>", "int main() { oops; }", "}"}) {
    CAPTURE(prefix);
    const Build built = build_lesson(lesson_with(prefix, "", "", ""));
    CHECK(obstacles_in(built).empty());
    CHECK_FALSE(built.complete());
  }
}

TEST_CASE_FIXTURE(Submission, "the student's own main is left out with a warning") {
  const Build built = build_lesson(lesson_with("int main() {}", "", "", ""));
  CHECK(built.complete());
  REQUIRE(built.findings.size() == 1);
  CHECK(built.findings[0].line == 2);
  CHECK(built.findings[0].message.starts_with("Your `main` was left out"));
}

TEST_CASE_FIXTURE(Submission, "a helper that is only declared stops the step that calls it") {
  CHECK(obstacles_in(build_lesson(lesson_with("void helper();", "", "", "helper();"))) ==
        "add_vectorized:2 ");
}

TEST_CASE_FIXTURE(Submission, "a step that is absent, or has other parameters, is named") {
  const Build built = build_lesson(
      "void add_one_block(int, const float*, const float*, float*) {}\nvoid add_from_host(int) "
      "{}\n");
  CHECK(obstacles_in(built) == "add_from_host:2 add_vectorized:0 ");
  CHECK(built.findings.at(0).message.find("is not defined") != std::string::npos);
}

TEST_CASE_FIXTURE(Submission, "CUDA that the CPU device lacks is no mistake") {
  const Build built = build_lesson(
      lesson_with("void wait() { cudaGraphCreate(nullptr, 0); }", "oops;", "wait();", ""));
  CHECK(obstacles_in(built) == "add_from_host:2 add_one_block:3 ");
  CHECK(built.obstacles.at("add_from_host").unsupported ==
        "graphs that are built node by node (cudaGraphCreate)");
  CHECK(built.obstacles.at("add_one_block").unsupported.empty());
  CHECK(built.unsupported.empty());
}

TEST_CASE_FIXTURE(Submission, "an uninitialised local counts against the step that uses it") {
  const Build built = build_lesson(lesson_with(
      "void sum(float* c) { float total; total += c[1]; c[0] = total; }", "", "sum(c);", ""));
  CHECK(built.complete());
  CHECK(built.findings_by_function.at("add_one_block").empty());
  REQUIRE(built.findings_by_function.at("add_from_host").size() == 1);
  CHECK(built.findings_by_function.at("add_from_host")[0].kind == Kind::uninitialized);
}

TEST_CASE_FIXTURE(Submission, "what CUDA 13 removed still runs, or else its replacement is named") {
  const Build built = build_alone(R"(int main() {
    cudaDeviceProp properties = {};
    cudaThreadSynchronize();
    return properties.clockRate;
  })");
  if (built.complete()) return;  // With CUDA 12.
  REQUIRE(built.findings.size() == 2);
  CHECK(built.findings[0].message.ends_with("Call cudaDeviceSynchronize."));
  CHECK(built.findings[1].message.ends_with("cudaDevAttrClockRate."));
}

TEST_CASE_FIXTURE(Submission, "a program may have several files, include folders and macros") {
  write_file(file("include/fill.h"),
             "int fill();\n#ifdef __cplusplus\nextern \"C\"\n#endif\nint twice(int);\n");
  write_file(file("twice.c"), "int twice(int value) { return value * 2; }\n");
  write_file(file("fill.cu"), R"(__managed__ int value;
    __global__ void set() { value = VALUE; }
    int fill() { set<<<1, 1>>>(); cudaDeviceSynchronize(); return value; })");
  write_file(file("main.cpp"), R"(#include <cstdio>
    #include <fill.h>
    int main() { printf(LABEL "%d", twice(fill())); })");
  const Build built = build({.source = file("main.cpp"),
                             .other_sources = {file("fill.cu"), file("twice.c")},
                             .include_folders = {file("include")},
                             .macros = {"VALUE=(1, 21)", R"(LABEL="it's ")"}});
  REQUIRE(built.complete());
  CHECK(output_of_program(built) == "it's 42");
}

TEST_CASE_FIXTURE(Submission, "a kernel may be given a __device__ lambda") {
  const Build built = build_alone(R"(#include <cstdio>
    template <typename Body> __global__ void each(Body body) { body(); }
    int main() { each<<<1, 1>>>([=] __device__() { printf("ran"); }); cudaDeviceSynchronize(); })");
  REQUIRE(built.complete());
  CHECK(output_of_program(built) == "ran");
}

TEST_CASE_FIXTURE(Submission, "a kernel that calls a host function does not compile") {
  const Build built =
      build_alone("void on_host() {}\n__global__ void k() { on_host(); }\nint main() {}\n");
  CHECK_FALSE(built.complete());
  CHECK(built.findings.at(0).line == 2);
}

}  // namespace
}  // namespace ladder::toolchain
