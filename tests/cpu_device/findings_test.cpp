// Whole programs, faulty and correct, and what the CPU device says about them.
#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>

#include "common/report/text.hpp"
#include "tests/cpu_device/checked_program.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::cpu_device {
namespace {

/// A comment in faults/, about the next line of code: `// expect CASE: SEVERITY KIND "words"`.
struct Expectation {
  std::string name;
  std::string severity;
  std::string kind;
  std::string words;
  int line = 0;
};

std::vector<Expectation> expectations_in(const std::filesystem::path& source) {
  const std::vector<std::string> lines = split_lines(read_file(source));
  const auto is_expectation = [&](size_t i) { return trim(lines.at(i)).starts_with("// expect "); };
  std::vector<Expectation> expectations;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!is_expectation(i)) continue;
    Expectation& expected = expectations.emplace_back();
    std::string skipped;
    std::istringstream comment(lines[i]);
    comment >> skipped >> skipped >> expected.name >> expected.severity >> expected.kind;
    expected.name.pop_back();
    std::getline(std::getline(comment, skipped, '"'), expected.words, '"');
    size_t code = i;
    while (is_expectation(code)) ++code;
    expected.line = static_cast<int>(code) + 1;
  }
  return expectations;
}

void check_clean(const Outcome& outcome) {
  INFO(outcome.text());
  CHECK(outcome.process.succeeded());
  CHECK(outcome.complaints().empty());
}

void check_first_finding(const Outcome& outcome, const Expectation& expected) {
  INFO(expected.name, ": ", outcome.text());
  CHECK(!outcome.complaints().empty());
  if (outcome.complaints().empty()) return;
  const Finding finding = outcome.complaints().front();
  CHECK(name_of(finding.severity) == expected.severity);
  CHECK(name_of(finding.kind) == expected.kind);
  CHECK(finding.line == expected.line);
  CHECK(finding.message.find(expected.words) != std::string::npos);
  CHECK(outcome.process.succeeded() == (finding.severity != Severity::error));
}

TEST_CASE("learners' mistakes get a right kind, and no finding once they are fixed") {
  for (const std::filesystem::path& source : programs_in("mistakes")) {
    INFO(source.filename().string());
    std::string text = read_file(source);
    const std::string right_kinds = split_lines(text).at(1) + ' ';
    const Outcome faulty = run_build(build_file(source));
    INFO(faulty.text());
    REQUIRE(!faulty.complaints().empty());
    const Finding finding = faulty.complaints().front();
    CHECK(right_kinds.find(' ' + name_of(finding.kind) + ' ') != std::string::npos);
    CHECK(finding.file == source.string());
    CHECK(!faulty.process.succeeded());

    text.replace(0, text.find('\n'), "#define FAULT 0");
    check_clean(run_build(build_text(source.filename().string(), text)));
  }
}

TEST_CASE("each fault is reported first, on its line, and vanishes with its cause") {
  for (const std::filesystem::path& source : programs_in("faults")) {
    INFO(source.filename().string());
    const toolchain::Build build = build_file(source);
    check_clean(run_build(build));
    const std::vector<Expectation> expectations = expectations_in(source);
    CHECK(!expectations.empty());
    for (const Expectation& expected : expectations) {
      check_first_finding(run_build(build, {expected.name}), expected);
    }
  }
}

TEST_CASE("correct but unusual programs pass without a finding") {
  for (const std::filesystem::path& source : programs_in("correct")) {
    INFO(source.filename().string());
    check_clean(run_build(build_file(source)));
  }
}

TEST_CASE("a local variable of the host's that is read before it is set is found by the compiler") {
  const toolchain::Build build = build_text("unset_locals.cu", R"(
    float dot(const float* a, int n) {
      float sum, value;
      for (int i = 0; i < n; ++i) sum += a[i];
      if (n > 0) value = a[0];
      return n > 0 ? sum + value : 0;
    }
    int main() {}
  )");
  REQUIRE(build.findings.size() == 1);
  CHECK(build.findings[0].kind == Kind::uninitialized);
  CHECK(build.findings[0].line == 4);
}

