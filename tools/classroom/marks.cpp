#include "tools/classroom/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/report/text.hpp"
#include "tools/classroom/gradebook/seating.hpp"
#include "tools/classroom/names.hpp"
#include "tools/toolchain/pasted.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

constexpr const char* marks_headings = "student,id,points,score,comment";

/// A student or a team, who can have one row.
struct Addressee {
  std::string name{};
  std::string id{};
  std::set<std::string> names{};  ///< Any that a row may have been made with.
  std::vector<Mark*> marks{};
  bool has_row = false;
  std::optional<std::size_t> marked_in_row{};
};

class AddressBook {
 public:
  explicit AddressBook(std::vector<Standing>& standings) {
    for (Standing& standing : standings) {
      const Student& student = standing.student;
      const Student& submitter = standing.submitter.value_or(student);
      if (standing.is_in_team) {
        add("team " + submitter.key, submitter.name, {team_id(submitter), submitter.id},
            submitter.name, standing.team_mark);
      }
      const Student& before_gradebook = standing.is_in_team ? student : submitter;
      // Gradescope's students may share an id, but not a key.
      add("one " + student.key, student.name, {student.id, student.key, before_gradebook.id},
          before_gradebook.name, standing.own_mark);
    }
  }

  /// Those who have `id`. The name decides between several, and must not contradict one.
  std::vector<Addressee*> find(const std::string& id, const std::string& name) {
    std::vector<Addressee*> found;
    for (const std::size_t index : by_id_[plain_id(id)]) {
      const std::set<std::string>& names = all[index].names;
      const auto agrees = [&](const std::string& known) { return names_agree(name, known); };
      if (std::any_of(names.begin(), names.end(), agrees)) found.push_back(&all[index]);
    }
    return found;
  }

  /// Why `find` gave no single answer.
  std::string doubt_about(const std::string& id, const std::string& name) {
    const std::set<std::size_t>& indices = by_id_[plain_id(id)];
    if (indices.empty()) return fmt::format("nobody in the class has the id \"{}\"", id);
    if (indices.size() > 1) return fmt::format("several have the id \"{}\"; add the name", id);
    return fmt::format("the id {} is not that of \"{}\" but of \"{}\"", id, name,
                       all[*indices.begin()].name);
  }

  std::vector<Addressee> all;

 private:
  void add(const std::string& key, const std::string& name, const std::vector<std::string>& ids,
           const std::string& other_name, Mark& mark) {
    const auto [entry, is_new] = by_key_.emplace(key, all.size());
    if (is_new) all.push_back({name, ids.front(), {name, other_name}});
    all[entry->second].marks.push_back(&mark);
    for (const std::string& id : ids) by_id_[plain_id(id)].insert(entry->second);
  }

  std::map<std::string, std::size_t> by_key_;
  std::map<std::string, std::set<std::size_t>> by_id_;
};

}  // namespace

Marks::Marks(const std::filesystem::path& file)
    : file_name_(file), csv_(parse_csv(std::string("\xEF\xBB\xBF") + marks_headings + '\n', ',')) {
  if (!std::filesystem::exists(file)) return;
  csv_ = load_csv(
      file, [](const CsvFile& csv) { return row_with_heading(csv, "id").has_value(); },
      fmt::format("has no column `id`; its first row should be {}", marks_headings));
  header_ = *row_with_heading(csv_, "id");
  std::vector<std::string> unused = split(marks_headings, ',');
  for (std::size_t column = 0; column < csv_.rows[header_].cells.size(); ++column) {
    const std::string heading = csv_.rows[header_].value(column);
    if (!heading.empty() && std::erase(unused, plain_heading(heading)) == 0)
      reject(header_,
             fmt::format("`{}` is repeated, or is not one of {}", heading, marks_headings));
  }
  for (std::size_t row = header_ + 1; row < csv_.rows.size(); ++row)
    entries_.push_back(entry_in(row));
}

