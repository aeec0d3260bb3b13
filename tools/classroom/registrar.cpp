#include "tools/classroom/registrar.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/classroom/digest.hpp"

namespace ladder::classroom {
namespace {

bool has_text(const std::vector<std::string>& texts, const std::string& text) {
  return std::find(texts.begin(), texts.end(), text) != texts.end();
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (!has_text(texts, text)) texts.push_back(text);
}

std::string identity_of(const Answer& answer) {
  return answer.code ? answer.sha256 : join(answer.notes, " ");
}

/// Canvas and Gradescope number their uploads. Elsewhere only its download tells one from another.
std::string sighting_of(const Answer& answer, const std::string& download) {
  return (answer.revision > 0 ? std::to_string(answer.revision) : download) + '\n' +
         identity_of(answer);
}

/// A download that the instructor has mended in place is taken as it is.
bool is_earlier(const Answer& answer, const std::string& download, const Result& held) {
  if (download == held.download) return false;
  return (answer.revision > 0 && answer.revision < held.answer.revision) ||
         has_text(held.seen, sighting_of(answer, download)) ||
         has_text(held.seen, '\n' + identity_of(answer));  // From a release that kept no more.
}

void keep_files(const Answer& answer, const Result& held, const Student& student, Store& store) {
  const Files files = answer.code ? answer.code->files_for(held.lesson) : Files();
  for (const auto& [path, text] :
       held.answer.code ? held.answer.code->files_for(held.lesson) : Files()) {
    if (!files.contains(path)) store.retire(submission_folder(student) / path);
  }
  for (const auto& [path, text] : files) store.publish(submission_folder(student) / path, text);
}

/// Returns why `answer` was passed over, as the rest of a sentence, if it was.
std::string admit_answer(const Answer& answer, const std::string& download, Result& held,
                         const Student& student, Store& store) {
  const bool is_same = identity_of(answer) == identity_of(held.answer);
  if (answer.status == missing && held.answer.code) return "has no answer to";
  if (is_earlier(answer, download, held)) return is_same ? "" : "has an earlier answer to";
  if (!is_same && held.answer.code) add_once(held.seen, sighting_of(held.answer, held.download));
  add_once(held.seen, sighting_of(answer, download));

  keep_files(answer, held, student, store);
  if (!is_same) held.run = {};
  held.answer = answer;
  held.download = download;
  return "";
}

void admit_document(const Document& document, StudentRecord& record, Store& store) {
  const std::string hash = short_digest(document.writing.name + '\0' + *document.bytes);
  if (has_text(record.seen_writings, hash)) return;
  record.seen_writings.push_back(hash);
  keep_writing(document.writing, record);
  if (!document.writing.kept_as.empty())
    store.publish(submission_folder(record.student) / document.writing.kept_as, *document.bytes);
}

}  // namespace

std::vector<std::string> admit(const Arrival& arrival, const std::string& download,
                               StudentRecord& record, Store& store) {
  std::vector<std::string> notices;
  const Student before = record.student;
  record.student = joined_class({before}, {arrival.student}).front();
  if (before.name != record.student.name) {
    notices.push_back(fmt::format("{} has the id {}, which an earlier download gave to {}.",
                                  record.student.name, before.id, before.name));
  }
  for (const auto& [lesson, answer] : arrival.answers) {
    Result& held = record.results[lesson];
    held.lesson = lesson;
    const std::string lack = admit_answer(answer, download, held, record.student, store);
    if (lack.empty()) continue;
    notices.push_back(fmt::format("For {} this download {} {}, so the one in the folder stands.",
                                  record.student.name, lack, lesson));
  }
  for (const Document& document : arrival.documents) admit_document(document, record, store);
  return notices;
}

void keep_writing(const Writing& writing, StudentRecord& record) {
  std::erase_if(record.writings,
                [&](const Writing& earlier) { return earlier.name == writing.name; });
  record.writings.push_back(writing);
}

Result unseen_result(const Terms& terms, const std::string& why) {
  return {.lesson = terms.lesson,
          .answer = {.status = not_graded, .notes = {why}},
          .score = {.max_points = terms.max_score, .reasons = {why}}};
}

}  // namespace ladder::classroom
