#include "tools/classroom/reports/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "common/report/text.hpp"
#include "tools/ladder/course/course.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// A no-break space is a space here.
std::string trim_cell(std::string cell) {
  const std::string no_break_space = "\u00A0";
  for (std::size_t at = 0; (at = cell.find(no_break_space, at)) != std::string::npos;)
    cell.replace(at, no_break_space.size(), " ");
  return trim(cell);
}

}  // namespace

// Some spreadsheets split lines at semicolons, so a formula could also start after one.
std::string csv_cell(const std::string& value) {
  if (decimal_in(value) && value.find_first_of(",+") == std::string::npos) return value;
  std::string cell;
  bool at_start = true;
  for (const char letter : value) {
    if (at_start && std::string_view("=+-@\t\r").find(letter) != std::string_view::npos)
      cell += '\'';
    at_start = letter == ';' || (at_start && letter == ' ');
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string CsvRow::value(std::size_t column) const {
  std::string cell = column < cells.size() ? trim_cell(cells[column]) : "";
  if (cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"')) return cell;
  std::string unquoted;
  for (std::size_t i = 1; i + 1 < cell.size(); i += cell[i] == '"' ? 2 : 1) unquoted += cell[i];
  return trim(unquoted);
}

std::optional<std::size_t> CsvRow::column_called(const std::string& heading) const {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (plain_heading(value(column)) == plain_heading(heading)) return column;
  }
  return std::nullopt;
}

std::string CsvFile::text() const {
  std::string text = byte_order_mark;
  for (const CsvRow& row : rows) text += join(row.cells, {delimiter}) + row.ending;
  return text;
}

CsvFile parse_csv(const std::string& text, char delimiter) {
  CsvFile file{.byte_order_mark = std::string(text.starts_with(utf8_mark) ? utf8_mark : ""),
               .delimiter = delimiter};
  bool cell_is_quoted = false;
  for (std::size_t i = file.byte_order_mark.size(); i < text.size(); ++i) {
    if (file.rows.empty() || !file.rows.back().ending.empty()) file.rows.push_back({{""}});
    CsvRow& row = file.rows.back();
    const char letter = text[i];
    if (row.cells.back().find_first_not_of(' ') == std::string::npos)
      cell_is_quoted = letter == '"';
    if (letter == '"' && cell_is_quoted) file.has_open_quote = !file.has_open_quote;

    if (!file.has_open_quote && letter == delimiter) {
      row.cells.emplace_back();
    } else if (!file.has_open_quote && (letter == '\n' || letter == '\r')) {
      row.ending = text.compare(i, 2, "\r\n") == 0 ? text.substr(i++, 2) : std::string(1, letter);
    } else {
      row.cells.back() += letter;
    }
  }
  return file;
}

CsvFile load_csv(const std::filesystem::path& file,
                 const std::function<bool(const CsvFile&)>& recognises,
                 const std::string& if_unknown) {
  const std::string text = read_file(existing_file(file));
  if (text.find('\0') != std::string::npos)
    throw toolchain::SetupError(file.string() + " is not UTF-8 text; save it as CSV UTF-8");
  for (const char delimiter : {',', ';', '\t'}) {
    CsvFile csv = parse_csv(text, delimiter);
    if (!recognises(csv)) continue;
    if (!csv.has_open_quote) return csv;
    throw toolchain::SetupError(fmt::format("row {} of {} has a quote that is never closed",
                                            csv.rows.size(), file.string()));
  }
  throw toolchain::SetupError(file.string() + ' ' + if_unknown);
}

std::optional<std::size_t> row_with_heading(const CsvFile& file, const std::string& heading) {
  for (std::size_t row = 0; row < file.rows.size(); ++row) {
    if (file.rows[row].column_called(heading)) return row;
  }
  return std::nullopt;
}

std::string plain_heading(std::string heading) {
  std::replace_if(
      heading.begin(), heading.end(), [](char letter) { return letter == '_' || letter == '\n'; },
      ' ');
  return lower_case(heading);
}

std::optional<double> decimal_in(std::string text) {
  const std::size_t mark = text.find_first_of(".,");
  if (mark != std::string::npos && text.size() - mark == 4) return std::nullopt;
  if (text.starts_with('+')) text.erase(0, 1);
  std::replace(text.begin(), text.end(), ',', '.');
  double number = 0;
  const std::from_chars_result parsed =
      std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole_text = parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
  return is_whole_text && -1e9 < number && number < 1e9 ? std::optional(number) : std::nullopt;
}

std::string plain_id(const std::string& text) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string rest = text.substr(end);
  const bool is_whole =
      rest.empty() || rest == ".0" || rest == ",0" || rest == ".00" || rest == ",00";
  if (end == 0 || !is_whole) return lower_case(text);
  const std::size_t start = std::min(text.find_first_not_of('0'), end - 1);
  return text.substr(start, end - start);
}

std::string csv_line(const std::vector<std::string>& values) {
  std::vector<std::string> cells;
  for (const std::string& value : values) cells.push_back(csv_cell(value));
  return join(cells, ",") + '\n';
}

}  // namespace ladder::classroom
