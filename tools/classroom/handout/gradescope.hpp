/// @file
/// A Gradescope autograder: a handout, a course file, and the two scripts in gradescope/.
#pragma once

#include <filesystem>
#include <string>

#include "tools/classroom/assignment.hpp"
#include "tools/classroom/policy.hpp"

namespace ladder::handout {

/// The bytes of the zip. Submissions run beside what it holds, so it has no solution and no seed.
/// It has the hidden cases, which its set-up keeps from them.
/// Limits are lowered to fit Gradescope's default of half a CPU, 768 MB and 10 minutes.
std::string autograder_zip(const std::filesystem::path& handout, const Course& course,
                           const std::vector<classroom::Task>& tasks, classroom::Policy policy);

}  // namespace ladder::handout
