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
  CHECK(build({.source = file(), .consult_nvcc = false, .on_progress = listen}).complete());
  CHECK(said.at(0) == "compiling work.cu");
}

TEST_CASE_FIXTURE(Submission, "a new header that hides an old one is noticed") {
  const std::string text =
      "#include \"common/cuda/grid.hpp\"\nint main() { printf(\"%d\", warp_size); }";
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
  const Build built = build_lesson(lesson_with("__global__ void wait() { asm(\"membar.gl;\"); }",
                                               "oops;", "wait<<<1, 1>>>();", ""));
  CHECK(obstacles_in(built) == "add_from_host:2 add_one_block:3 ");
  CHECK(built.obstacles.at("add_from_host").unsupported == "inline PTX (asm)");
  CHECK(built.obstacles.at("add_one_block").unsupported.empty());
  CHECK(built.unsupported.empty());
}

TEST_CASE_FIXTURE(Submission,
                  "a header that the CPU device lacks stops only the steps that use it") {
  const Build built =
      build_lesson(lesson_with("#include <cuComplex.h>", "", "*c = cuCrealf(cuComplex());", ""));
  CHECK(obstacles_in(built) == "add_from_host:2 ");
  CHECK(built.unsupported == "complex numbers (cuComplex.h)");
}

TEST_CASE_FIXTURE(Submission, "an uninitialised local counts against the step that uses it") {
  const Build built = build_lesson(
      lesson_with("__global__ void sum(float* c) { float total; total += c[1]; c[0] = total; }", "",
                  "sum<<<1, 1>>>(c);", ""));
  CHECK(built.complete());
  CHECK(built.findings_by_function.at("add_one_block").empty());
  REQUIRE(built.findings_by_function.at("add_from_host").size() == 1);
  CHECK(built.findings_by_function.at("add_from_host")[0].kind == Kind::uninitialized);
}

TEST_CASE_FIXTURE(Submission, "what CUDA 13 removed still runs, whichever nvcc is installed") {
  const Build built = build_alone(R"(int main() {
    cudaDeviceProp properties = {};
    cudaMemPrefetchAsync(nullptr, 0, properties.clockRate, nullptr);
    cudaThreadSynchronize();
  })");
  CHECK(built.complete());
}

TEST_CASE_FIXTURE(Submission, "a kernel may be given a __device__ lambda") {
  const Build built = build_alone(R"(
    template <typename Body> __global__ void each(Body body) { body(); }
    int main() { each<<<1, 1>>>([=] __device__() { printf("ran"); }); cudaDeviceSynchronize(); })");
  REQUIRE(built.complete());
  CHECK(output_of_program(built) == "ran");
}

TEST_CASE_FIXTURE(Submission, "nvcc refuses what only the CPU device would accept" *
                                  doctest::skip(!why_unavailable(Device::gpu).empty())) {
  const Build built =
      build_alone("void on_host() {}\n__global__ void k() { on_host(); }\nint main() {}\n");
  CHECK_FALSE(built.complete());
  CHECK(built.findings.at(0).line == 2);
}

}  // namespace
}  // namespace ladder::toolchain
