#include "cpu_device/runtime/hooks/signals.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <exception>

#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

std::string explain_bad_address(Address address) {
  constexpr size_t guard_reach_bytes = size_t{64} << 10;

  if (address < guard_reach_bytes) return "The program crashed on a null pointer.";
  return fmt::format(
      "The program crashed on address {:#x}.\nIs a pointer unset, an index out of "
      "range, or a local array too large for the stack?",
      address);
}

// Little of this is safe in a signal handler. The process is lost anyway, so it is worth the try,
// and the alarm ends it should the try get stuck.
void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  const bool is_bad_address = signal == SIGSEGV || signal == SIGBUS;
  const Address address = to_address(info->si_addr);
  Buffer* const buffer = is_bad_address ? arena.owner(address) : nullptr;
  alarm(10);
  if (buffer != nullptr) {
    report_forbidden_host_access(*buffer, address, "touches");
  }
  report(Kind::crash, here(),
         is_bad_address ? explain_bad_address(address)
                        : fmt::format("The program crashed: {}.", strsignal(signal)));
  end_process(1);
}

[[noreturn]] void on_terminate() {
  std::string message = "The program called std::terminate.";
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    message = fmt::format("Nothing caught this exception: {}", error.what());
  } catch (...) {
    message = "Nothing caught an exception.";
  }
  report(Kind::crash, here(), message);
  end_process(1);
}

}  // namespace

void catch_crashes() {
  // The handler needs a stack of its own, since the crash may be the end of the usual one.
  alignas(16) static char handler_stack[size_t{512} << 10];
  const stack_t stack{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);

  struct sigaction action = {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
  std::set_terminate(on_terminate);
}

}  // namespace ladder::cpu_device
