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
  return grading({"1"}, submissions, out, more);
}

std::vector<std::string> Classroom::grading(const std::vector<std::string>& lessons,
                                            const std::string& submissions, const std::string& out,
                                            const std::vector<std::string>& more) {
  std::vector<std::string> arguments = {"grade",    "--device",    "cpu",
                                        "--course", "course.yaml", "--lesson"};
  arguments.insert(arguments.end(), lessons.begin(), lessons.end());
  if (!submissions.empty()) arguments.insert(arguments.begin() + 1, submissions);
  if (!out.empty()) arguments.insert(arguments.end(), {"--out", out});
  if (lacks_bubblewrap()) arguments.emplace_back("--already-sandboxed");
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

std::string Classroom::output_of(const std::vector<std::string>& arguments) const {
  const ProcessResult run = ladder(arguments);
  REQUIRE_MESSAGE(run.succeeded(), run.output);
  return run.output;
}

std::vector<Row> Classroom::rows_of(const std::string& file) const {
  const std::vector<CsvRow> lines = parse_csv(read(file), ',').rows;
  std::vector<Row> rows;
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < line->cells.size(); ++i)
      row[lines.front().value(i)] = line->value(i);
  }
  return rows;
}

std::map<std::string, Row> Classroom::grades(const std::string& out) const {
  std::map<std::string, Row> rows;
  for (const Row& row : rows_of(out + "/grades.csv")) rows.emplace(row.at("id"), row);
  return rows;
}

Result Classroom::result_in(const std::string& out, const std::string& key) const {
  return GradedFolder(folder() / out)
      .record_of({.key = key})
      .value()
      .results.at(first_lesson().name);
}

const Course& the_course() {
  static const Course course(LADDER_SOURCE_DIR, LADDER_SOURCE_DIR);
  return course;
}

const Lesson& first_lesson() { return the_course().lesson("1"); }

std::string starter_text() { return the_course().starter_text(first_lesson()); }

double points_of(const std::vector<int>& step_numbers, double correctness_weight) {
  double points = 0;
  for (const int number : step_numbers) {
    const Step& step = first_lesson().steps.at(number - 1);
    points += correctness_weight * step.points + step.technique_points;
  }
  return points;
}

std::map<std::string, Taken> answers_in(const std::filesystem::path& download) {
  std::map<std::string, Taken> answers;
  for (const Arrival& arrival :
       take_in(download, Holds::a_class, the_course(), {first_lesson()}).arrivals) {
    Taken& taken = answers[arrival.student.id];
    taken = {arrival.answers.at(first_lesson().name), arrival.student};
    if (taken.code) taken.text = taken.code->source;
    for (const Document& document : arrival.documents) taken.writings.push_back(document.writing);
  }
  return answers;
}

std::map<std::string, Taken> answers_among(const Files& files) {
  const ScratchFolder download;
  for (const auto& [path, text] : files) write_file(download.path() / path, text);
  return answers_in(download.path());
}

Standing scored(const Student& student, std::optional<double> points) {
  const Score score{.status = points ? "failed" : not_graded, .points = points, .max_points = 8};
  return {
      .student = student, .submitter = student, .results = {{.lesson = "01_add", .score = score}}};
}

Assignment small_assignment() { return {.lessons = {{.lesson = "01_add", .max_score = 8}}}; }

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

bool lacks_bubblewrap() {
  static const bool lacks = !refusal_of([] { Sandbox::with_bubblewrap({}); }).empty();
  return lacks;
}

}  // namespace ladder::classroom
