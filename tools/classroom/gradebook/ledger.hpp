/// @file
/// What `ladder` has written in a gradebook, and so which of its cells are the instructor's.
///
/// A cell holds what ladder wrote if it has the last value written there. An earlier value counts
/// too, since not every copy is uploaded, but only until an export shows that a later copy was.
/// An earlier zero is the exception: it is also the commonest grade to give by hand.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/report/json.hpp"

namespace ladder::classroom {

class Ledger {
 public:
  /// One cell as it now stands. Equal values must be spelt alike.
  struct Sighting {
    std::string cell{};                      ///< Its column and row.
    std::optional<std::string> in_export{};  ///< Nothing if there is no new export.
    std::optional<std::string> in_copy{};    ///< In the filled-in copy that the last run left.
  };

  enum class Author {
    ladder,                ///< Or nobody yet.
    instructor_in_export,  ///< The export has their value.
    instructor_in_copy,    ///< They typed it into the last copy, and the export lacks it.
  };

  Ledger() = default;

  /// @throws JsonError if `json` is not what `json()` gave.
  explicit Ledger(const Json& json);

  Json json() const;

  /// Starts on a new copy, and says who wrote each cell. `export_stamp` tells one export from
  /// another, even where both have the same cells.
  std::map<std::string, Author> begin_copy(const std::string& export_stamp,
                                           const std::vector<Sighting>& sightings);

  /// Notes that ladder has put `value` in a cell of the new copy.
  void note_written(const std::string& cell_name, const std::string& value);

  bool knows(const std::string& cell) const { return cells_.contains(cell); }
  bool is_empty() const { return cells_.empty() && inherited.empty(); }

  /// The headings that were last filled in.
  std::string column;
  std::string comments_column;

  /// Points and their maximum by student, entered by a release that kept no ledger.
  std::map<std::string, std::pair<double, double>> inherited;

 private:
  struct Entry {
    std::string value;
    int since_copy = 0;
  };
  struct Cell {
    std::vector<Entry> entries{};  ///< What ladder has written, oldest first.
    std::string in_export{};
    std::string in_copy{};
    bool export_is_theirs = false;
    bool copy_is_theirs = false;
  };

  bool still_holds_ours(const Cell& cell, const std::string& value) const;
  Author judge(const Sighting& sighting, bool is_same_export);

  std::map<std::string, Cell> cells_;
  std::string export_stamp_;
  int copies_ = 0;
  int uploaded_copy_ = 0;  ///< The latest that an export has shown a value of.
};

}  // namespace ladder::classroom
