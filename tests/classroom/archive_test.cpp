#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tests/ladder/text_checks.hpp"

namespace ladder::classroom {
namespace {

/// A zip with any paths at all. A text that starts with "->" makes a link.
std::string zip_with(const Files& files) {
  std::string bytes(4 << 20, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [path, text] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_mode(entry, (text.starts_with("->") ? AE_IFLNK : AE_IFREG) | 0644);
    if (text.starts_with("->")) archive_entry_set_symlink(entry, &text[2]);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::map<std::string, Taken> answers_in_zip(const Files& files) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "class.zip", zip_with(files));
  return answers_in(scratch.path() / "class.zip");
}

TEST_CASE("A bad entry is refused by itself, and changes nobody else's answer") {
  auto answers = answers_in_zip({{"al/vector_add.cu", "al's"},
                                 {"bea/../al/vector_add.cu", "forged"},
                                 {"../vector_add.cu", "outside"},
                                 {"/al/vector_add.cu", "absolute"},
                                 {"cy/vector_add.cu", "->../al/vector_add.cu"},
                                 {"dee/vector_add.cu", "dee's"},
                                 {"dee/work.zip", zip_with({{"../../al/vector_add.cu", "forged"}})},
                                 {"eve/vector_add.cu", std::string(2 << 20, ' ')}});
  REQUIRE(answers.size() == 5);
  CHECK(answers["al"].text == "al's");
  CHECK(answers["al"].notes.empty());
  CHECK_SAYS(answers["bea"].notes.at(0), "leads out of the archive");
  CHECK_SAYS(answers["cy"].notes.at(0), "is a link");
  CHECK(answers["dee"].text == "dee's");
  CHECK_SAYS(answers["eve"].notes.at(0), "larger than the limit");
}

TEST_CASE("A student's own zip is opened, unless it is damaged, too deep or too full") {
  const std::string work = zip_with({{"hw\\vector_add.cu", "mine"}});
  Files copies;
  for (int i = 0; i < 12; ++i)
    copies[std::to_string(i) + "/vector_add.cu"] = std::string(1 << 20, ' ');
  auto answers =
      answers_in_zip({{"al_1_10_work.zip", work},
                      {"bea_2_20_work.zip", work.substr(0, 60)},
                      {"cy_3_30_a.zip", zip_with({{"b.zip", zip_with({{"c.zip", work}})}})},
                      {"dee_4_40_bomb.zip", zip_with(copies)},
                      {"eve_5_50_work.zip", work}});
  CHECK(answers["1"].text == "mine");
  CHECK(answers["1"].notes.at(0) == "Nested in an archive: work.zip/hw/vector_add.cu.");
  for (const char* id : {"2", "3", "4"}) CHECK(answers[id].status == needs_review);
  CHECK(answers["5"].text == "mine");
}

TEST_CASE("A folder that holds the whole class is looked through") {
  CHECK(answers_in_zip({{"class/al/vector_add.cu", "a"}, {"class/bea/vector_add.cu", "b"}})
            .contains("bea"));
  CHECK(answers_in_zip({{"al/src/vector_add.cu", "a"}}).contains("al"));
}

TEST_CASE("A download that was cut short is refused whole") {
  const Classroom room;
  const std::string whole = zip_with({{"al/vector_add.cu", "a"}, {"bea/vector_add.cu", "b"}});
  room.write(".", {{"class.zip", whole.substr(0, 130)}});
  room.check_refuses(Classroom::grading("class.zip", "out"), "download it again");
}

}  // namespace
}  // namespace ladder::classroom
