/// @file
/// What every program of the course does: it refuses in one line, names its device, saves reports.
#pragma once

#include <functional>
#include <string>

#include "common/program/choices.hpp"
#include "common/report/json.hpp"

namespace ladder {

/// Runs `work`, and turns a refusal into its one line and the exit status 2.
int run_or_refuse(const std::function<int()>& work);

/// Names the device, unless `ladder` started this process and has done so.
void print_device_line();

/// Writes a JSON report with this device's name.
/// @throws UsageError if the file cannot be written, or holds anything but JSON.
void save_report(const std::string& path, const Json::Members& members);
void save_json(const std::string& path, const Json& report);

}  // namespace ladder
