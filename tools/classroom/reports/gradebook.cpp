#include "tools/classroom/reports/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "common/report/text.hpp"
#include "tools/ladder/course/course.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

using toolchain::SetupError;

constexpr const char* digits = "0123456789";

/// The words of a heading, in one spelling.
std::string plain(std::string heading) {
  std::replace_if(
      heading.begin(), heading.end(), [](char letter) { return letter == '_' || letter == '\n'; },
      ' ');
  return lower_case(heading);
}

std::optional<std::size_t> column_called(const CsvRow& header, const std::string& name) {
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (plain(header.value(column)) == plain(name)) return column;
  }
  return std::nullopt;
}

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

/// With a decimal point or comma. "1,000" might have either meaning, so it is not a number.
std::optional<double> decimal_in(std::string text) {
  const std::size_t mark = text.find_first_of(".,");
  if (mark != std::string::npos && text.size() - mark == 4) return std::nullopt;
  std::replace(text.begin(), text.end(), ',', '.');
  double number = 0;
  const std::from_chars_result parsed =
      std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  const bool is_whole_text = parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
  return is_whole_text && number >= 0 && number < 1e9 ? std::optional(number) : std::nullopt;
}

}  // namespace

Gradebook::Gradebook(const std::filesystem::path& file, const std::string& column)
    : file_name_(file) {
  const std::string text = read_file(existing_file(file));
  if (text.find('\0') != std::string::npos)
    throw SetupError(
        fmt::format("{} is not UTF-8 text; export it again, or save it as CSV UTF-8", file_name_));
  if (!recognise(text, ',') && !recognise(text, ';') && !recognise(text, '\t')) {
    throw SetupError(
        fmt::format("{} is neither a Canvas gradebook, with Student and ID, nor a Moodle grading "
                    "worksheet; export it again as CSV",
                    file_name_));
  }
  if (csv_.has_open_quote)
    throw SetupError(fmt::format("row {} of {} has a quote that is never closed; export it again",
                                 csv_.rows.size(), file_name_));
  choose_column(column);
  index_students();
}

bool Gradebook::recognise(const std::string& text, char delimiter) {
  csv_ = parse_csv(text, delimiter);
  std::optional<std::size_t> last_filled_row;
  for (std::size_t index = 0; index < csv_.rows.size(); ++index) {
    const CsvRow& row = csv_.rows[index];
    std::size_t first = 0;
    while (first < row.cells.size() && row.value(first).empty()) ++first;
    if (first + 2 >= row.cells.size() || row.value(first + 1).empty()) continue;

    const std::optional<std::size_t> student = column_called(row, "Student");
    const std::optional<std::size_t> id = column_called(row, "ID");
    const bool is_canvas = student && id;
    // Moodle's headings are translated, so its worksheet is known by its first student.
    if (is_canvas || (last_filled_row && !participant_id(row.value(first)).empty())) {
      system_ = is_canvas ? "canvas" : "moodle";
      header_ = is_canvas ? index : *last_filled_row;
      first_column_ = is_canvas ? *student : first;
      id_column_ = is_canvas ? *id : first;
      return true;
    }
    last_filled_row = index;
  }
  return false;
}

void Gradebook::choose_column(const std::string& name) {
  const CsvRow& header = csv_.rows[header_];
  const bool is_canvas = system_ == "canvas";
  const std::string wanted = plain(name.empty() && !is_canvas ? "Grade" : name);
  std::vector<std::size_t> matches;
  std::vector<std::string> choices;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (column == name_column() || column == id_column_) continue;
    const std::string heading = header.value(column);
    const std::string title = assignment_title(heading);
    if (!is_canvas || !title.empty()) choices.push_back('"' + one_line(heading) + '"');
    if (wanted.empty() ? !title.empty() : wanted == plain(heading) || wanted == plain(title))
      matches.push_back(column);
  }
  if (choices.empty())
    throw SetupError(fmt::format("{} has no assignment; create one, and export the gradebook again",
                                 file_name_));
  if (matches.size() != 1)
    throw SetupError(fmt::format("say with --column which column of {} to fill in: {}", file_name_,
                                 join(choices, ", ")));
  grade_column_ = matches.front();
}

void Gradebook::index_students() {
  const CsvRow& header = csv_.rows[header_];
  for (std::size_t index = header_ + 1; index < csv_.rows.size(); ++index) {
    const CsvRow& row = csv_.rows[index];
    if (id_in(row).empty()) continue;
    const std::string maximum = maximum_for(row);
    if ((system_ == "moodle" || !maximum.empty()) && !decimal_in(maximum)) {
      throw SetupError(
          fmt::format("the maximum grade in {} is \"{}\"; it must be a plain number of points",
                      file_name_, maximum));
    }
    rows_by_id_.emplace(id_in(row), index);
    std::set<std::string> aliases;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
      const std::string heading = plain(header.value(column));
      const bool identifies = system_ == "moodle"
                                  ? column < grade_column_
                                  : column == first_column_ || heading.ends_with("id");
      if (identifies) aliases.insert(lower_case(row.value(column)));
    }
    for (const std::string& alias : aliases) rows_by_alias_.emplace(alias, index);
  }
}

