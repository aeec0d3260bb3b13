#include "tools/classroom/gradebook/entry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/classroom/intake/plain_text.hpp"
#include "tools/classroom/names.hpp"

namespace ladder::classroom {
namespace {

using Field = Gradebook::Field;

/// The same however a system or a spreadsheet has spelt the number, or marked up the comment.
std::string essence_of(const std::string& value, Field field) {
  if (field == Field::comment) return letters_of(without_markup(value));
  const std::optional<double> number = decimal_in(value);
  return number ? format_score(*number) : one_line(value);
}

double scaled(double points, double max_points, const Enrolled& person) {
  const bool can_scale = person.maximum.value_or(0) > 0 && max_points > 0;
  return can_scale ? points * *person.maximum / max_points : points;
}

/// Moodle shows a comment as HTML.
std::string comment_for(const Standing& standing) {
  std::vector<std::string> paragraphs;
  if (!standing.grade_by_hand.empty()) {
    paragraphs.emplace_back("Your instructor set this grade.");
  } else if (standing.total()) {
    paragraphs.push_back(score_text(standing.total(), standing.max_total()) + " points.");
  }
  paragraphs.push_back(standing.reasons());
  for (const std::string& line : split_lines(standing.mark().comment)) paragraphs.push_back(line);
  std::string html;
  for (const std::string& paragraph : paragraphs) {
    if (!paragraph.empty()) html += "<p>" + escape_xml(paragraph) + "</p>";
  }
  return html;
}

class Clerk {
 public:
  Clerk(Gradebook& gradebook, Ledger& ledger, const EntryOptions& options)
      : book_(gradebook), ledger_(ledger), options_(options) {}

  /// Makes ladder's what a release without a ledger entered. It went by ids alone, even a team's.
  void inherit(const Standing& standing) {
    const Enrolled& person = person_of(standing);
    auto earlier = ledger_.inherited.find(standing.student.key);
    if (earlier == ledger_.inherited.end()) earlier = ledger_.inherited.find(person.id);
    if (earlier == ledger_.inherited.end()) return;
    const auto [points, max_points] = earlier->second;
    ledger_.note_written(cell_name(person, Field::grade),
                         format_score(scaled(points, max_points, person)));
  }

  /// Finds whose each cell is, and carries over what the instructor typed into the last copy.
  void survey() {
    const std::map<std::string, std::string> last_copy = cells_of(options_.last_copy);
    std::vector<Ledger::Sighting> sightings;
    for_each_cell(book_, [&](const Enrolled& person, Field field) {
      Ledger::Sighting& sighting = sightings.emplace_back();
      sighting.cell = cell_name(person, field);
      const bool is_known = ledger_.knows(sighting.cell);
      if (!is_known || !options_.export_stamp.empty())
        sighting.in_export = essence_of(book_.value(person, field), field);
      if (is_known && last_copy.contains(sighting.cell))
        sighting.in_copy = essence_of(last_copy.at(sighting.cell), field);
    });
    authors_ = ledger_.begin_copy(options_.export_stamp, sightings);
    for_each_cell(book_, [&](const Enrolled& person, Field field) {
      const std::string cell = cell_name(person, field);
      if (authors_.at(cell) == Ledger::Author::instructor_in_copy)
        book_.set(person, field, last_copy.at(cell));
    });
  }

  void enter_grade(Standing& standing) {
    const Enrolled& person = person_of(standing);
    const std::string held = book_.value(person, Field::grade);
    const std::string wanted = grade_for(standing);
    const bool agrees = essence_of(held, Field::grade) == essence_of(wanted, Field::grade);
    const bool is_excused = lower_case(held) == "ex";
    const bool replaces = options_.replace_grades && !is_excused && !wanted.empty();
    if (is_theirs(person, Field::grade) && !replaces) {
      if (!agrees) standing.grade_by_hand = one_line(held);
      if (!agrees && !wanted.empty())
        tell(standing,
             fmt::format("keeps your {} in the gradebook, in place of {}", one_line(held), wanted));
      kept_any_ |= !agrees && !wanted.empty() && !is_excused;
    } else if (!wanted.empty()) {
      write(person, Field::grade, wanted);
      if (!held.empty() && !agrees)
        tell(standing,
             fmt::format("had {} in the gradebook, and now has {}", one_line(held), wanted));
    } else if (!held.empty()) {
      tell(standing,
           fmt::format("has no score now, and keeps the earlier {} in the gradebook", held));
    }
  }

