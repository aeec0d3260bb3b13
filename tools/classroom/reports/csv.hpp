/// @file
/// CSV that can be written back byte for byte, so that a gradebook's other cells stay as they were.
#pragma once

#include <string>
#include <vector>

namespace ladder::classroom {

struct CsvRow {
  std::vector<std::string> cells{};  ///< As written, with any quotes.
  std::string ending{};

  /// A cell without its quotes and outer spaces. Empty past the end of the row.
  std::string value(std::size_t column) const;
};

struct CsvFile {
  std::string byte_order_mark{};
  char delimiter = ',';
  std::vector<CsvRow> rows{};
  bool has_open_quote = false;  ///< The text ended inside a quoted cell.

  std::string text() const;
};

CsvFile parse_csv(const std::string& text, char delimiter);

/// One line, in which no cell is a formula to a spreadsheet.
std::string csv_line(const std::vector<std::string>& values);

}  // namespace ladder::classroom
