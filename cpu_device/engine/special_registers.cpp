#include "cpu_device/engine/special_registers.hpp"

#include "cpu_device/engine/grid.hpp"

namespace ladder::cpu_device::engine {
namespace {

template <int Axis>
u32 thread_index(const Warp& warp, int lane) {
  return coordinates_in(warp.grid->shape.threads, warp.first_thread() + lane)[Axis];
}

template <int Axis>
u32 block_size(const Warp& warp, int /*lane*/) {
  return warp.grid->shape.threads[Axis];
}

template <int Axis>
u32 block_index(const Warp& warp, int /*lane*/) {
  return warp.block->coordinates[Axis];
}

template <int Axis>
u32 grid_size(const Warp& warp, int /*lane*/) {
  return warp.grid->shape.blocks[Axis];
}

template <u32 Value>
u32 always(const Warp& /*warp*/, int /*lane*/) {
  return Value;
}

template <bool Lower, bool Own, bool Higher>
u32 lane_mask(const Warp& /*warp*/, int lane) {
  const Lanes lower = lane_bit(lane) - 1;
  return (Lower ? lower : 0) | (Own ? lane_bit(lane) : 0) | (Higher ? ~lower << 1 : 0);
}

u32 lane_index(const Warp& /*warp*/, int lane) { return lane; }
u32 warp_index(const Warp& warp, int /*lane*/) { return warp.index; }
u32 multiprocessors(const Warp& warp, int /*lane*/) { return warp.grid->shape.multiprocessors; }
u32 multiprocessor(const Warp& warp, int /*lane*/) {
  return warp.block->number % multiprocessors(warp, 0);
}
u32 dynamic_bytes(const Warp& warp, int /*lane*/) { return warp.grid->shape.dynamic_shared_bytes; }

/// The driver gives cooperative groups their workspace in two halves.
template <int Shift>
u32 workspace(const Warp& warp, int /*lane*/) {
  return warp.grid->shape.workspace >> Shift;
}

constexpr bool by_block = true;

// Without a launch in clusters, each block is a cluster of its own.
constexpr SpecialRegister registers[] = {
    {"%tid.x", thread_index<0>},
    {"%tid.y", thread_index<1>},
    {"%tid.z", thread_index<2>},
    {"%ntid.x", block_size<0>},
    {"%ntid.y", block_size<1>},
    {"%ntid.z", block_size<2>},
    {"%ctaid.x", block_index<0>, by_block},
    {"%ctaid.y", block_index<1>, by_block},
    {"%ctaid.z", block_index<2>, by_block},
    {"%nctaid.x", grid_size<0>},
    {"%nctaid.y", grid_size<1>},
    {"%nctaid.z", grid_size<2>},
    {"%laneid", lane_index},
    {"%warpid", warp_index},
    {"%nwarpid", always<64>},
    {"WARP_SZ", always<lane_count>},
    {"%smid", multiprocessor, by_block},
    {"%nsmid", multiprocessors},
    {"%lanemask_eq", lane_mask<false, true, false>},
    {"%lanemask_lt", lane_mask<true, false, false>},
    {"%lanemask_le", lane_mask<true, true, false>},
    {"%lanemask_gt", lane_mask<false, false, true>},
    {"%lanemask_ge", lane_mask<false, true, true>},
    {"%dynamic_smem_size", dynamic_bytes},
    {"%envreg1", workspace<32>},
    {"%envreg2", workspace<0>},
    {"%cluster_ctarank", always<0>},
    {"%cluster_nctarank", always<1>},
};

}  // namespace

std::span<const SpecialRegister> special_registers() { return registers; }

}  // namespace ladder::cpu_device::engine
