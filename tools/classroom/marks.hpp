/// @file
/// marks.csv, in which the instructor adds points and comments.
///
/// The file is theirs. `ladder` only ever adds rows to its end.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/classroom/reports/csv.hpp"
#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

constexpr const char* marks_name = "marks.csv";

/// Whatever meets a mistake in the file throws `toolchain::SetupError`, naming the row.
class Marks {
 public:
  /// With no rows, if there is no such file.
  explicit Marks(const std::filesystem::path& file);

  /// Adds the marks of `other` that this lacks.
  void adopt(const Marks& other);

  /// Gives each standing its marks, and adds an empty row for each student or team without one.
  void apply_to(std::vector<Standing>& standings);

  std::string text() const { return csv_.text(); }

 private:
  struct Entry {
    std::size_t row;
    std::string name;
    std::string id;
    Mark mark;
  };

  Entry entry_in(std::size_t row) const;
  std::string cell(std::size_t row, const char* heading) const;
  void add_row(const std::string& name, const std::string& id, const Mark& mark);
  [[noreturn]] void reject(std::size_t row, const std::string& problem) const;

  std::string file_name_;
  CsvFile csv_;
  std::size_t header_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace ladder::classroom
