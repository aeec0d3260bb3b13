#include "tools/classroom/intake/writings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/report/text.hpp"
#include "tools/classroom/handout/contents.hpp"
#include "tools/classroom/intake/plain_text.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_documents = 100;
constexpr std::size_t max_shown_bytes = 64 << 10;

/// The same for a line of Markdown with or without its links, which a handout may drop.
std::string gist_of_line(const std::string& line) {
  std::string gist;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line.compare(i, 2, "](") == 0) {
      i = std::min(line.find(')', i), line.size());
    } else if (std::string_view(" \t[]!").find(line[i]) == std::string_view::npos) {
      gist += line[i];
    }
  }
  return gist;
}

Document document_for(const Upload& upload, const std::optional<std::string>& words) {
  Document document{{.name = upload.path()}, upload.item.bytes};
  Writing& writing = document.writing;
  if (!document.bytes) {
    writing.note = fmt::format("It was not kept, since it {}.", upload.item.omission);
    document.bytes = std::make_shared<const std::string>();
    return document;
  }
  const fs::path name = join(upload.item.parts, " - ");
  const std::string safe_name = file_name_for(name);
  writing.kept_as =
      "written/" + safe_name +
      (safe_name == name ? "" : fs::path(upload.item.parts.back()).extension().string());
  const std::string all = trim(words.value_or(""));
  writing.text = all.substr(0, max_shown_bytes);
  if (!words) writing.note = "This kind of file cannot be shown here.";
  if (writing.text != all) writing.note = "Only its beginning is shown.";
  return document;
}

}  // namespace

WritingFinder::WritingFinder(const Course& course) {
  std::vector<fs::path> pages(fs::directory_iterator(course.folder()), {});
  std::error_code no_manual;
  for (const auto& page : fs::recursive_directory_iterator(course.folder() / "docs", no_manual))
    pages.push_back(page);
  for (const Lesson& lesson : course.lessons())
    pages.push_back(course.lesson_folder(lesson) / "README.md");
  for (const fs::path& page : pages) {
    if (fs::is_regular_file(page) && is_document(page.filename()))
      learn(plain_text_of(page, read_file(page)).value_or(""));
  }
  learn(handout::readme_for(course.lessons()));
}

void WritingFinder::learn(const std::string& text) {
  for (const std::string& line : split_lines(text)) given_lines_.insert(gist_of_line(line));
}

/// A student may copy a question above each answer, so the course's lines go only where they are
/// most of the file. Then each addition still keeps the line that comes before it.
const std::optional<std::string>& WritingFinder::own_words_in(const Item& item) {
  const auto [entry, is_new] = own_words_.try_emplace({item.bytes.get(), item.parts.back()});
  std::optional<std::string>& words = entry->second;
  if (is_new && item.bytes) words = plain_text_of(item.parts.back(), *item.bytes);
  if (!is_new || !words) return words;

  std::string additions;
  std::string context;
  int given = 0;
  int own = 0;
  for (const std::string& line : split_lines(*words)) {
    const std::string gist = gist_of_line(line);
    if (gist.empty()) continue;
    if (given_lines_.contains(gist)) {
      ++given;
      context = "\n[...] " + line + '\n';
    } else {
      ++own;
      additions += std::exchange(context, "") + line + '\n';
    }
  }
  constexpr int most_quoted_lines = 20;
  if (given > 0 && (own == 0 || given > std::max(own, most_quoted_lines))) words = additions;
  if (given == 0 && own == 0) words.reset();  // It may be all pictures.
  return words;
}

std::vector<Document> WritingFinder::documents_in(const Portfolio& portfolio,
                                                  const std::set<std::string>& code) {
  std::vector<Upload> uploads = portfolio.uploads;
  std::stable_sort(uploads.begin(), uploads.end(),
                   [](const Upload& a, const Upload& b) { return a.revision < b.revision; });
  std::vector<Document> documents;
  for (const Upload& upload : uploads) {
    const Item& item = upload.item;
    const bool has_content = item.bytes ? !item.bytes->empty() : !item.omission.empty();
    if (!has_content || !is_document(item.parts.back()) || code.contains(upload.path())) continue;
    if (item.is_the_courses || own_words_in(item) == "") continue;
    if (documents.size() == max_documents) {
      Upload rest{{.parts = {"and more"}}};
      rest.item.omission = fmt::format("is past the limit of {} documents", max_documents);
      documents.push_back(document_for(rest, std::nullopt));
      break;
    }
    documents.push_back(document_for(upload, own_words_in(item)));
  }
  return documents;
}

}  // namespace ladder::classroom
