/// @file
/// The files of a student's own that an answer includes.
#pragma once

#include <set>
#include <string>

#include "tools/classroom/code.hpp"
#include "tools/classroom/intake/owners.hpp"

namespace ladder::classroom {

struct OwnHeaders {
  Files files{};                  ///< As in `Code::headers`.
  std::set<std::string> paths{};  ///< Of the same files, in the submission.
  std::string problem{};          ///< A sentence, if one of them cannot be had.
};

/// Follows each `#include "..."` as a compiler would: beside the file first, and then in the
/// course. Last comes any upload of that name, since Canvas and Moodle flatten folders.
OwnHeaders own_headers_of(const Upload& answer, const Portfolio& portfolio, const Lesson& lesson);

}  // namespace ladder::classroom
