#include "common/program/program.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <new>

#include "common/device/errors.hpp"
#include "common/device/properties.hpp"
#include "common/program/values.hpp"
#include "common/report/records.hpp"
#include "common/report/serialize.hpp"
#include "common/verify/fault.hpp"

namespace ladder {
namespace {

constexpr int exit_fell_short = 1;
constexpr int exit_refused = 2;

int refuse(const std::string& message) {
  std::fflush(stdout);
  emit(Refused{message});
  return exit_refused;
}

}  // namespace

int run_or_refuse(const std::function<int()>& work) {
  try {
    return work();
  } catch (const UsageError& error) {
    return refuse(error.what());
  } catch (const device::Unavailable& error) {
    return refuse(error.what());
  } catch (const std::bad_alloc&) {
    return refuse("The host is out of memory: choose a smaller size.");
  } catch (const std::exception& error) {
    emit(verify::error(Kind::crash, error.what()));
    return exit_fell_short;
  }
}

void print_device_line() {
  const std::string& name = device::properties().name;
  if (std::getenv(records_variable) == nullptr) fmt::print("Device: {}\n", name);
}

void save_report(const std::string& path, const Json::Members& members) {
  save_json(path, make_report(device::properties().name, members));
}

void save_json(const std::string& path, const Json& report) {
  if (Json::is_other_file(path)) {
    throw UsageError(
        fmt::format("{} is not a report, so it was left alone: name another file.", path));
  }
  try {
    report.save(path);
  } catch (const std::runtime_error&) {
    throw UsageError(fmt::format("Cannot write {}: name a file in a folder of yours.", path));
  }
}

}  // namespace ladder
