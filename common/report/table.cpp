#include "common/report/table.hpp"

#include <algorithm>
#include <utility>

#include "common/report/text.hpp"

namespace ladder {
namespace {

constexpr int note_indent = 4;
constexpr int note_columns = 96;

std::string text_line(const std::vector<std::string>& cells) {
  const std::string line = join(cells, "  ");
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string markdown_line(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = escape_markdown(cell);
  return "| " + join(cells, " | ") + " |\n";
}

}  // namespace

std::string escape_markdown(const std::string& text) {
  const std::string special = "\\|<>*`[]&";
  std::string escaped;
  for (const char character : printable(text)) {
    if (special.find(character) != std::string::npos) escaped += '\\';
    escaped += character;
  }
  return escaped;
}

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

Table Table::of_figures(const std::vector<std::string>& headings) {
  Table table({});
  for (const std::string& heading : headings) table.columns_.push_back({heading, Align::right});
  return table;
}

void Table::add_row(std::vector<std::string> cells, std::string note) {
  cells.resize(columns_.size());
  rows_.push_back({std::move(cells), std::move(note)});
}

std::string Table::text(int max_columns) const {
  std::vector<int> widths = column_widths();
  const bool is_folded = display_width(join(padded(headings(), widths), "  ")) > max_columns;
  if (is_folded) widths.back() = 0;
  std::vector<std::string> rules;
  for (const int width : widths) rules.emplace_back(width, '-');

  std::string text = text_line(padded(headings(), widths)) + text_line(padded(rules, widths));
  for (const Row& row : rows_) {
    text += text_line(padded(row.cells, widths));
    if (is_folded && !row.cells.back().empty()) {
      text += indent(columns_.back().heading + ": " + row.cells.back(), note_indent);
    }
    text += indent(wrap(row.note, note_columns), note_indent);
  }
  return text;
}

std::string Table::markdown() const {
  const std::vector<int> widths = column_widths();
  std::vector<std::string> rules;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const char* end = columns_[i].align == Align::right ? ":" : "-";
    rules.push_back(std::string(std::max(widths[i] - 1, 1), '-') + end);
  }

  std::string text = markdown_line(padded(headings(), widths));
  text += markdown_line(padded(rules, widths));
  for (const Row& row : rows_) text += markdown_line(padded(row.cells, widths));
  return text;
}

/// A width of 0 marks a column with nothing in it.
std::vector<int> Table::column_widths() const {
  std::vector<int> widths(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    for (const Row& row : rows_) widths[i] = std::max(widths[i], display_width(row.cells[i]));
    if (widths[i] > 0) widths[i] = std::max(widths[i], display_width(columns_[i].heading));
  }
  return widths;
}

std::vector<std::string> Table::headings() const {
  std::vector<std::string> headings;
  for (const Column& column : columns_) headings.push_back(column.heading);
  return headings;
}

std::vector<std::string> Table::padded(const std::vector<std::string>& cells,
                                       const std::vector<int>& widths) const {
  std::vector<std::string> shown;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (widths[i] == 0) continue;
    const std::string gap(std::max(widths[i] - display_width(cells[i]), 0), ' ');
    shown.push_back(columns_[i].align == Align::right ? gap + cells[i] : cells[i] + gap);
  }
  return shown;
}

}  // namespace ladder
