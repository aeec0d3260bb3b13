/// @file
/// The instructor's page.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/likeness/likeness.hpp"
#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

/// What needs a look, the distribution, the commonest mistakes, the fastest code and every total.
std::string class_page(const std::vector<Standing>& standings, const Assignment& assignment,
                       const std::vector<Likeness>& likenesses,
                       const std::vector<std::string>& notices);

}  // namespace ladder::classroom
