#include "cpu_device/runtime/execution/fiber.hpp"

#include <boost/context/fiber.hpp>
#include <new>
#include <utility>
#include <vector>

#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/limits.hpp"
#include "cpu_device/runtime/memory/pages.hpp"

namespace ladder::cpu_device {
namespace {

constexpr size_t guard_bytes = size_t{64} << 10;
constexpr size_t runtime_stack_bytes = size_t{128} << 10;  ///< For printf, and to word a finding.

struct FiberPool {
  std::vector<std::unique_ptr<Fiber>> all;
  std::vector<Fiber*> idle;
};

/// Lends Boost a stack that outlives the context on it.
struct BorrowedStack {
  ByteRange range;

  boost::context::stack_context allocate() const {
    boost::context::stack_context stack;
    stack.size = range.size();
    stack.sp = to_pointer(range.end);
    return stack;
  }
  void deallocate(boost::context::stack_context& /*stack*/) const noexcept {}
};

Fiber* running_fiber = nullptr;
/// Where the fiber that is being switched to must put the one that it came from.
boost::context::fiber* suspended_slot = nullptr;

}  // namespace

struct Fiber::Context {
  boost::context::fiber suspended;
  ZeroPages pages;
};

Fiber::Fiber() : context_(std::make_unique<Context>()) {}
Fiber::~Fiber() = default;

Fiber& Fiber::host() { return lasting<Fiber>(); }

Fiber& Fiber::take(void (*entry)()) {
  auto& pool = lasting<FiberPool>();
  if (pool.idle.empty()) {
    Fiber& fiber = *pool.all.emplace_back(std::make_unique<Fiber>());
    ZeroPages& pages = fiber.context_->pages;
    pages = ZeroPages(guard_bytes + runtime_stack_bytes + limits::local_bytes);
    const Address start = to_address(pages.data());
    set_accessible(start, guard_bytes, false);
    // Stacks that all began at the same place in a page would compete for a few cache lines.
    const size_t stagger_bytes = pool.all.size() * 1280 % guard_bytes;
    fiber.stack_ = {start + guard_bytes, start + pages.size() - stagger_bytes};
    fiber.give_back();
  }
  Fiber& fiber = *pool.idle.back();
  pool.idle.pop_back();
  if (!fiber.context_->suspended && &fiber != running_fiber) {
    fiber.context_->suspended = {std::allocator_arg, BorrowedStack{fiber.stack_},
                                 [entry](boost::context::fiber&& from) {
                                   *suspended_slot = std::move(from);
                                   entry();
                                   return boost::context::fiber();
                                 }};
  }
  return fiber;
}

void Fiber::give_back() { lasting<FiberPool>().idle.push_back(this); }

void Fiber::abandon_all() {
  auto& pool = lasting<FiberPool>();
  pool.idle.clear();
  for (const auto& fiber : pool.all) {
    // Destroying it would throw an exception through the kernel, and run more of its code.
    new (&fiber->context_->suspended) boost::context::fiber();
    fiber->give_back();
  }
}

void Fiber::switch_to() {
  Fiber* const from = running_fiber == nullptr ? &host() : running_fiber;
  if (from == this) return;
  running_fiber = this;
  suspended_slot = &from->context_->suspended;
  boost::context::fiber resumer = std::move(context_->suspended).resume();
  *suspended_slot = std::move(resumer);
}

}  // namespace ladder::cpu_device