  /// The instructor's own words are never replaced.
  void enter_comment(const Standing& standing) {
    const Enrolled& person = person_of(standing);
    const bool has_news = standing.submitter || !standing.mark().is_empty();
    if (book_.heading(Field::comment).empty() || !has_news) return;
    if (!is_theirs(person, Field::comment)) {
      write(person, Field::comment, comment_for(standing));
    } else {
      tell(standing, "keeps your own comment in the gradebook");
    }
  }

  std::vector<std::string> notices() const {
    std::vector<std::string> all = notices_;
    if (kept_any_)
      all.emplace_back("To overwrite the grades that were kept, pass --replace-grades.");
    return all;
  }

 private:
  static void for_each_cell(const Gradebook& book,
                            const std::function<void(const Enrolled&, Field)>& visit) {
    for (const Field field : {Field::grade, Field::comment}) {
      if (book.heading(field).empty()) continue;
      for (const Enrolled& person : book.students()) visit(person, field);
    }
  }

  std::map<std::string, std::string> cells_of(const std::optional<Gradebook>& book) const {
    std::map<std::string, std::string> cells;
    if (!book) return cells;
    for_each_cell(*book, [&](const Enrolled& person, Field field) {
      cells[cell_name(person, field)] = book->value(person, field);
    });
    return cells;
  }

  /// Empty if there is none to give.
  std::string grade_for(const Standing& standing) {
    if (!standing.total()) return "";
    const Enrolled& person = person_of(standing);
    const double grade = scaled(*standing.total(), standing.max_total(), person);
    if (book_.system() != "moodle" || grade < *person.maximum + 0.005)
      return book_.number_text(person, grade);
    tell(standing,
         fmt::format("has {}, but Moodle takes no more than the maximum", format_score(grade)));
    return book_.number_text(person, *person.maximum);
  }

  const Enrolled& person_of(const Standing& standing) const {
    return book_.students().at(*standing.seat);
  }

  std::string cell_name(const Enrolled& person, Field field) const {
    return book_.column_id(field) + ' ' + person.id;
  }

  bool is_theirs(const Enrolled& person, Field field) const {
    return authors_.at(cell_name(person, field)) != Ledger::Author::ladder &&
           !book_.value(person, field).empty();
  }

  void write(const Enrolled& person, Field field, const std::string& value) {
    book_.set(person, field, value);
    ledger_.note_written(cell_name(person, field), essence_of(value, field));
  }

  void tell(const Standing& standing, const std::string& news) {
    notices_.push_back(
        fmt::format("{} ({}) {}.", standing.student.name, standing.student.id, news));
  }

  Gradebook& book_;
  Ledger& ledger_;
  const EntryOptions& options_;
  std::map<std::string, Ledger::Author> authors_;
  std::vector<std::string> notices_;
  bool kept_any_ = false;
};

}  // namespace

std::vector<std::string> enter_grades(std::vector<Standing>& standings, Gradebook& gradebook,
                                      Ledger& ledger, const EntryOptions& options) {
  Clerk clerk(gradebook, ledger, options);
  for (const Standing& standing : standings) {
    if (standing.seat) clerk.inherit(standing);
  }
  ledger.inherited.clear();
  ledger.column = gradebook.heading(Field::grade);
  ledger.comments_column = gradebook.heading(Field::comment);
  clerk.survey();
  for (Standing& standing : standings) {
    if (!standing.seat) continue;
    clerk.enter_grade(standing);
    clerk.enter_comment(standing);
  }
  std::vector<std::string> notices = clerk.notices();
  if (!gradebook.students().empty() && gradebook.students().front().maximum.value_or(0) == 0)
    notices.emplace_back("The gradebook gives no points possible, so scores were not scaled.");
  return notices;
}

}  // namespace ladder::classroom
