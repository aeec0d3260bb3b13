#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tools/classroom/handout/contents.hpp"
#include "tools/classroom/intake/archive.hpp"
#include "tools/classroom/intake/plain_text.hpp"

namespace ladder::classroom {
namespace {

std::map<std::string, Writing> writings_of(const Files& files) {
  std::map<std::string, Writing> by_name;
  const Taken taken = answers_among(files).at("al");
  for (const Writing& writing : taken.writings) by_name[writing.name] = writing;
  return by_name;
}

TEST_CASE("Written answers are kept, and shown where they are text") {
  auto writings = writings_of(
      {{"al/vector_add.cu", "code"},
       {"al/answers.md",
        "\xEF\xBB\xBF"
        "1. The guard.\n"},
       {"al/typed/onlinetext.html", "<style>p {}</style><p>i &lt; n&#33;<br/>R&D</p>"},
       {"al/hw.ipynb", R"({"cells": [{"cell_type": "markdown", "source": ["So ", "it is."]}]})"},
       {"al/report.pdf", "%PDF"},
       {"al/scan.png", std::string((16 << 20) + 1, 'x')},
       {"al/program", std::string("\177ELF\0", 5)},
       {"al/CMakeLists.txt", "project(hw)"}});
  CHECK(writings.size() == 5);
  CHECK(writings["answers.md"].text == "1. The guard.");
  CHECK(writings["typed/onlinetext.html"].text == "i < n!\nR&D");
  CHECK(writings["hw.ipynb"].text == "So it is.");
  CHECK(writings["report.pdf"].kept_as == "written/report.pdf");
  CHECK_SAYS(writings["scan.png"].note, "larger than the limit of 16 MiB");
}

TEST_CASE("Of a clone of the course, only what the student wrote counts") {
  const std::string lesson = "lessons/01_vector_add/";
  const std::string page = read_file(LADDER_SOURCE_DIR "/" + lesson + "README.md");
  auto writings =
      writings_of({{"al/" + lesson + "lesson.yaml", ""},
                   {"al/" + lesson + "vector_add.cu", "code"},
                   {"al/" + lesson + "README.md", page + "Because the block is too long.\n"},
                   {"al/README.md", handout::readme_for({first_lesson()})},
                   {"al/docs/learn/setup.md", read_file(LADDER_SOURCE_DIR "/docs/learn/setup.md")},
                   {"al/docs/answers.txt", "Mine."},
                   {"al/lessons/03_naive_gemm/answers.md", "Next week's."},
                   {"al/scripts/packages.txt", "g++"}});
  CHECK(writings.size() == 2);
  CHECK(writings["docs/answers.txt"].text == "Mine.");
  CHECK(writings[lesson + "README.md"].text.ends_with("\nBecause the block is too long."));
  CHECK(writings[lesson + "README.md"].text.size() < 200);
}

TEST_CASE("The words of a Word file are shown" * doctest::skip(!LADDER_HAVE_ARCHIVES)) {
  const ScratchFolder parts;
  write_file(parts.path() / "word/document.xml",
             "<w:p><w:r><w:t>Two</w:t></w:r><w:tab/><w:t>warps</w:t></w:p>");
  CHECK(plain_text_of("Answers.DOCX", zip_of(parts.path())) == "Two warps\n");
  CHECK_FALSE(plain_text_of("answers.docx", "damaged"));
}

}  // namespace
}  // namespace ladder::classroom
