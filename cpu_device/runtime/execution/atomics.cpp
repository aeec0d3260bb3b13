// Only one thread of a kernel runs at a time, so an atomic is a checked read, change and write.
#include <fmt/core.h>
#include <ladder/atomics.h>

#include <algorithm>
#include <limits>
#include <type_traits>

#include "cpu_device/rewriter/source_text.hpp"
#include "cpu_device/runtime/execution/kernel_access.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

/// `Access::write` stands for an exchange.
void check_atomic(ByteRange range, Access access, Caller caller) {
  Thread& thread = kernel_thread();
  if ((range.start & (range.size() - 1)) != 0) {
    check_alignment(thread, range.start, range.size(), "an atomic's operand");
  }
  const Buffer* buffer = access == Access::write
                             ? check_atomic_store(thread, range, caller)
                             : check_synchronizing_access(thread, range, access, caller);
  if (buffer == nullptr) {
    report(Kind::wrong_memory, here(),
           "This atomic is on a local variable, which no other thread can see.\n"
           "Atomics work on global and shared memory only.");
    Scheduler::abandon(cudaErrorIllegalAddress);
  }
  thread.launch->has_global_atomics |= buffer->space != Space::shared;
}

/// `__CUDA_ARCH__` is defined on both sides here. So in a file that tests it, the host rightly
/// comes to atomics that were meant for the device.
bool is_in_device_branch_on_host() {
  if (running_thread != nullptr) return false;
  static const bool has_branches =
      read_source(here().file).value_or("").find("__CUDA_ARCH__") != std::string::npos;
  return has_branches;
}

/// Returns the old value.
template <typename Value, typename Change>
Value update(Value* address, Access access, Caller caller, Change change) {
  if (!is_in_device_branch_on_host())
    check_atomic(bytes_at(address, sizeof(Value)), access, caller);
  const Value old = *address;
  *address = change(old);
  return old;
}

void report_counter(Caller caller, const std::string& what, Severity severity) {
  if (!is_first_at(Kind::overflow, caller.site)) return;
  report(Kind::overflow, here(), what + "\nHow large can the total get, and which type holds that?",
         severity);
}

template <typename Value>
Value checked_sum(Value old, Value operand, Caller caller) {
  Value sum{};
  if constexpr (std::is_floating_point_v<Value>) {
    sum = old + operand;
    if (operand == 1 && sum == old &&
        old == Value(std::uint64_t{1} << std::numeric_limits<Value>::digits)) {
      report_counter(
          caller,
          fmt::format("This counter is stuck at {:.0f}: adding 1 no longer changes it.", old),
          Severity::error);
    }
  } else if (__builtin_add_overflow(old, operand, &sum) && sizeof(Value) == 4) {
    // Unsigned sums may wrap on purpose, and always do when they stand for a subtraction.
    if (std::is_signed_v<Value> || static_cast<int>(operand) > 0) {
      report_counter(caller,
                     fmt::format("{} + {} does not fit in this 32-bit counter.", old, operand),
                     std::is_signed_v<Value> ? Severity::error : Severity::warning);
    }
  }
  return sum;
}

template <typename Value>
Value add_value(Value* address, Value operand, Caller caller) {
  return update(address, Access::atomic, caller,
                [&](Value old) { return checked_sum(old, operand, caller); });
}

}  // namespace
}  // namespace ladder::cpu_device

namespace device = ladder::cpu_device;

#define LADDER_IN_EVERY_SCOPE(Type, name, parameters, result) \
  Type name parameters { return result; }                     \
  Type name##_block parameters { return result; }             \
  Type name##_system parameters { return result; }

#define LADDER_DEFINE_ATOMIC(name, Type, new_value)                                    \
  LADDER_IN_EVERY_SCOPE(Type, name, (Type * address, Type operand),                    \
                        device::update(address, device::Access::atomic, LADDER_CALLER, \
                                       [&](Type old) -> Type { return new_value; }))

#define LADDER_DEFINE_ADD(Type)                                          \
  LADDER_IN_EVERY_SCOPE(Type, atomicAdd, (Type * address, Type operand), \
                        device::add_value(address, operand, LADDER_CALLER))

#define LADDER_DEFINE_EXCHANGE(Type)                                                  \
  LADDER_IN_EVERY_SCOPE(Type, atomicExch, (Type * address, Type operand),             \
                        device::update(address, device::Access::write, LADDER_CALLER, \
                                       [&](Type /*old*/) { return operand; }))

#define LADDER_DEFINE_CAS(Type)                                                         \
  LADDER_IN_EVERY_SCOPE(Type, atomicCAS, (Type * address, Type expected, Type desired), \
                        device::update(address, device::Access::poll, LADDER_CALLER,    \
                                       [&](Type old) { return old == expected ? desired : old; }))

#define LADDER_DEFINE_EXTREMES(Type)                            \
  LADDER_DEFINE_ATOMIC(atomicMin, Type, std::min(old, operand)) \
  LADDER_DEFINE_ATOMIC(atomicMax, Type, std::max(old, operand))

#define LADDER_DEFINE_INTEGER_ATOMICS(Type)              \
  LADDER_DEFINE_ADD(Type)                                \
  LADDER_DEFINE_EXCHANGE(Type)                           \
  LADDER_DEFINE_CAS(Type)                                \
  LADDER_DEFINE_EXTREMES(Type)                           \
  LADDER_DEFINE_ATOMIC(atomicAnd, Type, (old & operand)) \
  LADDER_DEFINE_ATOMIC(atomicOr, Type, old | operand)    \
  LADDER_DEFINE_ATOMIC(atomicXor, Type, old ^ operand)

LADDER_DEFINE_INTEGER_ATOMICS(int)
LADDER_DEFINE_INTEGER_ATOMICS(unsigned)
LADDER_DEFINE_INTEGER_ATOMICS(unsigned long long)
LADDER_DEFINE_ADD(float)
LADDER_DEFINE_ADD(double)
LADDER_DEFINE_EXCHANGE(float)
LADDER_DEFINE_EXTREMES(long long)
LADDER_DEFINE_CAS(unsigned short)
LADDER_DEFINE_ATOMIC(atomicSub, int, static_cast<int>(static_cast<unsigned>(old) - operand))
LADDER_DEFINE_ATOMIC(atomicSub, unsigned, old - operand)
LADDER_DEFINE_ATOMIC(atomicInc, unsigned, old >= operand ? 0 : old + 1)
LADDER_DEFINE_ATOMIC(atomicDec, unsigned, old == 0 || old > operand ? operand : old - 1)
