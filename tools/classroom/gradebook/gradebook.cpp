#include "tools/classroom/gradebook/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/classroom/names.hpp"
#include "tools/classroom/result.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

using toolchain::SetupError;

constexpr const char* digits = "0123456789";

/// "123" for "Participant 123", in any language.
std::string participant_id(const std::string& identifier) {
  const std::size_t start = identifier.find_first_of(digits);
  const bool fits = start != 0 && start != std::string::npos &&
                    identifier.find_first_not_of(digits, start) == std::string::npos;
  return fits ? identifier.substr(start) : "";
}

/// "Tiled GEMM" for Canvas's "Tiled GEMM (4711)", and nothing for a column that is no assignment.
std::string assignment_title(const std::string& heading) {
  const std::size_t open = heading.rfind('(');
  const bool has_id = open != std::string::npos && heading.ends_with(')') &&
                      heading.find_first_not_of(digits, open + 1) == heading.size() - 1;
  return has_id ? trim(heading.substr(0, open)) : "";
}

/// Moodle's status is like "Submitted for grading - 2 days late - Graded". In any language, the
/// delay is the second part, and has a number in it. So has an extension, but that has a year.
std::string lateness_in(std::string status) {
  const std::string typeset_dash = "\u2013";
  for (std::size_t at = 0; (at = status.find(typeset_dash, at)) != std::string::npos;)
    status.replace(at, typeset_dash.size(), "-");
  const std::size_t start = status.find(" - ");
  if (start == std::string::npos) return "";
  const std::string part = status.substr(start + 3, status.find(" - ", start + 3) - start - 3);
  std::size_t longest_number = 0;
  for (std::size_t i = 0; i < part.size(); ++i)
    longest_number =
        std::max(longest_number, std::min(part.find_first_not_of(digits, i), part.size()) - i);
  const bool is_delay = longest_number > 0 && longest_number < 4;
  return is_delay && part.find("overdue") == std::string::npos ? one_line(trim(part)) : "";
}

}  // namespace

std::string group_key(const std::string& name) {
  // Moodle spells "&" as "&amp;", and then drops the "&".
  std::string plain = name;
  for (std::size_t at = 0; (at = plain.find("amp;", at)) != std::string::npos;) plain.erase(at, 4);
  const std::string letters = plain_letters_of(plain);
  return letters.find_first_not_of(digits) == std::string::npos ? letters_of(plain) : letters;
}

Gradebook::Gradebook(const std::filesystem::path& file, const std::string& column,
                     const std::string& comments_column,
                     const std::vector<std::string>& download_names)
    : file_name_(file),
      csv_(load_csv(
          file, [this](const CsvFile& csv) { return recognise(csv); },
          "is neither a Canvas gradebook, with Student and ID, nor a Moodle grading worksheet; "
          "export it again as CSV")) {
  columns_[Field::grade] = choose_column(column.empty() && system_ == "moodle" ? "Grade" : column);
  if (system_ == "moodle") {
    find_moodle_columns(comments_column, download_names);
  } else if (!comments_column.empty()) {
    throw SetupError("Canvas imports no comments from a gradebook; leave out --comments-column");
  }
  for (std::size_t row = header_ + 1; row < csv_.rows.size(); ++row) {
    if (!id_in(csv_.rows[row]).empty()) students_.push_back(student_in(row));
  }
}

bool Gradebook::recognise(const CsvFile& csv) {
  std::optional<std::size_t> last_filled_row;
  for (std::size_t index = 0; index < csv.rows.size(); ++index) {
    const CsvRow& row = csv.rows[index];
    std::size_t first = 0;
    while (first < row.cells.size() && row.value(first).empty()) ++first;
    if (first + 2 >= row.cells.size() || row.value(first + 1).empty()) continue;

    const auto found = [&](const char* system, std::size_t header, std::size_t id_column) {
      system_ = system;
      header_ = header;
      id_column_ = id_column;
      return true;
    };
    name_columns_.clear();
    for (const char* heading : {"Student", "LastName", "FirstName", "Full name"}) {
      if (const auto column = row.column_called(heading)) name_columns_.push_back(*column);
    }
    if (const std::optional<std::size_t> id = row.column_called("Identifier")) {
      if (name_columns_.empty()) name_columns_ = {*id};  // Under blind marking there are no names.
      return found("moodle", index, *id);
    }
    if (row.column_called("ID") && !name_columns_.empty() && !row.column_called("Full name"))
      return found("canvas", index, *row.column_called("ID"));
    // In another language, Moodle's worksheet is known by its first student.
    if (last_filled_row && !participant_id(row.value(first)).empty()) {
      name_columns_ = {first + 1};
      return found("moodle", *last_filled_row, first);
    }
    last_filled_row = index;
  }
  return false;
}

