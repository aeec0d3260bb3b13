// Compresses and restores files with lesson 11's solution, as a user would.

#include <doctest/doctest.h>

#include "lessons/11_parallel_lzw/check/text.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/process.hpp"

namespace ladder {
namespace {

struct Files {
  const ScratchFolder scratch;
  const std::string original = scratch.path() / "a book.txt";
  const std::string archive = scratch.path() / "a book.lzw";
  const std::string restored = scratch.path() / "a copy.txt";
};

std::string convert(const char* option, const std::string& from, const std::string& to,
                    int status) {
  const char* program = LADDER_BINARY_DIR "/lessons/11_parallel_lzw/solution_program_cpu";
  const ProcessResult result =
      run_process({.arguments = {program, option, from, "--output", to, "--chunk", "4K"}});
  CHECK_MESSAGE((result.ending == Ending::exited && result.code == status), result.output);
  return result.output;
}

TEST_CASE_FIXTURE(Files, "a file comes back as it was") {
  std::string text;
  SUBCASE("empty") {}
  SUBCASE("of several chunks") { text = lzw::zipf_text(10'001, 3) + std::string("\0\xff\r\n", 4); }
  write_file(original, text);
  convert("--compress", original, archive, 0);
  convert("--restore", archive, restored, 0);
  CHECK((read_file(restored) == text));
}

TEST_CASE_FIXTURE(Files, "a file that cannot be used gets its reason, and nothing is written") {
  CHECK_SAYS(convert("--compress", original, archive, 2), "No such file");
  CHECK_SAYS(convert("--compress", scratch.path(), archive, 2), "Is a directory");
  write_file(original, lzw::zipf_text(1000, 4));
  CHECK_SAYS(convert("--restore", original, restored, 2), "not a file that --compress wrote");

  convert("--compress", original, archive, 0);
  std::string file = read_file(archive);
  write_file(archive, file.substr(0, file.size() / 2));
  CHECK_SAYS(convert("--restore", archive, restored, 2), "cut short");
  ++file[file.size() / 2];
  write_file(archive, file);
  CHECK_SAYS(convert("--restore", archive, restored, 2), "damaged");
  CHECK_FALSE(std::filesystem::exists(restored));
}

TEST_CASE_FIXTURE(Files, "no file is overwritten") {
  write_file(original, "precious");
  convert("--compress", original, archive, 0);
  CHECK_SAYS(convert("--compress", original, original, 2), "already exists");
  CHECK_SAYS(convert("--restore", archive, original, 2), "already exists");
  CHECK(read_file(original) == "precious");
}

}  // namespace
}  // namespace ladder
