/// @file
/// A table whose columns line up, in a terminal or in Markdown.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace ladder {

enum class Align { left, right };

struct Column {
  std::string heading;
  Align align = Align::left;
};

/// `text`, such that Markdown shows it as it is.
std::string escape_markdown(const std::string& text);

/// A column that is empty in every row is left out.
class Table {
 public:
  explicit Table(std::vector<Column> columns);

  /// Every column is set to the right.
  static Table of_figures(const std::vector<std::string>& headings);

  /// Missing cells are empty. A `note` is a sentence or two, shown beneath its row.
  void add_row(std::vector<std::string> cells, std::string note = "");

  bool empty() const { return rows_.empty(); }

  /// In a table wider than `max_columns`, the last column moves beneath each row.
  std::string text(int max_columns = std::numeric_limits<int>::max()) const;
  std::string markdown() const;  ///< Without the notes.

 private:
  struct Row {
    std::vector<std::string> cells;
    std::string note;
  };

  std::vector<int> column_widths() const;
  std::vector<std::string> headings() const;
  std::vector<std::string> padded(const std::vector<std::string>& cells,
                                  const std::vector<int>& widths) const;

  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

}  // namespace ladder
