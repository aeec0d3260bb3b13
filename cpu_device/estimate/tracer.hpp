/// @file
/// The observer of a sampled block. It also keeps the block within its memory, since optimised code
/// has no other checks, and can undo what the block wrote.
#pragma once

#include "cpu_device/estimate/loop_skipper.hpp"
#include "cpu_device/estimate/trace.hpp"

namespace ladder::cpu_device::estimate {

class Tracer : public engine::Observer {
 public:
  Tracer(const Launch& launch, const std::vector<Work>& work, const Memory& memory);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  /// Gives global memory back what it held.
  ~Tracer() override;

  /// @throws NoEstimate
  BlockTrace trace(std::int64_t block);

  /// What the blocks so far have cost, counted in simple instructions.
  std::int64_t effort() const { return effort_; }

  const std::vector<Loop>& loops() const { return loops_; }
  const std::vector<Allocation>& allocations() const { return allocations_; }

  bool wants_instructions() const override { return true; }
  void on_instruction(const engine::Warp& warp, const engine::Instruction& instruction) override;
  void on_request(const engine::Warp& warp, const engine::Request& request) override;
  void on_synchronization(const engine::Warp& warp, const engine::Synchronization& event) override;

 private:
  struct OldBytes {
    char* place;
    int count;
    std::array<char, 16> bytes;
  };

  Access& last_access_of(const engine::Warp& warp);
  void require_inside_shared(const engine::Request& request) const;
  std::uint16_t allocation_of(u64 address, int bytes);
  void end_phase();

  const Launch& launch_;
  const std::vector<Work>& work_;
  const Memory& memory_;
  std::vector<Loop> loops_;
  std::vector<const Loop*> loop_at_;
  std::vector<Allocation> allocations_;
  std::vector<OldBytes> overwritten_;
  std::vector<LoopSkipper> skippers_;
  BlockTrace block_;
  std::int64_t effort_ = 0;
  std::int64_t most_effort_ = 0;
  engine::Grid grid_;  // Last, since it asks this observer a question.
};

}  // namespace ladder::cpu_device::estimate
