#include "tools/classroom/commands/class_gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/classroom/digest.hpp"
#include "tools/classroom/gradebook/entry.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using classroom::Gradebook;

fs::path own_copy(const Options& options) { return fs::path(options.out) / gradebook_name; }

bool fills_own_copy(const Options& options) {
  std::error_code one_is_absent;
  return options.gradebook.empty() ||
         fs::equivalent(options.gradebook, own_copy(options), one_is_absent);
}

/// Nothing if it is gone, or is past reading. Whatever it holds is kept in replaced/.
std::optional<Gradebook> last_copy_like(const Gradebook& gradebook, const Options& options) {
  try {
    return Gradebook(own_copy(options), gradebook.heading(Gradebook::Field::grade),
                     gradebook.heading(Gradebook::Field::comment));
  } catch (const toolchain::SetupError&) {
    return std::nullopt;
  }
}

}  // namespace

bool are_anonymous(const std::vector<classroom::Student>& students) {
  return std::any_of(students.begin(), students.end(), [](const classroom::Student& student) {
    return student.system == classroom::anonymous_canvas;
  });
}

std::optional<Gradebook> open_gradebook(const Options& options,
                                        const std::vector<classroom::Student>& students) {
  const classroom::Ledger ledger = classroom::GradedFolder(options.out).ledger();
  if (are_anonymous(students)) return std::nullopt;
  if (options.gradebook.empty() && (ledger.column.empty() || !fs::exists(own_copy(options))))
    return std::nullopt;

  std::vector<std::string> names;
  for (const classroom::Student& student : students) {
    if (student.system == "moodle") names.push_back(student.name);
  }
  Gradebook gradebook(
      options.gradebook.empty() ? own_copy(options) : fs::path(options.gradebook),
      options.column.empty() ? ledger.column : options.column,
      options.comments_column.empty() ? ledger.comments_column : options.comments_column, names);
  const fs::path kept_groups = fs::path(options.out) / groups_name;
  if (!options.groups.empty() || fs::exists(kept_groups))
    gradebook.read_groups(options.groups.empty() ? kept_groups : fs::path(options.groups));
  return gradebook;
}

std::vector<std::string> fill_gradebook(const Options& options, Gradebook& gradebook,
                                        std::vector<classroom::Standing>& standings,
                                        classroom::Store& store) {
  classroom::EntryOptions entry{.last_copy = last_copy_like(gradebook, options),
                                .replace_grades = options.replace_grades};
  if (!fills_own_copy(options)) {
    entry.export_stamp =
        fmt::format("{} {}", classroom::short_digest(gradebook.text()),
                    fs::last_write_time(options.gradebook).time_since_epoch().count());
  }
  classroom::Ledger ledger = store.contents().ledger();
  std::vector<std::string> notices = enter_grades(standings, gradebook, ledger, entry);
  if (options.gradebook.empty()) {
    notices.emplace_back(
        "gradebook.csv comes from an earlier export. If you have changed any grade online since, "
        "export it again and pass --gradebook.");
  }
  store.publish(gradebook_name, gradebook.text());
  store.save(ledger);
  if (!options.groups.empty()) store.publish(groups_name, read_file(options.groups));
  return notices;
}

}  // namespace ladder
