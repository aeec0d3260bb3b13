/// @file
/// The copies and kernels of a profile, and how many of the copies could hide behind a kernel.
#pragma once

#include <map>
#include <vector>

#include "cpu_device/inspect.hpp"
#include "cpu_device/runtime/streams/stream_order.hpp"

namespace ladder::cpu_device {

class Timeline {
 public:
  /// `ticket` is the last operation of its stream.
  void add(const Operation& operation, bool is_kernel, Ticket ticket, const StreamOrder& order);

  /// Times count from the start of the first.
  std::vector<Operation> operations() const;

  /// The share of these engines' copies that a kernel may run beside.
  double overlap(std::initializer_list<Engine> engines) const;

 private:
  struct Copy {
    Ticket ticket;
    Engine engine;
  };

  std::vector<Operation> operations_;
  std::map<StreamId, Ticket> last_kernels_;
  std::map<StreamId, std::vector<Copy>> lone_copies_;  ///< That no kernel may yet run beside.
  std::vector<Engine> overlapped_copies_;
};

}  // namespace ladder::cpu_device
