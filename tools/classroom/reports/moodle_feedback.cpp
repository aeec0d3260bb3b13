#include "tools/classroom/reports/moodle_feedback.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/classroom/reports/feedback_page.hpp"

namespace ladder::classroom {

Files moodle_feedback(const std::vector<Standing>& standings, const Assignment& assignment) {
  Files files;
  for (const Standing& standing : standings) {
    const Student owner = standing.submitter.value_or(Student{});
    if (owner.system != "moodle" || owner.id == moodle_default_group) continue;
    // Moodle reads the id after the first underscore. Before version 4.1 it needs the last one too.
    std::string name = owner.name;
    std::replace(name.begin(), name.end(), '_', ' ');
    const std::string path =
        fmt::format("{}_{}_assignsubmission_file_/feedback.html", name, owner.id);
    if (files.contains(path)) continue;
    files[path] = standing.is_in_team ? team_page(standing, assignment)
                                      : feedback_page(standing, assignment, Reach::page);
  }
  return files;
}

}  // namespace ladder::classroom
