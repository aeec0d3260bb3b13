/// @file
/// An instructor's folder, in which tests grade classes of lesson 01 with the real `ladder`.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"
#include "tools/classroom/intake/arrivals.hpp"
#include "tools/classroom/standing.hpp"
#include "tools/classroom/store/store.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder::classroom {

using Row = std::map<std::string, std::string>;  ///< Its cells, by heading.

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

  /// The same for another assignment.
  static std::vector<std::string> grading(const std::vector<std::string>& lessons,
                                          const std::string& submissions, const std::string& out,
                                          const std::vector<std::string>& more);

  /// What `ladder` prints. It must succeed.
  std::string output_of(const std::vector<std::string>& arguments) const;

  std::vector<Row> rows_of(const std::string& file) const;

  /// The rows of `out`/grades.csv, by id.
  std::map<std::string, Row> grades(const std::string& out) const;

  /// What is stored of lesson 01 for the student with that key.
  Result result_in(const std::string& out, const std::string& key) const;

  std::string read(const std::string& file) const { return read_file(folder() / file); }
};

const Course& the_course();
const Lesson& first_lesson();
std::string starter_text();

/// What those steps of lesson 01 are worth on the CPU device.
double points_of(const std::vector<int>& step_numbers, double correctness_weight = 1);

/// What is taken in for one student and lesson 01.
struct Taken : Answer {
  Student student{};
  std::optional<std::string> text{};
  std::vector<Writing> writings{};
};

/// By id.
std::map<std::string, Taken> answers_in(const std::filesystem::path& download);
std::map<std::string, Taken> answers_among(const Files& files);

/// Someone with `points` of 8 in one lesson.
Standing scored(const Student& student, std::optional<double> points);

/// The assignment that those are in.
Assignment small_assignment();

/// What `work` throws, or nothing.
std::string refusal_of(const std::function<void()>& work);

#define CHECK_REFUSED(call, words) CHECK_SAYS(refusal_of([&] { call; }), words)

/// For `doctest::skip`.
bool lacks_bubblewrap();

}  // namespace ladder::classroom
