/// @file
/// Findings for a process of checked code that ended before its time.
#pragma once

#include "common/report/finding.hpp"

namespace ladder {

Finding death_by_signal(int signal);
Finding early_exit(int status);

}  // namespace ladder
