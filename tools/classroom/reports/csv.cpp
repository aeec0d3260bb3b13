#include "tools/classroom/reports/csv.hpp"

#include <string_view>

#include "common/report/text.hpp"

namespace ladder::classroom {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Some spreadsheets split lines at semicolons, so a formula could also start after one.
std::string csv_cell(const std::string& value) {
  std::string cell;
  bool at_start = true;
  for (const char letter : value) {
    if (at_start && std::string_view("=+-@\t\r").find(letter) != std::string_view::npos)
      cell += '\'';
    at_start = letter == ';' || (at_start && letter == ' ');
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string CsvRow::value(std::size_t column) const {
  std::string cell = column < cells.size() ? trim(cells[column]) : "";
  if (cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"')) return cell;
  std::string unquoted;
  for (std::size_t i = 1; i + 1 < cell.size(); i += cell[i] == '"' ? 2 : 1) unquoted += cell[i];
  return trim(unquoted);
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

std::string csv_line(const std::vector<std::string>& values) {
  std::vector<std::string> cells;
  for (const std::string& value : values) cells.push_back(csv_cell(value));
  return join(cells, ",") + '\n';
}

}  // namespace ladder::classroom
