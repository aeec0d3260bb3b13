/// @file
/// What `ladder init` and `ladder handout` leave for a reader and an editor.
#include "tests/ladder/workspace.hpp"

#include <doctest/doctest.h>

#include <regex>

#include "common/report/text.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/course/links.hpp"

namespace ladder {
namespace {

/// The files that a page's links, images and HTML name, found in another way than the product's.
std::vector<std::string> files_named_in(const std::filesystem::path& page) {
  static const std::regex code("`[^`]*`");
  static const std::regex link(R"re((?:\]\(|(?:src|href)="|^\[[^\]]+\]: )([^)"# ]+))re");
  std::vector<std::string> files;
  bool in_block = false;
  for (const std::string& line : split_lines(read_file(page))) {
    if (trim(line).starts_with("```")) in_block = !in_block;
    if (in_block || line.find_first_of("]<") == std::string::npos) continue;
    const std::string prose = std::regex_replace(line, code, "code");
    for (std::sregex_iterator match(prose.begin(), prose.end(), link), end; match != end; ++match) {
      if (match->str(1).find(':') == std::string::npos) files.push_back(match->str(1));
    }
  }
  return files;
}

void check_every_link_in(const std::filesystem::path& folder) {
  int links = 0;
  for (const std::filesystem::path& page : std::filesystem::recursive_directory_iterator(folder)) {
    if (page.extension() != ".md") continue;
    for (const std::string& file : files_named_in(page)) {
      CHECK_MESSAGE(exists(page.parent_path() / file), (page.string() + ": " + file));
      ++links;
    }
  }
  CHECK(links > 50);
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "every link and image of a workspace and a handout leads somewhere") {
  check_every_link_in(folder());
  const ProcessResult made = ladder({"handout", "1", "4", "--out", "../handout", "--no-build"});
  REQUIRE_MESSAGE(made.succeeded(), made.output);
  check_every_link_in(folder() / "../handout");
}

TEST_CASE("a dead link becomes its words, and code and live links stay") {
  const ScratchFolder scratch;
  const std::filesystem::path page = scratch.path() / "page.md";
  const std::string live =
      "[a](page.md#top) [b](#top) [c](https://a.b) `f[0](1.0)`\n```\ng[0](x)\n```";
  write_file(page, "[`a[0]` and b[1]](gone.md) ![a plot](gone.svg) [terms](LICENSE) " + live);
  drop_dead_links(page);
  CHECK(read_file(page) == "`a[0]` and b[1] a plot terms " + live);
}

TEST_CASE_FIXTURE(Workspace, "stale settings for an editor are renewed, and the user's are kept") {
  const std::filesystem::path file = folder() / "compile_commands.json";
  const auto entry = [&](const std::string& source, const char* flag) {
    return Json::object({{"directory", folder().string()}, {"file", source}, {"command", flag}});
  };
  write_file(folder() / "mine.cu", "");
  Json::array({entry(student_file(), "-Icommon/cpu_device"), entry("mine.cu", "-DMINE")})
      .save(file);
  REQUIRE(ladder({"list"}).succeeded());
  CHECK_OMITS(read_file(file), "common/cpu_device");
  CHECK_SAYS(read_file(file), "/cpu_device/include");
  CHECK_SAYS(read_file(file), "-DMINE");

  write_file(file, "[7]");
  CHECK(ladder({"list"}).succeeded());
  CHECK(read_file(file) == "[7]");
}

}  // namespace ladder
