#include "tools/classroom/gradebook/seating.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/classroom/names.hpp"

namespace ladder::classroom {
namespace {

using Seats = std::vector<std::size_t>;

struct Claimed {
  Seats seats{};
  bool is_team = false;
  std::string remark{};  ///< The rest of a sentence about the submitter.
  bool is_doubtful = false;
};

/// Moodle keeps a name's punctuation, except for these.
std::string as_in_moodle_download(std::string name) {
  std::erase_if(name, [](char letter) {
    return std::string_view(" _&<>\"`|':\\/").find(letter) != std::string_view::npos;
  });
  return name;
}

class Usher {
 public:
  explicit Usher(const Gradebook& gradebook) : book_(gradebook), people_(gradebook.students()) {
    for (std::size_t seat = 0; seat < people_.size(); ++seat) {
      const Enrolled& person = people_[seat];
      by_id_[person.id].push_back(seat);
      for (const std::string& alias : person.aliases) by_alias_[alias].push_back(seat);
      if (!person.group.empty()) groups_[group_key(person.group)][person.group].push_back(seat);
    }
  }

  /// One system's ids mean nothing in another, where only an alias that is unique will do.
  Claimed claim_of(const Student& student) const {
    if (student.system == "folder" || student.system == "gradescope") return by_alias(student);
    if (student.system != book_.system()) return {};
    return student.system == "moodle" ? in_moodle(student) : in_canvas(student);
  }

 private:
  static Seats lookup(const std::map<std::string, Seats>& index, const std::string& key) {
    return index.contains(key) ? index.at(key) : Seats();
  }

  std::string other_name(std::size_t seat) const {
    return fmt::format("has the id of {} in the gradebook", one_line(people_[seat].name));
  }

  /// A team's folder has its group's id, which may be some participant's too. So the name decides.
  Claimed in_moodle(const Student& student) const {
    if (const auto alike = groups_.find(group_key(student.name)); alike != groups_.end()) {
      std::map<std::string, Seats> groups = alike->second;
      std::erase_if(groups, [&](const auto& group) {
        return alike->second.size() > 1 &&
               as_in_moodle_download(group.first) != as_in_moodle_download(student.name);
      });
      if (groups.size() == 1) return {groups.begin()->second, true};
      return {.remark = "could be any of several groups in the worksheet", .is_doubtful = true};
    }
    const Seats seats = lookup(by_id_, student.id);
    if (seats.size() == 1 && is_participant(student, people_[seats[0]])) return {seats};
    if (!groups_.empty())
      return {.remark = "is neither a group nor a participant of the worksheet",
              .is_doubtful = true};
    if (seats.size() != 1) return {};
    return {.remark = other_name(seats[0]) + ", which has no groups", .is_doubtful = true};
  }

  /// Before Moodle 4.1, each member of a team had a folder, named for the group and the member.
  bool is_participant(const Student& student, const Enrolled& person) const {
    for (const std::string& name : {person.name, book_.word_for_participant(person)}) {
      if (person.group.empty() ? names_agree(student.name, name)
                               : group_key(student.name) == group_key(person.group + name) ||
                                     group_key(student.name) == group_key(name))
        return true;
    }
    return false;
  }

  /// A group's files have its name, but the id is always one member's own.
  Claimed in_canvas(const Student& student) const {
    const Seats seats = lookup(by_id_, student.id);
    if (seats.size() != 1) return {};
    const Enrolled& person = people_[seats[0]];
    if (!person.group.empty() && group_key(person.group) == group_key(student.name))
      return {groups_.at(group_key(person.group)).at(person.group), true};
    if (names_agree(student.name, person.name)) return {seats};
    return {.seats = seats, .remark = other_name(seats[0])};
  }

  /// Students type their own ids into Gradescope, but not their addresses.
  Claimed by_alias(const Student& student) const {
    const Seats by_key = lookup(by_alias_, plain_id(student.key));
    std::set<std::size_t> seats(by_key.begin(), by_key.end());
    for (const std::size_t seat : lookup(by_alias_, plain_id(student.id))) seats.insert(seat);
    if (seats.empty()) return {};
    if (seats.size() > 1)
      return {.remark = "has ids that fit several rows of the gradebook", .is_doubtful = true};
    const std::size_t seat = *seats.begin();
    if (student.system == "folder" || names_agree(student.name, people_[seat].name))
      return {{seat}};
    if (by_key.empty()) return {.remark = other_name(seat), .is_doubtful = true};
    return {.seats = {seat}, .remark = other_name(seat)};
  }

