#include "tools/classroom/intake/owners.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "common/report/text.hpp"
#include "tools/classroom/names.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

/// What a name at the top of a download says.
struct Label {
  std::vector<Student> students{};  ///< Several for a group.
  std::string file_name{};          ///< The student's own name for it, if it is a file.
  std::int64_t revision = 0;
  bool is_late = false;
};

using Labels = std::map<std::string, Label>;

bool is_id(const std::string& text) {
  constexpr std::size_t max_digits = 18;
  return !text.empty() && text.size() <= max_digits &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

/// "name-2.cu", as Canvas calls a file that was uploaded again, becomes "name.cu".
std::string without_resubmission_number(const std::string& name) {
  const std::size_t dash = name.rfind('-');
  const std::size_t dot = name.find('.', dash);
  if (dot == std::string::npos || !is_id(name.substr(dash + 1, dot - dash - 1))) return name;
  return name.substr(0, dash) + name.substr(dot);
}

/// `[LATE_]anon_<anonymous id>_...`, whose id is five letters and digits.
bool is_anonymous_id(const std::vector<std::string>& words, std::size_t index) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  const std::string prefix = join({words.begin(), words.begin() + index}, "_");
  return (prefix == "anon" || prefix == "LATE_anon") && words[index].size() == 5 &&
         std::all_of(words[index].begin(), words[index].end(), is_plain);
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file name>`. Typed text and links have no attachment.
std::optional<Label> canvas_label(const std::string& name) {
  const std::vector<std::string> words = split(name, '_');

  for (auto id = words.begin() + 1; words.end() - id >= 2; ++id) {
    const bool has_attachment = is_id(id[1]) && words.end() - id >= 3;
    const bool is_anonymous = is_anonymous_id(words, id - words.begin());
    if (!(is_anonymous || is_id(*id)) ||
        !(has_attachment || id[1] == "text.html" || id[1] == "link.html"))
      continue;
    const bool is_late = id - words.begin() > 1 && (is_anonymous || lower_case(id[-1]) == "late");
    const std::string owner = join({words.begin(), id - (is_late ? 1 : 0)}, " ");
    return Label{
        {is_anonymous ? make_student("Anonymous " + *id, "anon_" + *id, anonymous_canvas)
                      : make_student(owner, *id, "canvas")},
        without_resubmission_number(join({id + (has_attachment ? 2 : 1), words.end()}, "_")),
        has_attachment ? std::stoll(id[1]) : 0,
        is_late};
  }
  return std::nullopt;
}

/// `<Full Name>_<participant id>_assignsubmission_<kind>[_[<file name>]]`. A team has its group's
/// name and id there, and those who are in no group have a name alone.
std::optional<Label> moodle_label(const std::string& name) {
  const std::string marker = "_assignsubmission_";
  const std::size_t id_end = name.find(marker);
  if (id_end == std::string::npos) return std::nullopt;
  const std::size_t name_end = std::min(name.substr(0, id_end).rfind('_'), id_end);
  const std::string id =
      name_end == id_end ? moodle_default_group : name.substr(name_end + 1, id_end - name_end - 1);
  if (!is_id(id)) return std::nullopt;
  const std::size_t kind_end = name.find('_', id_end + marker.size());
  return Label{{make_student(name.substr(0, name_end), id, "moodle")},
               kind_end == std::string::npos ? "" : name.substr(kind_end + 1)};
}

/// Students type their own ids into Gradescope, so it is the address that tells them apart.
Student gradescope_student(const YAML::Node& submitter, const std::string& submission) {
  const auto field = [&](const char* key) {
    return submitter[key] && submitter[key].IsScalar() ? submitter[key].Scalar() : "";
  };
  const std::string identity =
      field(":email").empty() ? submission + " " + field(":name") : field(":email");
  return make_student(field(":name"), field(":sid").empty() ? identity : field(":sid"),
                      "gradescope", identity);
}

Labels gradescope_labels(const std::string& metadata) {
  Labels labels;
  try {
    for (const auto& submission : YAML::Load(metadata)) {
      const std::string folder = submission.first.Scalar();
      const std::string number = folder.substr(folder.rfind('_') + 1);
      Label label{.revision = is_id(number) ? std::stoll(number) : 0};
      if (!submission.second[":submitters"])
        throw YAML::Exception(submission.first.Mark(), one_line(folder) + " has no `:submitters`");
      for (const YAML::Node& submitter : submission.second[":submitters"])
        label.students.push_back(gradescope_student(submitter, folder));
      if (!label.students.empty()) labels[folder] = label;
    }
  } catch (const YAML::Exception& error) {
    throw toolchain::SetupError(fmt::format("cannot use {}: {}; export the submissions again",
                                            gradescope_metadata, error.what()));
  }
  return labels;
}

bool is_metadata(const Item& item) {
  return item.bytes && item.parts.back() == gradescope_metadata;
}

/// Whether `item` is, or lies in, a file at the top of the download.
bool is_in_top_file(const Item& item) {
  return archive_stem(item.parts.front()) || (item.parts.size() == 1 && !item.is_folder);
}

/// Dated names, such as "al_2027_01_05.zip", look like Canvas's, but give several students one id.
bool has_canvas_names(const std::vector<Item>& items) {
  std::map<std::string, std::string> names_by_id;
  for (const Item& item : items) {
    const auto label = is_in_top_file(item) ? canvas_label(item.parts.front()) : std::nullopt;
    if (!label) continue;
    const Student& student = label->students.front();
    if (names_by_id.emplace(student.id, student.name).first->second != student.name) return false;
  }
  return !names_by_id.empty();
}

/// The label of `item`'s first part, if that is a student's. Canvas makes no folders, but an
/// instructor does, by unpacking a student's archive where it lies.
std::optional<Label> label_for(const Item& item, bool is_from_canvas) {
  const std::string& name = item.parts.front();
  if (name == gradescope_metadata) return std::nullopt;
  if (std::optional<Label> label = moodle_label(name)) return label;
  if (std::optional<Label> label = is_from_canvas ? canvas_label(name) : std::nullopt) return label;

  const std::optional<std::string> stem = archive_stem(name);
  const bool is_file = is_in_top_file(item);
  if (is_file && !stem && item.answers.empty() && item.refusal.empty()) return std::nullopt;
  const std::string owner = is_file ? stem.value_or(std::filesystem::path(name).stem()) : name;
  return Label{{make_student(owner, owner, "folder")}, is_file ? name : ""};
}

/// Whether everything lies in one folder that is plainly the class's, and not a lone student's.
bool is_wrapped(const std::vector<Item>& items) {
  if (items.empty() || items.front().parts.front() != items.back().parts.front()) return false;
  if (moodle_label(items.front().parts.front()) || canvas_label(items.front().parts.front()))
    return false;
  std::map<std::string, int> answers_by_folder;
  for (const Item& item : items) {
    if (item.parts.size() < 2) continue;
    const std::string& name = item.parts[1];
    if (is_metadata(item) || moodle_label(name) || (!item.is_folder && canvas_label(name)))
      return true;
    if (!item.answers.empty()) ++answers_by_folder[item.parts.size() == 2 ? "" : name];
  }
  return answers_by_folder.size() > 1 && !answers_by_folder.contains("") &&
         !answers_by_folder.contains("lessons");
}

void unwrap(std::vector<Item>& items) {
  std::erase_if(items, [](const Item& item) { return item.parts.size() == 1; });
  for (Item& item : items) item.parts.erase(item.parts.begin());
}

void hand_over(Item item, const Label& label, std::map<std::string, Portfolio>& portfolios) {
  item.parts.front() = label.file_name;
  if (label.file_name.empty()) item.parts.erase(item.parts.begin());
  for (const Student& student : label.students) {
    Portfolio& portfolio = portfolios[student.key];
    if (!names_agree(portfolio.student.name, student.name) && student.system == "moodle" &&
        portfolio.student.system == "moodle") {
      throw toolchain::SetupError(
          fmt::format("the download has both {} and {} under the id {}; grade one assignment's "
                      "download at a time",
                      portfolio.student.name, student.name, student.id));
    }
    portfolio.student = student;
    portfolio.is_late |= label.is_late;
    portfolio.uploads.push_back({item, label.revision});
  }
}

}  // namespace

std::string Upload::path() const {
  return item.parts.empty() ? "The submission" : truncate(one_line(join(item.parts, "/")), 200);
}

Roster sole_owner_of(const std::vector<Item>& items) {
  Portfolio portfolio{make_student("student", "student", "folder")};
  for (const Item& item : items) {
    if (!is_metadata(item)) portfolio.uploads.push_back({item});
  }
  return {{portfolio}};
}

Roster sort_by_owner(std::vector<Item> items) {
  Roster roster;
  const auto leave_out = [&](const Item& item) {
    roster.notices.push_back(
        one_line(fmt::format("Left out {}, which {}.", join(item.parts, "/"),
                             item.refusal.empty() ? "is no student's" : item.refusal)));
  };
  std::erase_if(items, [&](const Item& item) {
    const bool escapes = item.parts.front().empty() || item.parts.front() == "..";
    if (escapes) leave_out(item);
    return escapes;
  });
  if (is_wrapped(items)) unwrap(items);

  Labels labels;
  for (const Item& item : items) {
    if (is_metadata(item) && item.parts.size() == 1) labels = gradescope_labels(*item.bytes);
  }
  const bool is_from_canvas = has_canvas_names(items);
  std::map<std::string, Portfolio> portfolios;
  for (const Item& item : items) {
    if (is_metadata(item)) continue;
    const std::string& top = item.parts.front();
    if (const std::optional<Label> label =
            labels.contains(top) ? labels.at(top) : label_for(item, is_from_canvas)) {
      hand_over(item, *label, portfolios);
    } else {
      leave_out(item);
    }
  }
  for (const auto& [folder, label] : labels) {
    if (portfolios.contains(label.students.front().key)) continue;
    hand_over({.parts = {folder}, .refusal = "is listed in the export, but is not in it"}, label,
              portfolios);
  }
  for (auto& [key, portfolio] : portfolios) roster.portfolios.push_back(std::move(portfolio));
  return roster;
}

}  // namespace ladder::classroom
