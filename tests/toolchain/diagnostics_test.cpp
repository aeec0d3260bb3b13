#include "tools/toolchain/diagnostics.hpp"

#include <doctest/doctest.h>

#include "tools/toolchain/files.hpp"
#include "tools/toolchain/unset_locals.hpp"

namespace ladder::toolchain {
namespace {

const char* const odd_path = "/my work (2)/a.cu";

Diagnostic only_diagnostic(const std::string& log) {
  const std::vector<Diagnostic> diagnostics = parse_diagnostics(log, odd_path);
  REQUIRE(diagnostics.size() == 1);
  return diagnostics.front();
}

TEST_CASE("an error from g++ has its file and line") {
  const Diagnostic error = only_diagnostic(
      "/my work (2)/a.cu: In function 'void f()':\n"
      "/my work (2)/a.cu:12:5: error: 'x' was not declared in this scope\n"
      "/my work (2)/a.cu:3:1: note: suggested alternative\n");
  CHECK(error.finding.severity == Severity::error);
  CHECK(error.finding.file == odd_path);
  CHECK(error.finding.line == 12);
  CHECK(error.finding.message == "'x' was not declared in this scope");
}

TEST_CASE("source that nvcc quotes is not taken for a message") {
  const Diagnostic warning = only_diagnostic(
      "/my work (2)/a.cu(7): warning #549-D: variable \"x\" is used before its value is set\n"
      "    printf(\"b.cu(1): error: %d\", x);\n"
      "                                 ^\n");
  CHECK(warning.finding.severity == Severity::warning);
  CHECK(warning.finding.line == 7);
}

TEST_CASE("an error inside a header is placed on the line that led there") {
  const Diagnostic error = only_diagnostic(
      "In file included from /my work (2)/a.cu:1:\n"
      "/course/buffers.hpp: In instantiation of 'class Buffer<void>':\n"
      "/my work (2)/a.cu:9:22:   required from here\n"
      "/course/buffers.hpp:15:3: error: invalid use of 'void'\n");
  CHECK(error.finding.file == odd_path);
  CHECK(error.finding.line == 9);
  CHECK(error.blamed_line == 9);
  CHECK(error.finding.message == "invalid use of 'void' (in buffers.hpp:15)");
}

TEST_CASE("an error in a template is shown there, and blamed on its user") {
  const Diagnostic error = only_diagnostic(
      "/my work (2)/a.cu(3): error: static assertion failed\n"
      "          detected during instantiation of \"void k<N>() [with N=64]\" at line 20\n");
  CHECK(error.finding.line == 3);
  CHECK(error.blamed_line == 20);
}

TEST_CASE("an error from ptxas names its kernel readably") {
  const Diagnostic error =
      only_diagnostic("ptxas error   : Entry function '_Z5scalePfi' uses too much shared data\n");
  CHECK(error.finding.message == "Entry function 'scale(float*, int)' uses too much shared data");
  CHECK(bare_name(error.symbol) == "scale");
}

TEST_CASE("an unset local is found although GCC 11 does not say where it was declared") {
  const ScratchFolder folder;
  const std::string file = folder.path() / "a.cu";
  write_file(file, "void f(float* c) {\n  float x, sum;\n  sum += c[1];\n  g(x, sum);\n}\n");
  const auto fault_of = [&](const std::string& name) {
    return unset_local_behind(
        {Kind::compile, Severity::warning, file, 4,
         '\'' + name + "' may be used uninitialized [-Wmaybe-uninitialized]"});
  };
  CHECK(fault_of("sum").value().line == 3);
  CHECK(!fault_of("x"));
}

TEST_CASE("a bare name has no scope and no template arguments") {
  CHECK(bare_name("_ZN12_GLOBAL__N_14gemmILi32EEEvPd") == "gemm");
  CHECK(bare_name("main") == "main");
}

TEST_CASE("a failure that nothing explains is still an error") {
  CHECK(errors_in("Segmentation fault\n", odd_path).front().finding.message ==
        "The compiler failed: Segmentation fault");
}

}  // namespace
}  // namespace ladder::toolchain
