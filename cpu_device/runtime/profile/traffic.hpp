/// @file
/// Groups the accesses of threads that ran one after another into the requests of a warp.
///
/// Each lane leaves a trace of its basic blocks and accesses. The traces are then replayed in step,
/// as a warp would run them: of the places where lanes stand, the one in the deepest call goes
/// first, and then the one at the lowest address, with all the lanes that stand there.
#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "cpu_device/inspect.hpp"
#include "cpu_device/runtime/execution/thread.hpp"
#include "cpu_device/runtime/memory/buffer.hpp"
#include "cpu_device/runtime/profile/request_cost.hpp"

namespace ladder::cpu_device {

class Traffic {
 public:
  void start_kernel(const std::string& name) { counts_ = &counts_by_kernel_[name]; }

  /// Returns whether the trace has grown so long that the other lanes should catch up.
  bool add_basic_block(const Thread& thread, Caller caller);
  void add_access(const Thread& thread, Caller caller, const Buffer& buffer, ByteRange range,
                  Access access);

  /// Replays the running warp's traces, until a lane that may still add to its own has none left.
  void replay(unsigned running_lanes);

  std::vector<LineTraffic> lines() const;

  /// How often each basic block ran, by the address of its code.
  const std::unordered_map<Address, std::int64_t>& basic_block_runs() const { return block_runs_; }

 private:
  struct Step {
    /// Lower goes first: the frame's height on the stack, and then the code's address.
    std::pair<Address, Address> position;
    Address address = 0;
    Address outer_site = 0;
    std::uint8_t bytes = 0;  ///< 0 for a basic block.
    bool shared = false;
    bool store = false;
  };

  struct Trace {
    std::vector<Step> steps;
    size_t next = 0;
  };

  /// Site, the site that called its function, bytes, shared, store.
  using Instruction = std::tuple<Address, Address, int, bool, bool>;

  void add_step(const Thread& thread, Caller caller, Step step);
  void replay_step();
  void count_request(const Step& step, const Request& request);
  void count_piece(LineTraffic& traffic, const Request& request);

  std::array<Trace, limits::warp_lanes> traces_;
  unsigned traced_lanes_ = 0;  ///< Those with steps left to replay.

  struct Tally {
    LineTraffic traffic;
    int worst_cost = 0;
  };
  std::map<std::string, std::map<Instruction, Tally>> counts_by_kernel_;
  std::map<Instruction, Tally>* counts_ = nullptr;
  std::unordered_map<Address, std::int64_t> block_runs_;

  /// Who made the latest requests that one wide request could replace, and the last of those.
  std::vector<LineTraffic*> pieces_;
  Request last_piece_{};
};

}  // namespace ladder::cpu_device