#if __GNUC__ >= 12
TEST_CASE("an unset local array may be uploaded, until a kernel reads it") {
  const toolchain::Build build = build_text("unset_upload.cu", R"(
    __global__ void count(int* bins, bool clear) { bins[0] = clear ? 1 : bins[0] + 1; }
    int main(int argc, char**) {
      int bins[4], *on_device;
      cudaMalloc(&on_device, sizeof bins);
      cudaMemcpy(on_device, bins, sizeof bins, cudaMemcpyHostToDevice);
      count<<<1, 1>>>(on_device, argc == 1);
      cudaFree(on_device);
    }
  )");
  check_clean(run_build(build));
  check_first_finding(run_build(build, {"fault"}),
                      {"unset upload", "error", "uninitialized", "never set", 2});
}
#endif

TEST_CASE("a finding starts with its place, even if its text names the same line") {
  const Finding finding{Kind::wrong_memory, Severity::error, "a.cu", 4, "It was freed at a.cu:4."};
  CHECK(body_of(finding).starts_with("  a.cu:4  It was"));
}

TEST_CASE("what the CPU device lacks is refused by name, and a slip is a compile error") {
  const auto unsupported_in = [](const std::string& text) {
    const toolchain::Build build = build_text("unsupported.cu", text + "\nint main() {}\n");
    CHECK(build.executable.empty());
    return build.unsupported;
  };
  CHECK(unsupported_in("void f() { cudaGraph_t g; cudaGraphCreate(&g, 0); }")
            .starts_with("graphs that"));
  CHECK(unsupported_in("__global__ void a() {} __global__ void b() { a<<<1, 1>>>(); }")
            .starts_with("dynamic parallelism"));
  CHECK(unsupported_in("#include <cublas_v2.h>\nvoid f() { cublasSsyrk(); }")
            .starts_with("this cuBLAS"));
  CHECK(unsupported_in("void f() { cudaDeviceSyncronize(); }").empty());
}

TEST_CASE("an instruction that the engine lacks is refused by name, when it is reached") {
  const toolchain::Build build = build_text("cluster.cu", R"(
    __global__ void meet(bool now) { if (now) asm volatile("barrier.cluster.arrive;"); }
    int main(int argc, char**) { meet<<<1, 1>>>(argc > 1); cudaDeviceSynchronize(); }
  )");
  check_clean(run_build(build));
  const Outcome outcome = run_build(build, {"now"});
  CHECK(outcome.first<Unsupported>().value().feature ==
        "the PTX instruction barrier.cluster.arrive at cluster.cu:2");
  CHECK(outcome.process.code == 2);
}

TEST_CASE("a program that needs more memory than the host has cannot run, and is not at fault") {
  const Outcome outcome = run_build(build_text("large.cu", R"(
    int main() {
      size_t free_bytes = 0, total_bytes = 0;
      cudaMemGetInfo(&free_bytes, &total_bytes);
      if (total_bytes >= size_t{80} << 30) return 77;
      char* all = nullptr;
      cudaMalloc(&all, total_bytes + 1);
    }
  )"));
  if (outcome.process.code == 77) return;  // This machine has as much as a GPU.
  CHECK(outcome.first<Refused>().value().message.find("this machine has") != std::string::npos);
  CHECK(outcome.complaints().empty());
}

TEST_CASE("a program that ends before its kernel is advised to wait") {
  const Outcome outcome = run_build(build_text("hello.cu", R"(#include <cstdio>
    __global__ void hello() { printf("hello"); }
    int main() { hello<<<1, 1>>>(); }
  )"));
  CHECK(outcome.first<Finding>().value().kind == Kind::stream_order);
  CHECK(outcome.first<Finding>().value().line == 3);
  check_clean(outcome);
}

TEST_CASE("long host code shows where it is") {
  const Outcome outcome = run_build(build_text("long_host.cu", R"(#include <sys/stat.h>
    int main() {
      for (struct stat file = {}; file.st_size == 0;) stat(getenv("LADDER_RECORDS"), &file);
    }
  )"));
  CHECK(outcome.first<Progress>().value().text.find("long_host.cu:3") != std::string::npos);
}

TEST_CASE("a kernel that would take hours shows progress and is refused") {
  const Outcome outcome = run_build(build_text("huge.cu", R"(
    __global__ void spin() { for (volatile int i = 0; i < 1000;) i = i + 1; }
    int main() { spin<<<2000000000, 64>>>(); }
  )"));
  CHECK(outcome.first<Progress>().has_value());
  CHECK(outcome.first<Refused>().value().message.find("Use a smaller size") != std::string::npos);
  CHECK(outcome.complaints().empty());
  CHECK(outcome.process.code == 2);
}

}  // namespace
}  // namespace ladder::cpu_device
