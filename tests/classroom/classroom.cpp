#include "tests/classroom/classroom.hpp"

#include "tests/ladder/scripts.hpp"
#include "tools/classroom/isolation/sandbox.hpp"
#include "tools/classroom/reports/csv.hpp"

namespace ladder::classroom {

Classroom::Classroom() {
  write(".", {{"course.yaml", "seed: marmalade on tuesdays\nlimits: {step_seconds: 3}\n"}});
}

void Classroom::write(const std::string& subfolder, const Files& files) const {
  for (const auto& [path, text] : files) write_file(folder() / subfolder / path, text);
}

void Classroom::fake_program(const std::string& program, const std::string& commands) {
  write_script(folder() / "bin" / program, commands);
  environment["PATH"] = (folder() / "bin:/usr/bin:/bin").string();
}

std::vector<std::string> Classroom::grading(const std::string& submissions, const std::string& out,
                                            const std::vector<std::string>& more) {
  std::vector<std::string> arguments = {"grade",    submissions, "--lesson", "1",
                                        "--device", "cpu",       "--course", "course.yaml"};
  if (!out.empty()) arguments.insert(arguments.end(), {"--out", out});
  if (lacks_bubblewrap()) arguments.emplace_back("--already-sandboxed");
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

std::map<std::string, Row> Classroom::grades(const std::string& out) const {
  const std::vector<CsvRow> lines = parse_csv(read(out + "/grades.csv"), ',').rows;
  std::map<std::string, Row> rows;
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    Row row;
    for (std::size_t i = 0; i < line->cells.size(); ++i)
      row[lines.front().value(i)] = line->value(i);
    rows[row["id"]] = row;
  }
  return rows;
}

const Course& the_course() {
  static const Course course(LADDER_SOURCE_DIR, LADDER_SOURCE_DIR);
  return course;
}

const Lesson& first_lesson() { return the_course().lesson("1"); }

std::string starter_text() { return the_course().starter_text(first_lesson()); }

std::map<std::string, Answer> answers_in(const std::filesystem::path& download) {
  std::map<std::string, Answer> answers;
  for (const Portfolio& portfolio :
       sort_by_owner(read_download(download, first_lesson())).portfolios) {
    answers[portfolio.student.id] = choose_answer(portfolio, first_lesson(), starter_text());
  }
  return answers;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

bool lacks_bubblewrap() {
  return !refusal_of([] { Sandbox::with_bubblewrap({}); }).empty();
}

}  // namespace ladder::classroom
