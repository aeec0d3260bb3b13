/// @file
/// Numbers the places in a kernel that access memory, so that a stamp can name one in ten bits.
#pragma once

#include <array>
#include <map>

#include "cpu_device/runtime/execution/thread.hpp"
#include "cpu_device/runtime/execution/thread_order.hpp"

namespace ladder::cpu_device {

class SiteTable {
 public:
  /// 0, which has no place, if the table is too full. An instruction has a number for each caller
  /// of its function, since in a library's helper it is the caller that matters.
  unsigned number_of(const Thread& thread, Caller caller) {
    const Address key = caller.site + caller.outer().site * 0x10001;
    const unsigned slot = key % Stamp::site_count;
    return keys_[slot] == key ? slot : search(key, thread, caller);
  }

  Place place(unsigned number) const;

 private:
  unsigned search(Address key, const Thread& thread, Caller caller);

  std::array<Address, Stamp::site_count> keys_{};
  std::map<unsigned, CallStack> stacks_;
};

}  // namespace ladder::cpu_device