std::size_t Gradebook::choose_column(const std::string& name) const {
  const std::string wanted = plain_heading(name);
  const auto id_of = [](const std::string& heading) {
    return assignment_title(heading).empty() ? "" : heading.substr(heading.rfind('('));
  };
  std::vector<std::size_t> matches;
  std::vector<std::string> choices;
  for (std::size_t column = 0; column < header().cells.size(); ++column) {
    if (column == name_columns_.front() || column == id_column_) continue;
    const std::string heading = header().value(column);
    const std::string title = assignment_title(heading);
    if (system_ == "moodle" || !title.empty()) choices.push_back('"' + one_line(heading) + '"');
    const bool is_named = wanted == plain_heading(heading) || wanted == plain_heading(title) ||
                          (!title.empty() && id_of(name) == id_of(heading));
    if (wanted.empty() ? !title.empty() : is_named) matches.push_back(column);
  }
  if (choices.empty())
    throw SetupError(fmt::format("{} has no assignment; create one, and export the gradebook again",
                                 file_name_));
  if (matches.size() != 1)
    throw SetupError(fmt::format("say with --column which column of {} to fill in: {}", file_name_,
                                 join(choices, ", ")));
  return matches.front();
}

/// Before the grade come the status, and then any group and any marker.
std::optional<std::size_t> Gradebook::column_with_groups(
    const std::vector<std::string>& names) const {
  std::set<std::string> keys;
  for (const std::string& name : names) keys.insert(group_key(name));
  for (const CsvRow& row : csv_.rows) keys.erase(group_key(name_in(row)));
  keys.erase("");
  const std::size_t grade = columns_.at(Field::grade);
  for (std::size_t column = std::max(id_column_ + 4, grade) - 2; column < grade; ++column) {
    for (const CsvRow& row : csv_.rows) {
      if (keys.contains(group_key(row.value(column)))) return column;
    }
  }
  return header().column_called("Group");
}

void Gradebook::find_moodle_columns(const std::string& comments_column,
                                    const std::vector<std::string>& download_names) {
  if (const auto column =
          header().column_called(comments_column.empty() ? "Feedback comments" : comments_column)) {
    columns_[Field::comment] = *column;
  } else if (!comments_column.empty()) {
    throw SetupError(
        fmt::format("{} has no column \"{}\"; turn on feedback comments, and export it again",
                    file_name_, comments_column));
  }
  const std::size_t grade = columns_.at(Field::grade);
  group_column_ = header().column_called("Identifier") ? header().column_called("Group")
                                                       : column_with_groups(download_names);
  status_column_ = header().column_called("Status").value_or(group_column_.value_or(grade) - 1);
}

Enrolled Gradebook::student_in(std::size_t row) const {
  const CsvRow& cells = csv_.rows[row];
  const std::string maximum = maximum_for(cells);
  Enrolled student{
      .row = row, .id = id_in(cells), .name = name_in(cells), .maximum = decimal_in(maximum)};
  if ((system_ == "moodle" || !maximum.empty()) && student.maximum.value_or(-1) < 0) {
    throw SetupError(
        fmt::format("the maximum grade in {} is \"{}\"; it must be a plain number of points",
                    file_name_, one_line(maximum)));
  }
  student.aliases = {plain_id(student.name)};
  for (std::size_t column = 0; column < header().cells.size(); ++column) {
    const bool identifies = system_ == "moodle"
                                ? column < columns_.at(Field::grade) && column != group_column_
                                : plain_heading(header().value(column)).ends_with("id");
    if (identifies) student.aliases.insert(plain_id(cells.value(column)));
  }
  if (group_column_) student.group = cells.value(*group_column_);
  if (system_ == "moodle") student.lateness = lateness_in(cells.value(status_column_));
  return student;
}

