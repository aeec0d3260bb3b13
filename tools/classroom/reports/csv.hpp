/// @file
/// CSV that can be written back byte for byte, so that a gradebook's other cells stay as they were.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ladder::classroom {

struct CsvRow {
  std::vector<std::string> cells{};  ///< As written, with any quotes.
  std::string ending{};

  /// A cell without its quotes and outer spaces. Empty past the end of the row.
  std::string value(std::size_t column) const;

  /// Headings match in any case, and with underscores or line breaks for spaces.
  std::optional<std::size_t> column_called(const std::string& heading) const;
};

struct CsvFile {
  std::string byte_order_mark{};
  char delimiter = ',';
  std::vector<CsvRow> rows{};
  bool has_open_quote = false;  ///< The text ended inside a quoted cell.

  std::string text() const;
};

CsvFile parse_csv(const std::string& text, char delimiter);

/// Reads `file` with the first of comma, semicolon and tab that `recognises` accepts.
/// @throws toolchain::SetupError, in which `if_unknown` follows the file's name if none is.
CsvFile load_csv(const std::filesystem::path& file,
                 const std::function<bool(const CsvFile&)>& recognises,
                 const std::string& if_unknown);

/// The first row of `file` that has `heading`.
std::optional<std::size_t> row_with_heading(const CsvFile& file, const std::string& heading);

/// The words of a heading, in one spelling.
std::string plain_heading(std::string heading);

/// With a decimal point or comma. "1,000" might have either meaning, so it is not a number.
std::optional<double> decimal_in(std::string text);

/// "101" for "101.0" or "0101", as spreadsheets save ids. Other text only goes into lower case.
std::string plain_id(const std::string& text);

/// As it is written in a file. It is never a formula to a spreadsheet.
std::string csv_cell(const std::string& value);

/// One line of such cells.
std::string csv_line(const std::vector<std::string>& values);

}  // namespace ladder::classroom
