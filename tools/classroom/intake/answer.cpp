#include "tools/classroom/intake/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "common/report/text.hpp"
#include "tools/classroom/intake/headers.hpp"

namespace ladder::classroom {
namespace {

constexpr std::size_t max_files_named = 4;

std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

/// Whether `name` is like "04_tiled_gemm".
bool is_lesson_folder(const std::string& name) {
  return name.find_first_not_of("0123456789") == 2 && name[2] == '_';
}

/// Even a part of a clone may hold other copies of a lesson, which are not the student's work.
bool is_in_course_folder(const Item& item, const Lesson& lesson) {
  if (item.is_the_courses) return true;
  for (std::size_t i = 0; i + 1 < item.parts.size(); ++i) {
    const std::string& folder = item.parts[i];
    const std::string& next = item.parts[i + 1];
    if (folder == "tests" || folder == "build" || folder == "build-lint") return true;
    if (i + 2 == item.parts.size() || !is_lesson_folder(next)) continue;
    if (folder == "solutions" || (folder == "lessons" && next != lesson.name)) return true;
  }
  return false;
}

/// How likely a file is to be the answer. The members come in the order of their weight.
struct Claim {
  bool is_own = false;
  bool is_edited = false;
  bool is_well_named = false;
  std::int64_t revision = 0;

  auto rank() const { return std::tuple(is_own, is_edited, is_well_named, revision); }
};

/// A file that was not read is given the benefit of the doubt.
Claim claim_of(const Upload& upload, const Lesson& lesson, const std::string& starter) {
  const Item& item = upload.item;
  const std::string& name = item.parts.back();
  return {.is_own = !is_in_course_folder(item, lesson),
          .is_edited = !item.bytes || without_returns(*item.bytes) != without_returns(starter),
          .is_well_named = name == lesson.source_name() || (!item.bytes && is_any_archive(name)),
          .revision = upload.revision};
}

/// The files that have the best claim to be the answer.
std::vector<Upload> favourites_among(const std::vector<Upload>& files, const Lesson& lesson,
                                     const std::string& starter) {
  std::vector<Upload> best;
  Claim best_claim;
  for (const Upload& file : files) {
    const Claim claim = claim_of(file, lesson, starter);
    if (claim.rank() < best_claim.rank()) continue;
    if (claim.rank() > best_claim.rank()) best.clear();
    best_claim = claim;
    best.push_back(file);
  }
  return best;
}

std::string list_of(const std::vector<Upload>& uploads) {
  std::vector<std::string> paths;
  for (const Upload& upload : uploads) {
    if (paths.size() < max_files_named) paths.push_back(upload.path());
  }
  if (uploads.size() > paths.size())
    paths.push_back(fmt::format("{} more", uploads.size() - paths.size()));
  return join(paths, ", ");
}

void take(const Upload& chosen, std::vector<Upload> files, const OwnHeaders& headers,
          const Lesson& lesson, Answer& answer) {
  answer.code = Code{*chosen.item.bytes, headers.files};
  answer.sha256 = answer.code->sha256();
  answer.file = chosen.path();
  answer.revision = chosen.revision;
  const std::vector<std::string>& parts = chosen.item.parts;
  if (parts.back() != lesson.source_name()) {
    answer.notes.push_back(
        fmt::format("Misnamed: {} was graded as {}.", answer.file, lesson.source_name()));
  }
  if (std::any_of(parts.begin(), parts.end(),
                  [](const std::string& part) { return archive_stem(part).has_value(); }))
    answer.notes.push_back(fmt::format("Nested in an archive: {}.", answer.file));
  std::erase_if(files, [&](const Upload& file) {
    const bool is_companion = headers.paths.contains(file.path()) || is_document(file.path());
    return is_in_course_folder(file.item, lesson) || (is_companion && file.path() != answer.file);
  });
  if (files.size() > 1) {
    const bool is_newest = std::count_if(files.begin(), files.end(), [&](const Upload& file) {
                             return file.revision >= chosen.revision;
                           }) == 1;
    answer.notes.push_back(fmt::format("Duplicated: of {} copies, {} was graded.", files.size(),
                                       is_newest ? "the newest" : answer.file));
  }
}

/// Whether the file that should have been graded may be this one, or inside it.
bool may_hide_answer(const Upload& refused, const std::vector<Upload>& best, const Lesson& lesson,
                     const std::string& starter) {
  if (best.empty() || refused.item.parts.empty() || refused.item.machine_at_fault) return true;
  const Claim claim = claim_of(refused, lesson, starter);
  const bool could_be_it = claim.is_well_named || refused.item.parts.back().ends_with(".cu");
  return could_be_it && claim.rank() > claim_of(best.front(), lesson, starter).rank();
}

/// With no file to grade, a zero is right only if nothing else holds the student's code.
void explain_absence(const Portfolio& portfolio, const Lesson& lesson, Answer& answer) {
  std::vector<Upload> quoting = portfolio.uploads;
  std::erase_if(quoting,
                [&](const Upload& upload) { return !upload.item.quotes.contains(lesson.name); });
  answer.status = quoting.empty() ? missing : needs_review;
  answer.notes.push_back(
      quoting.empty() ? fmt::format("Missing: there is no {}, and no other file has its functions.",
                                    lesson.source_name())
                      : fmt::format("Misplaced: there is no {}, but its functions are in {}.",
                                    lesson.source_name(), list_of(quoting)));
}

}  // namespace

Answer choose_answer(const Portfolio& portfolio, const Lesson& lesson, const std::string& starter) {
  Answer answer;
  if (portfolio.is_late) answer.notes.emplace_back("Marked late.");
  std::vector<Upload> files;
  for (const Upload& upload : portfolio.uploads) {
    answer.revision = std::max(answer.revision, upload.revision);
    if (upload.item.answers.contains(lesson.name)) files.push_back(upload);
  }
  const std::vector<Upload> best = favourites_among(files, lesson, starter);

  for (const Upload& upload : portfolio.uploads) {
    if (upload.item.refusal.empty()) continue;
    if (answer.notes.size() < max_files_named)
      answer.notes.push_back(
          one_line(fmt::format("Refused: {} {}.", upload.path(), upload.item.refusal)));
    if (answer.status != not_graded && may_hide_answer(upload, best, lesson, starter))
      answer.status = upload.item.machine_at_fault ? not_graded : needs_review;
  }
  if (!answer.status.empty()) return answer;

  const auto differs = [&](const Upload& file) {
    return without_returns(*file.item.bytes) != without_returns(*best.front().item.bytes);
  };
  if (best.empty()) {
    explain_absence(portfolio, lesson, answer);
  } else if (is_in_course_folder(best.front().item, lesson)) {
    answer.status = needs_review;
    answer.notes.push_back(
        fmt::format("Misplaced: all that fits is in the course's own folders: {}.", list_of(best)));
  } else if (std::any_of(best.begin(), best.end(), differs)) {
    answer.status = needs_review;
    answer.notes.push_back(
        fmt::format("Duplicated: these differ, and only one can be graded: {}.", list_of(best)));
  } else if (const OwnHeaders headers = own_headers_of(best.front(), portfolio, lesson);
             !headers.problem.empty()) {
    answer.status = needs_review;
    answer.notes.push_back(headers.problem);
  } else {
    take(best.front(), files, headers, lesson, answer);
  }
  return answer;
}

}  // namespace ladder::classroom
