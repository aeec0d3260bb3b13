#include "cpu_device/runtime/execution/site_table.hpp"

namespace ladder::cpu_device {

Place SiteTable::place(unsigned number) const {
  const auto found = stacks_.find(number);
  return found == stacks_.end() ? Place() : found->second.place();
}

unsigned SiteTable::search(Address key, const Thread& thread, Caller caller) {
  constexpr unsigned most_probes = 32;
  for (unsigned probe = 0; probe < most_probes; ++probe) {
    const unsigned slot = (key + probe) % Stamp::site_count;
    if (slot == 0) continue;
    if (keys_[slot] == 0) {
      keys_[slot] = key;
      stacks_[slot] = CallStack::walk(caller, thread.stack);
    }
    if (keys_[slot] == key) return slot;
  }
  return 0;
}

}  // namespace ladder::cpu_device
