#include <doctest/doctest.h>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"

namespace ladder {
namespace {

/// Thread t writes element t * stride, so with a stride of 0 they race.
constexpr const char* strided_program = R"(#include <cstdio>
__global__ void fill(float* out, int stride) {
  out[threadIdx.x * stride] = threadIdx.x;
}
int main(int, char** argv) {
  float* out;
  cudaMalloc(&out, 1024 * sizeof(float));
  fill<<<1, 32>>>(out, atoi(argv[1]));
  cudaDeviceSynchronize();
  cudaFree(out);
  printf("stride %s\n", argv[1]);
}
)";

/// Its launch is too large for a profile to run in full.
constexpr const char* self_checking_program = R"(#include <cassert>
__global__ void spin(float* out) {
  float x = threadIdx.x;
  for (int i = 0; i < 4096; ++i) x = x * 0.5f + 1;
  out[blockIdx.x * 256 + threadIdx.x] = x;
}
int main(int argc, char**) {
  float *out, last;
  cudaMalloc(&out, 4096 * 256 * sizeof(float));
  spin<<<4096, 256>>>(out);
  cudaMemcpy(&last, out + 500000, sizeof last, cudaMemcpyDeviceToHost);
  assert(argc == 1 || last == 2);
  return last != 2;
}
)";

struct WithProgram : Workspace {
  WithProgram() { write_file(folder() / "my fill.cu", strided_program); }

  ProcessResult on_cpu(const std::string& command, const std::string& target,
                       std::vector<std::string> more) const {
    more.insert(more.begin(), {command, target, "--device", "cpu", "--json", "report.json"});
    return ladder(more);
  }
};

}  // namespace

TEST_SUITE_BEGIN("programs" * doctest::skip(lacks_cpu_device()));

TEST_CASE_FIXTURE(WithProgram, "a file runs with its arguments, its output and the checks") {
  ProcessResult result = on_cpu("run", "my fill.cu", {"--", "1"});
  CHECK_MESSAGE(result.code == 0, result.output);
  CHECK(result.output.starts_with("Device: CPU device\nstride 1\n"));
  CHECK(report()["passed"].flag());

  result = on_cpu("run", "my fill.cu", {"--", "0"});
  CHECK(result.code == 1);
  const Json finding = report()["findings"].items().at(0);
  CHECK(finding["kind"].text() == "race");
  CHECK(finding["line"].integer() == 3);
}

TEST_CASE_FIXTURE(WithProgram, "a profile names the wasteful line, and saves a trace") {
  const ProcessResult result =
      on_cpu("profile", "my fill.cu", {"--trace", "trace.json", "--", "32"});
  CHECK_MESSAGE(result.code == 0, result.output);
  for (const char* words : {"32.0 sectors", "out[threadIdx.x * stride]", "128 bytes apart",
                            "#.......", "Estimate: about", "estimated for an H100"}) {
    CHECK_SAYS(result.output, words);
  }
  CHECK(report()["findings"].items().at(0)["kind"].text() == "uncoalesced");
  CHECK_SAYS(read_file(folder() / "trace.json"), "traceEvents");
}

TEST_CASE_FIXTURE(WithProgram, "a profile's page replaces such a page, and no other file") {
  for (int tries = 0; tries < 2; ++tries)
    CHECK(on_cpu("profile", "my fill.cu", {"--html", "page.html", "--", "1"}).code == 0);
  CHECK_SAYS(read_file(folder() / "page.html"), "out[threadIdx.x * stride]");
  for (const char* file : {"my fill.cu", "report.json", "."})
    check_refuses({"profile", "my fill.cu", "--html", file}, "left alone");
  CHECK(read_file(folder() / "my fill.cu") == strided_program);
}

TEST_CASE_FIXTURE(WithProgram, "a profile does not blame a program for a result that was sampled") {
  write_file(folder() / "large.cu", self_checking_program);
  ProcessResult result = on_cpu("profile", "large.cu", {});
  CHECK_MESSAGE(result.code == 0, result.output);
  CHECK_SAYS(result.output, "only sampled, and not checked: 1 of 1");
  CHECK(report()["sections"].items().at(0)["launches"].items().at(0)["seconds"].number() > 0);

  result = on_cpu("profile", "large.cu", {"--", "assert"});
  CHECK_SAYS(result.output, "only sampled");
  CHECK(report()["findings"].items().empty());
}

TEST_CASE_FIXTURE(WithProgram, "a lesson's case that is too large to run is only estimated") {
  const ProcessResult result =
      on_cpu("profile", "4", {"--solution", "--step", "1", "--", "--size", "4096"});
  CHECK_MESSAGE(result.code == 0, result.output);
  for (const char* words : {"(n=4096)", "only sampled, and not checked", "Estimate: about"})
    CHECK_SAYS(result.output, words);
  CHECK_OMITS(result.output, "One warp's");
}

TEST_CASE_FIXTURE(WithProgram, "a profile does not blame a pair that is loaded in two halves") {
  const ProcessResult result = on_cpu("profile", "9", {"--solution", "--step", "1"});
  CHECK_MESSAGE(result.code == 0, result.output);
  CHECK_SAYS(result.output, "No waste: 2 loads in a row");
  CHECK(report()["findings"].items().empty());
}

TEST_CASE_FIXTURE(WithProgram, "a lesson's program runs, and refuses an absurd size") {
  CHECK(on_cpu("run", "1", {"--solution"}).code == 0);
  CHECK_FALSE(report()["measurements"].items().empty());
  CHECK(on_cpu("run", "1", {"--solution", "--", "--size", "-5"}).code == 2);
  CHECK(on_cpu("run", "1", {}).code == 1);
}

TEST_CASE_FIXTURE(WithProgram, "a lesson's program does not call uncoalesced code coalesced") {
  const auto output_of = [&](const std::string& code) {
    write_file(folder() / "mine.cu", code);
    return on_cpu("run", "3", {"--file", "mine.cu", "--", "--step", "3", "--size", "32"}).output;
  };
  std::string code = read_file(LADDER_SOURCE_DIR "/solutions/03_naive_gemm/naive_gemm.cu");
  CHECK_OMITS(output_of(code), "This code's loads");

  const std::string by_rows = "element = thread_index();";
  code.replace(code.find(by_rows), by_rows.size(),
               "element = thread_index() % m * n + thread_index() / m;");
  CHECK_SAYS(output_of(code), "16.5 sectors");
}

TEST_CASE_FIXTURE(WithProgram, "a lesson is profiled step by step") {
  const ProcessResult result = on_cpu("profile", "1", {"--solution"});
  CHECK_MESSAGE(result.code == 0, result.output);
  CHECK_SAYS(result.output, "Arithmetic intensity");
  CHECK(report()["sections"].items().size() == 3);
  // Step 1 is one launch. The copies that prepare and verify it are the program's own.
  CHECK(report()["sections"].items().at(0)["timeline"].items().size() == 1);
  CHECK(report()["findings"].items().empty());
}

TEST_CASE_FIXTURE(WithProgram,
                  "the CPU device's benchmark is labelled, and makes no results page") {
  const ProcessResult result = on_cpu("bench", "1", {"--solution"});
  CHECK_MESSAGE(result.code == 0, result.output);
  CHECK_SAYS(result.output, "say nothing of a GPU");
  check_refuses({"bench", "--from", "report.json", "--results", "docs"}, "needs a GPU");
}

TEST_SUITE_END;

}  // namespace ladder