std::string Gradebook::id_in(const CsvRow& row) const {
  const std::string cell = row.value(id_column_);
  if (system_ == "moodle") return participant_id(cell);
  std::string id = plain_id(cell);
  if (id.find_first_not_of(digits) == std::string::npos) return id;
  if (id.find_first_of(digits) != 0) return "";
  throw SetupError(fmt::format(
      "{} has the ID \"{}\", which a spreadsheet has rounded or grouped; export it again",
      file_name_, one_line(cell)));
}

std::string Gradebook::name_in(const CsvRow& row) const {
  std::vector<std::string> parts;
  for (const std::size_t column : name_columns_) {
    if (!row.value(column).empty()) parts.push_back(row.value(column));
  }
  return join(parts, ", ");
}

std::string Gradebook::maximum_for(const CsvRow& row) const {
  const std::size_t grade = columns_.at(Field::grade);
  if (system_ == "moodle")
    return row.value(header().column_called("Maximum Grade").value_or(grade + 1));
  // The row of points possible comes before the students, and its label is translated.
  for (std::size_t index = header_ + 1; index < csv_.rows.size() && id_in(csv_.rows[index]).empty();
       ++index) {
    std::string cell = csv_.rows[index].value(grade);
    if (!name_in(csv_.rows[index]).empty() || decimal_in(cell)) return cell;
  }
  return "";
}

bool Gradebook::has_groups() const {
  return std::any_of(students_.begin(), students_.end(),
                     [](const Enrolled& student) { return !student.group.empty(); });
}

void Gradebook::read_groups(const std::filesystem::path& file) {
  if (system_ != "canvas")
    throw SetupError("a Moodle worksheet has its own groups; leave out --groups");
  const auto header_in = [](const CsvFile& csv) {
    const std::optional<std::size_t> row = row_with_heading(csv, "canvas_user_id");
    return row && csv.rows[*row].column_called("group_name") ? row : std::nullopt;
  };
  const CsvFile csv = load_csv(
      file, [&](const CsvFile& candidate) { return header_in(candidate).has_value(); },
      "lacks the columns canvas_user_id and group_name; download the group set's roster as CSV");
  const CsvRow& headings = csv.rows[*header_in(csv)];
  std::map<std::string, std::string> groups;
  for (const CsvRow& row : csv.rows) {
    groups[plain_id(row.value(*headings.column_called("canvas_user_id")))] =
        row.value(*headings.column_called("group_name"));
  }
  for (Enrolled& student : students_) student.group = groups[student.id];
}

std::string Gradebook::word_for_participant(const Enrolled& student) const {
  const std::string identifier = csv_.rows[student.row].value(id_column_);
  return identifier.substr(0, identifier.find_first_of(digits));
}

std::string Gradebook::heading(Field field) const {
  return columns_.contains(field) ? header().value(columns_.at(field)) : "";
}

std::string Gradebook::column_id(Field field) const {
  if (system_ == "moodle") return field == Field::grade ? "grade" : "comment";
  const std::string text = heading(field);
  return assignment_title(text).empty() ? text : text.substr(text.rfind('('));
}

std::string Gradebook::value(const Enrolled& student, Field field) const {
  return csv_.rows[student.row].value(columns_.at(field));
}

void Gradebook::set(const Enrolled& student, Field field, const std::string& value) {
  std::vector<std::string>& cells = csv_.rows[student.row].cells;
  const std::size_t column = columns_.at(field);
  cells.resize(std::max(cells.size(), column + 1));
  const bool is_plain_number = decimal_in(value) && value.find(csv_.delimiter) == std::string::npos;
  cells[column] = is_plain_number ? value : csv_cell(value);
}

std::string Gradebook::number_text(const Enrolled& student, double points) const {
  std::string text = format_score(points);
  if (maximum_for(csv_.rows[student.row]).find(',') != std::string::npos)
    std::replace(text.begin(), text.end(), '.', ',');
  return text;
}

}  // namespace ladder::classroom
