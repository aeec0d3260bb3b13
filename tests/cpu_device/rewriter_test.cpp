#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "cpu_device/rewriter/diagnostics.hpp"
#include "cpu_device/rewriter/passes.hpp"
#include "cpu_device/rewriter/rewrite.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::cpu_device {
namespace {

std::string rewritten(const std::string& source) {
  Tokens tokens(source);
  rewrite_tokens(tokens);
  return tokens.edited();
}

std::string without_gaps(const std::string& source) {
  const Tokens tokens(source);
  return tokens.spelling({0, tokens.size()});
}

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

template <size_t Count>
std::string pick(std::mt19937& random, const char* const (&choices)[Count]) {
  return choices[random() % Count];
}

/// The same tokens, with random spaces, line ends and comments between them.
std::string respaced(std::mt19937& random, const std::string& source) {
  const Tokens tokens(source);
  std::string text;
  for (int i = 0; i < tokens.size(); ++i) {
    text.append(tokens[i].text)
        .append(pick(random, {" ", "\n", "\r\n", " /* <<< \n */ ", " // __shared__ \"\n"}));
  }
  return text;
}

std::vector<int> lines_of_word(const std::string& source, const std::string& word) {
  const Tokens tokens(source);
  std::vector<int> lines;
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is(word)) lines.push_back(tokens[i].line);
  }
  return lines;
}

TEST_CASE("any launch is rewritten whole, however it is spaced") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::string before =
        pick(random, {"", "if (a < b)", "else", "for (;;)", "x = 1;", "{", "case 1:"});
    const std::string kernel = pick(random, {"k", "::a::k", "k<4>", "k<T, (1 > 2)>", "a<b<int>>::k",
                                             "(*p)", "t[i].k", "choose(1)", "o->k"});
    const std::string shape =
        pick(random, {"1, 2", "n >> 1, dim3(2, 2)", "f<int>(1), 2, 0, s", "{1, 2}, size<4>"});
    const std::string source = before + " " + kernel + "<<<" + shape + ">>>(1, 2); marker;";
    const std::string spaced = respaced(random, source);
    INFO(spaced);
    CHECK(without_gaps(rewritten(spaced)) ==
          without_gaps(before + " LADDER_LAUNCH(" + string_literal(without_gaps(kernel)) +
                       ", \",\", " + kernel + ")(" + shape + ")(1, 2); marker;"));
    CHECK(lines_of_word(rewritten(spaced), "marker") == lines_of_word(spaced, "marker"));
  }
}

TEST_CASE("every declarator of a shared declaration becomes a reference, on the same line") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    std::string source =
        pick(random, {"__shared__", "static __shared__", "alignas(16) __shared__",
                      "__shared__ __align__(8)", "volatile __shared__"}) +
        pick(random, {" float", " unsigned int", " Tile<T, 4>", " typename T::type"});
    source += pick(random, {" first", " *first", " first[N + 1][2]", " (*first)[4]"});
    source += pick(random, {", second", ", second[f(1, 2)]"}) + "; marker;";
    const std::string spaced = respaced(random, source);
    const std::string result = rewritten(spaced);
    INFO(result);
    CHECK(lines_of_word(result, "__shared__").empty());
    CHECK(without_gaps(result).starts_with("structladder_shared_first{"));
    CHECK((holds(result, "auto& first =") && holds(result, "auto& second =")));
    CHECK(lines_of_word(result, "marker") == lines_of_word(spaced, "marker"));
  }
}

TEST_CASE("code that only looks like CUDA is left alone") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::string source;
    for (int i = 0; i < 6; ++i) {
      source +=
          pick(random, {"s = \"k<<<1, 1>>>() \\\" __shared__\";", "R\"x(\")k<<<1,1>>>()\n)x\";",
                        "c = '\"';", "n = 1'000'000;", "a<b<c<int>>>(1);", "operator<<<T>(a, b);",
                        "// __shared__ \\\n k<<<1,1>>>();\n", "x = a << b >> c;",
                        "__device__ int f(int a) { return a; }", "asm(\"\");"});
    }
    CHECK(rewritten(source) == source);
  }
}

TEST_CASE("broken source never stops the rewriter or moves a line") {
  const char* const punctuation[] = {"<<<", ">>>", "(",  ")", "[", "]", "{", "}",  ";", ",",
                                     "\n",  "\"",  "/*", "<", ">", "=", "&", "\\", ".", " * "};
  const char* const words[] = {"",
                               "",
                               "",
                               "",
                               " k ",
                               " __shared__ ",
                               " __device__ ",
                               " __global__ ",
                               "\n#define ",
                               "\n#include ",
                               " R\"",
                               " cudaMalloc(",
                               " asm(",
                               " __launch_bounds__(",
                               " size_t ",
                               " int ",
                               " std::min"};
  std::mt19937 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string source;
    for (int i = 0; i < 14; ++i) {
      source += pick(random, punctuation) + pick(random, words);
    }
    INFO(source);
    const std::string result = rewritten(source);
    CHECK(std::count(result.begin(), result.end(), '\n') ==
          std::count(source.begin(), source.end(), '\n'));
  }
}

TEST_CASE("errors about a launch name nothing that the rewriter added") {
  const std::string launch =
      "ladder::cpu_device::TypedLaunch<f(int)::<lambda(auto:2& ...)>, float*, int>";
  const std::string error = "a.cu:4:39: error: no match for call to '(";
  CHECK(
      with_plain_launch_errors(
          error + "const " + launch + ") (double*&, int)'\n" +
          "ladder/launch.h:9:8: error: no type in 'std::enable_if<false, int>'") ==
      "a.cu:4:39: error: the kernel takes (float*, int), and this launch passes (double*, int)\n");
  CHECK(with_plain_launch_errors(error + "ladder::cpu_device::Launcher<" + launch + " >) (int)'")
            .ends_with("a stream. It is given (int)\n"));
}

TEST_CASE("a header is inlined only if it needs rewriting, and a cycle ends") {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path() / "a folder";
  write_file(folder / "main.cu",
             "\xEF\xBB\xBF#include \"plain.h\"\r\n#include \"kernels.cuh\"\r\nint x;\r\n");
  write_file(folder / "plain.h", "int plain();\n");
  write_file(folder / "kernels.cuh",
             "#pragma once\n#include \"kernels.cuh\"\nvoid f() { k<<<1, 1>>>(); }\n");

  const RewrittenSource result = rewrite_file(folder / "main.cu", {});
  CHECK(result.files.size() == 3);
  CHECK(holds(result.text, "#include \"" + (folder / "plain.h").string()));
  CHECK(holds(result.text, "LADDER_LAUNCH"));
  CHECK(holds(result.text, "#line 3 \"" + (folder / "main.cu").string()));
  CHECK(!holds(result.text, "\xEF"));
  CHECK_THROWS(rewrite_file(folder / "missing.cu", {}));
}

}  // namespace
}  // namespace ladder::cpu_device
