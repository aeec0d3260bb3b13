/// @file
/// Numbers for people: three significant digits, and the unit that suits their size.
#pragma once

#include <string>

#include "common/report/measurement.hpp"

namespace ladder {

std::string format_number(double value);                ///< "0.0213", "4.50", "3060"
std::string format_count(double count);                 ///< "16,777,216"
std::string format_seconds(double seconds);             ///< "12.3 µs"
std::string format_bytes(double bytes);                 ///< "384 MiB"
std::string format_flop_rate(double flops_per_second);  ///< "4.90 TFLOP/s"
std::string format_byte_rate(double bytes_per_second);  ///< "3060 GB/s"
std::string format_rate(Work work, double per_second);  ///< Either, or "642 Gsamples/s"
std::string format_ratio(double ratio);                 ///< "1.25x", or "1/4219" when tiny
std::string format_percent(double share);               ///< "87%" for 0.87

/// "1 case", "12 cases".
std::string count_of(double count, const std::string& noun);

}  // namespace ladder
