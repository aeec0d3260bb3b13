/// @file
/// An instructor's exported Canvas gradebook or Moodle grading worksheet.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/classroom/reports/csv.hpp"

namespace ladder::classroom {

/// A student's row.
struct Enrolled {
  std::size_t row = 0;
  std::string id{};
  std::string name{};
  std::set<std::string> aliases{};  ///< Logins, addresses and other ids, as `plain_id` spells them.
  std::string group{};
  std::string lateness{};           ///< In Moodle's words: "2 days late".
  std::optional<double> maximum{};  ///< Of the grade.
};

class Gradebook {
 public:
  enum class Field { grade, comment };

  /// Either heading may be empty where there is no choice. A worksheet that is not in English shows
  /// its column of groups by having some of `download_names` there.
  /// @throws toolchain::SetupError if the file or a column is not recognised.
  Gradebook(const std::filesystem::path& file, const std::string& column,
            const std::string& comments_column = "",
            const std::vector<std::string>& download_names = {});

  /// "canvas" or "moodle".
  const std::string& system() const { return system_; }

  const std::vector<Enrolled>& students() const { return students_; }
  bool has_groups() const;

  /// Takes the groups from the CSV that Canvas exports for a group set.
  /// @throws toolchain::SetupError
  void read_groups(const std::filesystem::path& file);

  /// The word that blind marking puts in place of a name: "Participant".
  std::string word_for_participant(const Enrolled& student) const;

  /// Empty if there is no such column.
  std::string heading(Field field) const;

  /// What stays the same when the column is renamed.
  std::string column_id(Field field) const;

  std::string value(const Enrolled& student, Field field) const;
  void set(const Enrolled& student, Field field, const std::string& value);

  /// `points` as this file writes numbers.
  std::string number_text(const Enrolled& student, double points) const;

  std::string text() const { return csv_.text(); }

 private:
  bool recognise(const CsvFile& csv);
  std::size_t choose_column(const std::string& name) const;
  void find_moodle_columns(const std::string& comments_column,
                           const std::vector<std::string>& download_names);
  std::optional<std::size_t> column_with_groups(const std::vector<std::string>& names) const;
  Enrolled student_in(std::size_t row) const;
  std::string id_in(const CsvRow& row) const;
  std::string name_in(const CsvRow& row) const;
  std::string maximum_for(const CsvRow& row) const;
  const CsvRow& header() const { return csv_.rows[header_]; }

  std::string file_name_;
  std::string system_;
  std::size_t header_ = 0;
  std::size_t id_column_ = 0;
  std::vector<std::size_t> name_columns_;
  CsvFile csv_;
  std::map<Field, std::size_t> columns_;
  std::optional<std::size_t> group_column_;
  std::size_t status_column_ = 0;
  std::vector<Enrolled> students_;
};

/// Equal for a group's name and for what a download makes of it.
std::string group_key(const std::string& name);

}  // namespace ladder::classroom
