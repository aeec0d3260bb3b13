/// @file
/// How the checks speak: each finding once, and a cause before its consequences.
#pragma once

#include <string>

#include "common/report/finding.hpp"
#include "cpu_device/runtime/reporting/places.hpp"

namespace ladder::cpu_device {

/// Does nothing if this kind has already been reported at this place.
void report(Kind kind, const Place& place, const std::string& message,
            Severity severity = Severity::error);

/// Whether this is the first fault of its kind at `site`. It spares a check that fires in every
/// thread the cost of wording the same message again.
bool is_first_at(Kind kind, Address site);

/// Two lines that each start with their place, for a conflict.
std::string both_sides(const Place& place, const std::string& action, const Place& other_place,
                       const std::string& other_action);

/// While one of these lives, nothing is reported.
class Muted {
 public:
  Muted();
  Muted(const Muted&) = delete;
  Muted& operator=(const Muted&) = delete;
  ~Muted();
};

bool is_muted();

/// Ends the process at once, with what it has printed so far.
[[noreturn]] void end_process(int status);

/// Ends the process, because it uses valid CUDA that the CPU device lacks.
[[noreturn]] void refuse_feature(const std::string& feature);

}  // namespace ladder::cpu_device