Marks::Entry Marks::entry_in(std::size_t row) const {
  for (std::size_t column = 0; column < csv_.rows[row].cells.size(); ++column) {
    if (csv_.rows[header_].value(column).empty() && !csv_.rows[row].value(column).empty())
      reject(row, "a cell has no heading; put quotes around one that has a comma");
  }
  const auto number = [&](const char* heading) {
    const std::string text = cell(row, heading);
    if (text.empty() || decimal_in(text)) return decimal_in(text);
    const std::string pasted = toolchain::pasted_character_in(text);
    reject(row, pasted.empty()
                    ? fmt::format("`{}` is \"{}\", and must be like 2, -1 or 0.75", heading, text)
                    : fmt::format("`{}` has {}", heading, pasted));
  };
  std::string id = cell(row, "id");
  if (id.starts_with('\'')) id.erase(0, 1);  // It keeps a spreadsheet from seeing a formula.
  Entry entry{
      row, cell(row, "student"), id, {number("points"), number("score"), cell(row, "comment")}};
  if (entry.mark.points && entry.mark.score) {
    reject(row,
           "`points` adds to the total and `score` replaces it, so give only one; a decimal comma "
           "needs quotes");
  }
  if (Json::parse(Json(entry.mark.comment).line())->text() != entry.mark.comment)
    reject(row, "the comment is not UTF-8; save the file as CSV UTF-8");
  return entry;
}

std::string Marks::cell(std::size_t row, const char* heading) const {
  const std::optional<std::size_t> column = csv_.rows[header_].column_called(heading);
  return column ? csv_.rows[row].value(*column) : "";
}

void Marks::adopt(const Marks& other) {
  std::multimap<std::string, Entry> ours;
  for (const Entry& entry : entries_) {
    if (!entry.mark.is_empty()) ours.emplace(plain_id(entry.id), entry);
  }
  for (const Entry& theirs : other.entries_) {
    if (theirs.mark.is_empty()) continue;
    const auto same = ours.find(plain_id(theirs.id));
    if (same == ours.end()) {
      add_row(theirs.name, theirs.id, theirs.mark);
    } else if (same->second.mark != theirs.mark) {
      other.reject(theirs.row, fmt::format("{} has other marks for {}; keep one of the two",
                                           file_name_, theirs.id));
    }
  }
}

void Marks::apply_to(std::vector<Standing>& standings) {
  AddressBook book(standings);
  for (const Entry& entry : entries_) {
    const std::vector<Addressee*> found = book.find(entry.id, entry.name);
    for (Addressee* addressee : found) addressee->has_row = true;
    if (entry.mark.is_empty()) continue;
    if (found.size() != 1) reject(entry.row, book.doubt_about(entry.id, entry.name));
    if (const std::optional<std::size_t> earlier = found[0]->marked_in_row)
      reject(entry.row, fmt::format("row {} has marks for {} too", *earlier + 1, found[0]->name));
    found[0]->marked_in_row = entry.row;
    for (Mark* mark : found[0]->marks) *mark = entry.mark;
  }
  for (const Addressee& addressee : book.all) {
    if (!addressee.has_row) add_row(addressee.name, addressee.id, {});
  }
}

void Marks::add_row(const std::string& name, const std::string& id, const Mark& mark) {
  const CsvRow header = csv_.rows[header_];
  CsvRow row{std::vector<std::string>(header.cells.size()),
             header.ending.empty() ? "\n" : header.ending};
  for (const auto& [heading, value] :
       std::map<std::string, std::string>{{"student", name},
                                          {"id", id},
                                          {"points", mark.points ? format_score(*mark.points) : ""},
                                          {"score", mark.score ? format_score(*mark.score) : ""},
                                          {"comment", mark.comment}}) {
    if (const std::optional<std::size_t> column = header.column_called(heading)) {
      row.cells[*column] = csv_cell(value);
    } else if (!value.empty() && heading != "student") {
      reject(header_,
             fmt::format("add the column `{}`, which another folder's marks use", heading));
    }
  }
  if (csv_.rows.back().ending.empty()) csv_.rows.back().ending = row.ending;
  csv_.rows.push_back(row);
  entries_.push_back({csv_.rows.size() - 1, name, id, mark});
}

void Marks::reject(std::size_t row, const std::string& problem) const {
  throw toolchain::SetupError(
      one_line(fmt::format("cannot use {}: row {}: {}", file_name_, row + 1, problem)));
}

}  // namespace ladder::classroom
