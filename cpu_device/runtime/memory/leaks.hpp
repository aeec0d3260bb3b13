/// @file
/// What a program has not freed or destroyed by its end.
#pragma once

namespace ladder::cpu_device {

void report_leaks();

}  // namespace ladder::cpu_device
