#include "common/report/endings.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace ladder {
namespace {

const char* advice_for(int signal) {
  switch (signal) {
    case SIGSEGV:
    case SIGBUS:
      return "\nDoes host code use a device pointer, or index past the end of an array?";
    case SIGFPE:
      return "\nDoes it divide by an integer that can be 0?";
    case SIGABRT:
      return "\nDid an assertion fail, or was an exception not caught?";
    case SIGKILL:
      return "\nThe system does that when memory runs out. How much does the code allocate?";
    default:
      return "";
  }
}

}  // namespace

Finding death_by_signal(int signal) {
  return {Kind::crash, Severity::error, "", 0,
          fmt::format("The program was killed by {}.{}", strsignal(signal), advice_for(signal))};
}

Finding early_exit(int status) {
  return {Kind::crash, Severity::error, "", 0,
          fmt::format("The program exited with status {} before the checks were over.\n"
                      "A step must return to its caller. Is there a call to exit?",
                      status)};
}

}  // namespace ladder
