/// @file
/// An instructor's exported Canvas gradebook or Moodle grading worksheet.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/reports/csv.hpp"
#include "tools/classroom/result.hpp"

namespace ladder::classroom {

class Gradebook {
 public:
  /// `column` names the one to fill in, and may be empty where there is no choice.
  /// @throws toolchain::SetupError if the file or the column is not recognised.
  Gradebook(const std::filesystem::path& file, const std::string& column);

  /// @throws toolchain::SetupError if it has none of `students`, and so is another class's.
  void require_some_of(const std::vector<Student>& students) const;

  /// Enters each score, scaled to the column's maximum. No other cell changes, nor an excused one.
  /// Returns a sentence for each thing that the instructor should look at.
  std::vector<std::string> fill_in(const std::vector<Result>& results);

  /// Gives `results` the gradebook's spelling of names, and a row for everyone who is not there.
  void complete(std::vector<Result>& results, const Terms& terms) const;

  std::string text() const { return csv_.text(); }

 private:
  bool recognise(const std::string& text, char delimiter);
  void choose_column(const std::string& name);
  void index_students();
  std::string id_in(const CsvRow& row) const;
  std::string maximum_for(const CsvRow& row) const;
  std::string cell_for(const Result& result, const CsvRow& row) const;
  std::optional<std::size_t> row_of(const Student& student) const;
  std::size_t name_column() const { return first_column_ + (system_ == "canvas" ? 0 : 1); }

  std::string file_name_;
  CsvFile csv_;
  std::string system_;
  std::size_t header_ = 0;
  std::size_t first_column_ = 0;
  std::size_t id_column_ = 0;
  std::size_t grade_column_ = 0;
  std::multimap<std::string, std::size_t> rows_by_id_;
  std::multimap<std::string, std::size_t> rows_by_alias_;  ///< Logins, addresses and other ids.
};

}  // namespace ladder::classroom