  const Gradebook& book_;
  const std::vector<Enrolled>& people_;
  std::map<std::string, Seats> by_id_;
  std::map<std::string, Seats> by_alias_;
  std::map<std::string, std::map<std::string, Seats>> groups_;  ///< By key, and then by name.
};

/// Two submissions for one row both go unentered.
std::vector<Claimed> claims_of(const std::vector<Standing>& submissions, const Gradebook& book) {
  const Usher usher(book);
  std::vector<Claimed> claims;
  std::map<std::size_t, int> claimants;
  for (const Standing& submission : submissions) {
    claims.push_back(usher.claim_of(submission.student));
    for (const std::size_t seat : claims.back().seats) ++claimants[seat];
  }
  for (Claimed& claim : claims) {
    const auto is_shared = [&](std::size_t seat) { return claimants[seat] > 1; };
    if (std::any_of(claim.seats.begin(), claim.seats.end(), is_shared))
      claim = {.remark = "shares a row of the gradebook with another", .is_doubtful = true};
    if (claim.seats.empty() && claim.remark.empty()) claim.remark = "has no row in the gradebook";
  }
  return claims;
}

Standing seated(Standing standing, std::size_t seat, bool is_team, const Gradebook& book) {
  const Enrolled& person = book.students()[seat];
  standing.seat = seat;
  standing.is_in_team = is_team;
  if (is_team) standing.student = make_student(person.name, person.id, book.system());
  // Canvas runs the words of a name together in its downloads. That still reads better than
  // accents which a spreadsheet has saved in another encoding than UTF-8.
  if (standing.student.system == "canvas" && one_line(person.name) == person.name)
    standing.student.name = person.name;
  for (Result& result : standing.results) {
    std::vector<std::string>& reasons = result.score.reasons;
    if (!person.lateness.empty())
      reasons.insert(reasons.begin(), fmt::format("Marked late ({}).", person.lateness));
    if (is_team) reasons.push_back(fmt::format("Handed in by {}.", standing.submitter->name));
  }
  return standing;
}

/// Among the gradebook's own people, its id must not pass for one of theirs.
Standing unseated(Standing standing, const Gradebook& book) {
  const Student& student = standing.student;
  const auto has_its_id = [&](const Enrolled& person) { return person.id == student.id; };
  if (std::any_of(book.students().begin(), book.students().end(), has_its_id))
    standing.student = make_student(student.name, "unmatched-" + student.key, student.system);
  return standing;
}

Standing absentee(std::size_t seat, bool may_have_work, const Gradebook& book,
                  const Assignment& assignment) {
  const Enrolled& person = book.students()[seat];
  Standing standing{
      .student = make_student(person.name, person.id, book.system(), "absent-" + person.id),
      .seat = seat,
      .written_points = assignment.written_points()};
  const Score score{
      .status = may_have_work ? needs_review : missing,
      .reasons = {may_have_work ? "No download has a file under this name, but a group's or a "
                                  "misnamed one may be this student's."
                                : "Missing: no download has a file under this name."}};
  for (const Terms& terms : assignment.lessons) {
    standing.results.push_back({.lesson = terms.lesson, .score = score});
    standing.results.back().score.max_points = terms.max_score;
  }
  return standing;
}

}  // namespace

Seating seat(const std::vector<Standing>& submissions, const Gradebook& gradebook,
             const Assignment& assignment) {
  Seating seating;
  const std::vector<Claimed> claims = claims_of(submissions, gradebook);
  std::set<std::size_t> taken;
  bool has_other_names = false;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const auto& [seats, is_team, remark, is_doubtful] = claims[i];
    const Student& student = submissions[i].student;
    for (const std::size_t seat : seats)
      seating.standings.push_back(seated(submissions[i], seat, is_team, gradebook));
    if (seats.empty()) seating.standings.push_back(unseated(submissions[i], gradebook));
    taken.insert(seats.begin(), seats.end());
    seating.has_doubts |= is_doubtful;
    if (remark.empty()) continue;
    has_other_names |= !seats.empty() && student.system == "canvas";
    seating.notices.push_back(fmt::format("{} ({}) {}, and was {}.", student.name, student.id,
                                          remark, seats.empty() ? "not entered" : "entered there"));
  }
  if (has_other_names) {
    seating.notices.emplace_back(
        "If those are groups, pass Canvas's list of them with --groups, and every member gets the "
        "grade.");
  }
  for (std::size_t seat = 0; seat < gradebook.students().size(); ++seat) {
    if (taken.contains(seat)) continue;
    seating.standings.push_back(
        absentee(seat, has_other_names || seating.has_doubts, gradebook, assignment));
  }
  return seating;
}

bool knows_any_of(const std::vector<Student>& students, const Gradebook& gradebook) {
  const Usher usher(gradebook);
  return std::any_of(students.begin(), students.end(), [&](const Student& student) {
    const Claimed claim = usher.claim_of(student);
    return !claim.seats.empty() || claim.is_doubtful;
  });
}

std::string team_id(const Student& team) { return "team-" + team.id; }

}  // namespace ladder::classroom
