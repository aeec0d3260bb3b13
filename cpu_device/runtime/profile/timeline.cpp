#include "cpu_device/runtime/profile/timeline.hpp"

#include <algorithm>

namespace ladder::cpu_device {

void Timeline::add(const Operation& operation, bool is_kernel, Ticket ticket,
                   const StreamOrder& order) {
  operations_.push_back(operation);
  const auto may_overlap = [&](Ticket earlier) { return !order.precedes(earlier, ticket.stream); };
  if (is_kernel) {
    last_kernels_[ticket.stream] = ticket;
    for (auto& [stream, copies] : lone_copies_) {
      for (; !copies.empty() && may_overlap(copies.back().ticket); copies.pop_back())
        overlapped_copies_.push_back(copies.back().engine);
    }
  } else if (operation.engine != Engine::compute) {
    if (std::any_of(last_kernels_.begin(), last_kernels_.end(),
                    [&](const auto& kernel) { return may_overlap(kernel.second); })) {
      overlapped_copies_.push_back(operation.engine);
    } else {
      lone_copies_[ticket.stream].push_back({ticket, operation.engine});
    }
  }
}

double Timeline::overlap(std::initializer_list<Engine> engines) const {
  double copies = 0;
  double overlapped = 0;
  for (const Engine engine : engines) {
    for (const Operation& operation : operations_) copies += operation.engine == engine ? 1 : 0;
    for (const Engine other : overlapped_copies_) overlapped += other == engine ? 1 : 0;
  }
  return copies == 0 ? 0 : overlapped / copies;
}

std::vector<Operation> Timeline::operations() const {
  double origin_seconds = operations_.empty() ? 0 : operations_.front().start_seconds;
  for (const Operation& operation : operations_)
    origin_seconds = std::min(origin_seconds, operation.start_seconds);
  std::vector<Operation> shifted = operations_;
  for (Operation& operation : shifted) {
    operation.start_seconds -= origin_seconds;
    operation.end_seconds -= origin_seconds;
  }
  return shifted;
}

}  // namespace ladder::cpu_device