std::string Gradebook::id_in(const CsvRow& row) const {
  const std::string cell = row.value(id_column_);
  if (system_ == "moodle") return participant_id(cell);
  return cell.find_first_not_of(digits) == std::string::npos ? cell : "";
}

std::string Gradebook::maximum_for(const CsvRow& row) const {
  if (system_ == "moodle")
    return row.value(
        column_called(csv_.rows[header_], "Maximum Grade").value_or(grade_column_ + 1));
  // The row of points possible comes before the students, and its label is translated.
  for (std::size_t index = header_ + 1; index < csv_.rows.size() && id_in(csv_.rows[index]).empty();
       ++index) {
    std::string cell = csv_.rows[index].value(grade_column_);
    if (!csv_.rows[index].value(first_column_).empty() || decimal_in(cell)) return cell;
  }
  return "";
}

/// One system's ids mean nothing in another, where only an alias that is unique will do.
std::optional<std::size_t> Gradebook::row_of(const Student& student) const {
  if (student.system == system_) {
    return rows_by_id_.count(student.id) == 1 ? std::optional(rows_by_id_.find(student.id)->second)
                                              : std::nullopt;
  }
  if (student.system == "canvas" || student.system == "moodle") return std::nullopt;
  std::set<std::size_t> rows;
  for (const std::string& alias : {student.id, student.key}) {
    const auto [first, last] = rows_by_alias_.equal_range(lower_case(alias));
    for (auto match = first; match != last; ++match) rows.insert(match->second);
  }
  return rows.size() == 1 ? std::optional(*rows.begin()) : std::nullopt;
}

void Gradebook::require_some_of(const std::vector<Student>& students) const {
  if (std::any_of(students.begin(), students.end(),
                  [this](const Student& student) { return row_of(student).has_value(); }))
    return;
  throw SetupError(fmt::format(
      "{} has none of these students' ids; export it from the same course and assignment",
      file_name_));
}

std::string Gradebook::cell_for(const Result& result, const CsvRow& row) const {
  const std::string maximum = maximum_for(row);
  const double scale = decimal_in(maximum).value_or(0) > 0 && result.max_score > 0
                           ? *decimal_in(maximum) / result.max_score
                           : 1;
  std::string cell = format_score(*result.score * scale);
  if (maximum.find(',') != std::string::npos) std::replace(cell.begin(), cell.end(), '.', ',');
  return cell.find(csv_.delimiter) == std::string::npos ? cell : '"' + cell + '"';
}

std::vector<std::string> Gradebook::fill_in(const std::vector<Result>& results) {
  std::map<std::optional<std::size_t>, int> claims;
  for (const Result& result : results) ++claims[row_of(result.student)];

  std::vector<std::string> notices;
  if (system_ == "canvas" && maximum_for({}).empty())
    notices.emplace_back("The gradebook gives no points possible, so scores were not scaled.");
  for (const Result& result : results) {
    const std::optional<std::size_t> index = row_of(result.student);
    const std::string who = fmt::format("{} ({})", result.student.name, result.student.id);
    if (!index || claims[index] > 1) {
      notices.push_back(
          fmt::format("{} has no row of their own in the gradebook, and was not entered.", who));
      continue;
    }
    CsvRow& row = csv_.rows[*index];
    const std::string earlier = row.value(grade_column_);
    if (!result.score || lower_case(earlier) == "ex") continue;
    row.cells.resize(std::max(row.cells.size(), grade_column_ + 1));
    row.cells[grade_column_] = cell_for(result, row);
    if (!earlier.empty() && decimal_in(earlier) != decimal_in(row.value(grade_column_))) {
      notices.push_back(fmt::format("{} had {} in the gradebook, and now has {}.", who,
                                    one_line(earlier), row.value(grade_column_)));
    }
  }
  return notices;
}

void Gradebook::complete(std::vector<Result>& results, const Terms& terms) const {
  std::set<std::size_t> present;
  for (Result& result : results) {
    const std::optional<std::size_t> index = row_of(result.student);
    if (!index) continue;
    present.insert(*index);
    // Canvas runs the words of a name together in its downloads. That still reads better than
    // accents which a spreadsheet has saved in another encoding than UTF-8.
    const std::string name = csv_.rows[*index].value(name_column());
    if (result.student.system == "canvas" && one_line(name) == name) result.student.name = name;
  }
  for (const auto& [id, index] : rows_by_id_) {
    if (present.contains(index)) continue;
    results.push_back(
        {.student =
             make_student(csv_.rows[index].value(name_column()), id, system_, "absent-" + id),
         .status = missing,
         .max_score = terms.max_score,
         .reasons = {"Missing: nothing was handed in. The gradebook's cell was left alone."}});
  }
}

}  // namespace ladder::classroom
