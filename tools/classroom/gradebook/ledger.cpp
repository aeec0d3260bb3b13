#include "tools/classroom/gradebook/ledger.hpp"

#include <algorithm>

namespace ladder::classroom {

Ledger::Ledger(const Json& json)
    : column(json["column"].text()),
      comments_column(json["comments_column"].text()),
      export_stamp_(json["export_stamp"].text()),
      copies_(json["copies"].small_integer()),
      uploaded_copy_(json["uploaded_copy"].small_integer()) {
  for (const Json& score : json["inherited"].items())
    inherited[score["key"].text()] = {score["score"].number(), score["max_score"].number()};
  for (const Json& stored : json["cells"].items()) {
    Cell& cell = cells_[stored["cell"].text()];
    cell = {.in_export = stored["in_export"].text(),
            .in_copy = stored["in_copy"].text(),
            .export_is_theirs = stored["export_is_theirs"].flag(),
            .copy_is_theirs = stored["copy_is_theirs"].flag()};
    for (const Json& entry : stored["entries"].items()) {
      cell.entries.push_back({entry["value"].text(), entry["since_copy"].small_integer()});
    }
  }
}

Json Ledger::json() const {
  const auto entry_json = [](const Entry& entry) {
    return Json::object({{"value", entry.value}, {"since_copy", entry.since_copy}});
  };
  const auto cell_json = [&](const auto& named) {
    const auto& [name, cell] = named;
    return Json::object({{"cell", name},
                         {"entries", Json::array(cell.entries, entry_json)},
                         {"in_export", cell.in_export},
                         {"in_copy", cell.in_copy},
                         {"export_is_theirs", cell.export_is_theirs},
                         {"copy_is_theirs", cell.copy_is_theirs}});
  };
  const auto inherited_json = [](const auto& named) {
    const auto& [key, score] = named;
    return Json::object({{"key", key}, {"score", score.first}, {"max_score", score.second}});
  };
  return Json::object({{"column", column},
                       {"comments_column", comments_column},
                       {"export_stamp", export_stamp_},
                       {"copies", copies_},
                       {"uploaded_copy", uploaded_copy_},
                       {"inherited", Json::array(inherited, inherited_json)},
                       {"cells", Json::array(cells_, cell_json)}});
}

std::map<std::string, Ledger::Author> Ledger::begin_copy(const std::string& export_stamp,
                                                         const std::vector<Sighting>& sightings) {
  for (const Sighting& sighting : sightings) {
    const Cell& cell = cells_[sighting.cell];
    const auto first_match =
        std::find_if(cell.entries.begin(), cell.entries.end(),
                     [&](const Entry& entry) { return entry.value == sighting.in_export; });
    if (first_match != cell.entries.end() && sighting.in_export != cell.in_export)
      uploaded_copy_ = std::max(uploaded_copy_, first_match->since_copy);
  }
  const bool is_same_export = export_stamp.empty() || export_stamp == export_stamp_;
  std::map<std::string, Author> authors;
  for (const Sighting& sighting : sightings)
    authors[sighting.cell] = judge(sighting, is_same_export);
  if (!is_same_export) export_stamp_ = export_stamp;
  ++copies_;
  return authors;
}

bool Ledger::still_holds_ours(const Cell& cell, const std::string& value) const {
  for (std::size_t i = 0; i < cell.entries.size(); ++i) {
    if (cell.entries[i].value != value) continue;
    if (i + 1 == cell.entries.size()) return true;
    if (value != "0" && cell.entries[i + 1].since_copy > uploaded_copy_) return true;
  }
  return value.empty();
}

Ledger::Author Ledger::judge(const Sighting& sighting, bool is_same_export) {
  Cell& cell = cells_[sighting.cell];
  const std::string in_export = sighting.in_export.value_or(cell.in_export);
  const bool has_changed = in_export != cell.in_export;
  if (has_changed || !(is_same_export || cell.export_is_theirs))
    cell.export_is_theirs = !still_holds_ours(cell, in_export);
  cell.in_export = in_export;

  if (sighting.in_copy != cell.in_copy)
    cell.copy_is_theirs = !sighting.in_copy.value_or("").empty();
  if (has_changed && cell.export_is_theirs) cell.copy_is_theirs = false;  // That is newer.
  const bool starts_from_copy = cell.copy_is_theirs || !sighting.in_export;
  cell.in_copy = starts_from_copy ? sighting.in_copy.value_or("") : in_export;

  if (cell.copy_is_theirs) return Author::instructor_in_copy;
  return cell.export_is_theirs ? Author::instructor_in_export : Author::ladder;
}

void Ledger::note_written(const std::string& cell_name, const std::string& value) {
  Cell& cell = cells_[cell_name];
  if (cell.entries.empty() || cell.entries.back().value != value)
    cell.entries.push_back({value, copies_});
  cell.in_copy = value;
  cell.export_is_theirs = cell.copy_is_theirs = false;
}

}  // namespace ladder::classroom
