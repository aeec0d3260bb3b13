/// @file
/// An instructor's folder, in which tests grade classes of lesson 01 with the real `ladder`.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"
#include "tools/classroom/intake/answer.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder::classroom {

using Files = std::map<std::string, std::string>;  ///< Their texts, by path.
using Row = std::map<std::string, std::string>;    ///< Its cells, by heading.

class Classroom : public Workspace {
 public:
  /// Its course.yaml has a seed, and gives a step 3 s.
  Classroom();

  void write(const std::string& subfolder, const Files& files) const;

  /// From now on, `ladder` finds these shell `commands` on its PATH as `program`.
  void fake_program(const std::string& program, const std::string& commands);

  /// The arguments that grade `submissions` into `out`, in bubblewrap if that runs here.
  static std::vector<std::string> grading(const std::string& submissions, const std::string& out,
                                          const std::vector<std::string>& more = {});

  /// The rows of `out`/grades.csv, by id.
  std::map<std::string, Row> grades(const std::string& out) const;

  std::string read(const std::string& file) const { return read_file(folder() / file); }
};

const Course& the_course();
const Lesson& first_lesson();
std::string starter_text();

/// What would be graded for each student of a download, by id.
std::map<std::string, Answer> answers_in(const std::filesystem::path& download);

/// What `work` throws, or nothing.
std::string refusal_of(const std::function<void()>& work);

#define CHECK_REFUSED(call, words) CHECK_SAYS(refusal_of([&] { call; }), words)

/// For `doctest::skip`.
bool lacks_bubblewrap();

}  // namespace ladder::classroom
