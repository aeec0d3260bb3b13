#include <backtrace.h>

#include "cpu_device/runtime/reporting/debug_info.hpp"

namespace ladder::cpu_device {
namespace {

int add_frame(void* frames, Address /*instruction*/, const char* file, int line,
              const char* function) {
  if (file != nullptr) {
    static_cast<std::vector<SourceFrame>*>(frames)->push_back(
        {file, line, function == nullptr ? "" : function});
  }
  return 0;
}

/// Code without debug information is expected, and simply has no frames.
void ignore_error(void* /*data*/, const char* /*message*/, int /*error*/) {}

void keep_symbol(void* name, Address /*instruction*/, const char* symbol, Address /*start*/,
                 Address /*bytes*/) {
  if (symbol != nullptr) *static_cast<std::string*>(name) = symbol;
}

backtrace_state* this_process() {
  static backtrace_state* const state =
      backtrace_create_state(nullptr, /*threaded=*/1, ignore_error, nullptr);
  return state;
}

}  // namespace

std::string symbol_at(Address instruction) {
  std::string name;
  backtrace_syminfo(this_process(), instruction, keep_symbol, ignore_error, &name);
  return name;
}

std::vector<SourceFrame> source_frames(Address instruction) {
  std::vector<SourceFrame> frames;
  backtrace_pcinfo(this_process(), instruction, add_frame, ignore_error, &frames);
  return frames;
}

}  // namespace ladder::cpu_device
