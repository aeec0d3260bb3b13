/// @file
/// Of cooperative groups, the CPU device has the block, its tiles of up to one warp, and the ranks
/// of the grid.
#pragma once

#include "ladder/builtins.h"
#include "ladder/warp.h"

namespace cooperative_groups {

/// A block, or a run of neighbouring lanes of one warp.
class thread_group {
 public:
  thread_group(unsigned thread_count, bool whole_block)
      : thread_count_(thread_count), whole_block_(whole_block) {}

  unsigned size() const { return thread_count_; }
  unsigned num_threads() const { return thread_count_; }
  unsigned thread_rank() const { return rank_in_block() % thread_count_; }

  LADDER_INLINE void sync() const { whole_block_ ? __syncthreads() : __syncwarp(lanes()); }

 protected:
  static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  unsigned first_lane() const { return rank_in_block() % warpSize - thread_rank(); }
  unsigned lanes() const { return 0xffffffff >> (warpSize - thread_count_) << first_lane(); }

 private:
  unsigned thread_count_;
  bool whole_block_;
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(blockDim.x * blockDim.y * blockDim.z, true) {}

  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

template <unsigned Lanes, typename Parent = void>
class thread_block_tile : public thread_group {
  static_assert(Lanes <= warpSize, "not supported on the CPU device: tiles wider than a warp");

 public:
  explicit thread_block_tile(const thread_group& parent)
      : thread_group(Lanes, false),
        meta_rank_(parent.thread_rank() / Lanes),
        meta_size_((parent.size() + Lanes - 1) / Lanes) {}

  static constexpr unsigned size() { return Lanes; }
  static constexpr unsigned num_threads() { return Lanes; }
  unsigned meta_group_rank() const { return meta_rank_; }
  unsigned meta_group_size() const { return meta_size_; }

  template <typename Value>
  Value shfl(Value value, int rank) const {
    return __shfl_sync(lanes(), value, rank, Lanes);
  }
  template <typename Value>
  Value shfl_up(Value value, int distance) const {
    return __shfl_up_sync(lanes(), value, distance, Lanes);
  }
  template <typename Value>
  Value shfl_down(Value value, int distance) const {
    return __shfl_down_sync(lanes(), value, distance, Lanes);
  }
  template <typename Value>
  Value shfl_xor(Value value, int flipped_bits) const {
    return __shfl_xor_sync(lanes(), value, flipped_bits, Lanes);
  }

  int any(int predicate) const { return __any_sync(lanes(), predicate); }
  int all(int predicate) const { return __all_sync(lanes(), predicate); }
  unsigned ballot(int predicate) const { return __ballot_sync(lanes(), predicate) >> first_lane(); }

 private:
  unsigned meta_rank_;
  unsigned meta_size_;
};

class grid_group {
 public:
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long size() { return num_blocks() * thread_block().size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }

  /// Blocks run one after another here. As a template, this is refused only where it is called.
  template <bool Supported = false>
  static void sync() {
    static_assert(Supported, "not supported on the CPU device: a barrier for the whole grid");
  }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }

template <unsigned Lanes>
thread_block_tile<Lanes> tiled_partition(const thread_group& parent) {
  return thread_block_tile<Lanes>(parent);
}

inline thread_group tiled_partition(const thread_group& /*parent*/, unsigned lanes) {
  return {lanes, false};
}

LADDER_INLINE void sync(const thread_group& group) { group.sync(); }

template <bool Supported = false>
void sync(const grid_group& /*grid*/) {
  grid_group::sync<Supported>();
}

}  // namespace cooperative_groups
