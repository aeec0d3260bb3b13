#include "cpu_device/estimate/tracer.hpp"

#include <cstring>

#include "cpu_device/estimate/access_notes.hpp"

namespace ladder::cpu_device::estimate {
namespace {

constexpr std::int64_t most_effort_for_a_block = 6'000'000;
constexpr int effort_of_a_request = 6;
constexpr int effort_of_a_line = 4;

[[noreturn]] void refuse_stray_access() {
  throw NoEstimate("a sampled block reaches outside its memory");
}

}  // namespace

Tracer::Tracer(const Launch& launch, const std::vector<Work>& work, const Memory& memory)
    : launch_(launch),
      work_(work),
      memory_(memory),
      loops_(loops_of(launch.kernel)),
      loop_at_(launch.kernel.code.size()),
      grid_(launch.kernel, launch.shape, launch.parameters, {this}) {
  for (const Loop& loop : loops_) loop_at_[loop.head] = &loop;
}

Tracer::~Tracer() {
  for (auto old = overwritten_.rbegin(); old != overwritten_.rend(); ++old)
    std::memcpy(old->place, old->bytes.data(), old->count);
}

BlockTrace Tracer::trace(std::int64_t block) {
  const int warps = (launch_.shape.block_threads() + engine::lane_count - 1) / engine::lane_count;
  block_ = {};
  block_.warps.resize(warps);
  skippers_.assign(warps, LoopSkipper(loop_at_));
  most_effort_ = effort_ + most_effort_for_a_block;
  try {
    grid_.run_blocks(block, 1);
  } catch (const engine::Stopped&) {
    throw NoEstimate("a sampled block does not run to its end");
  }
  end_phase();
  return std::move(block_);
}

void Tracer::on_instruction(const engine::Warp& warp, const engine::Instruction& instruction) {
  if (++effort_ > most_effort_) {
    throw NoEstimate(
        "one block is too long to sample, and how often its loops turn depends on data");
  }
  const u32 position = warp.position_of(instruction);
  // The one thing that an observer changes: the counters of a loop whose middle is passed over.
  const float weight = skippers_[warp.index].advance(const_cast<engine::Warp&>(warp), position);
  block_.warps[warp.index].push_back({position, weight, warp.active});
  block_.instructions += weight;
  if (work_[position].space == ptx::Space::local)
    note_local(warp, instruction, last_access_of(warp));
}

Access& Tracer::last_access_of(const engine::Warp& warp) {
  Event& event = block_.warps[warp.index].back();
  if (event.access == Event::no_access) {
    event.access = static_cast<u32>(block_.accesses.size());
    block_.accesses.emplace_back();
  }
  return block_.accesses[event.access];
}

void Tracer::require_inside_shared(const engine::Request& request) const {
  const size_t bytes = request.shared_slot == 0 ? launch_.shape.dynamic_shared_bytes
                                                : launch_.kernel.shared[request.shared_slot]->bytes;
  const u64 start = engine::shared_window + engine::shared_offset_of(request.shared_slot);
  bool is_inside = bytes >= static_cast<size_t>(request.bytes);
  for (const u64 address : request.addresses) is_inside &= address - start <= bytes - request.bytes;
  if (!is_inside) refuse_stray_access();
}

std::uint16_t Tracer::allocation_of(u64 address, int bytes) {
  const auto holds = [&](const Allocation& it) {
    return address >= it.start && address - it.start + bytes <= it.bytes;
  };
  const size_t index =
      std::find_if(allocations_.begin(), allocations_.end(), holds) - allocations_.begin();
  if (index == allocations_.size()) {
    constexpr size_t most_allocations = 1024;
    const std::optional<Allocation> found = memory_.allocation_at(address);
    if (!found || !holds(*found)) refuse_stray_access();
    if (index == most_allocations) throw NoEstimate("the kernel uses over a thousand allocations");
    allocations_.push_back(*found);
  }
  return static_cast<std::uint16_t>(index);
}

void Tracer::on_request(const engine::Warp& warp, const engine::Request& request) {
  effort_ += effort_of_a_request;
  Access& access = last_access_of(warp);
  const Work& work = work_[warp.position_of(*request.instruction)];
  if (request.shared_slot >= 0) {
    require_inside_shared(request);
    return note_shared(request, work, access);
  }

  const auto [lowest, highest] =
      std::minmax_element(request.addresses.begin(), request.addresses.end());
  const std::uint16_t allocation = allocation_of(*lowest, request.bytes);
  const bool has_several = allocation_of(*highest, request.bytes) != allocation;
  for_each_lane(has_several || request.effect != engine::Effect::read ? request.lanes : 0,
                [&](int lane) {
                  if (has_several) allocation_of(request.addresses[lane], request.bytes);
                  if (request.effect == engine::Effect::read) return;
                  OldBytes& old =
                      overwritten_.emplace_back(OldBytes{request.pointer(lane), request.bytes, {}});
                  std::memcpy(old.bytes.data(), old.place, old.count);
                });

  const bool is_one_place =
      *lowest == *highest && request.instruction->input_row(0) < launch_.kernel.lasting_rows;
  if (work.space == ptx::Space::constant) {
    note_constant(request, access);
    if (is_one_place) access.instructions = access.passes = 0;  // It becomes an operand.
    return;
  }
  const size_t earlier_lines = block_.lines.size();
  note_global(request, work, is_one_place, access, block_.lines);
  for (LineUse& use : std::span(block_.lines).subspan(earlier_lines)) use.allocation = allocation;
  effort_ += effort_of_a_line * static_cast<std::int64_t>(block_.lines.size() - earlier_lines);
}

void Tracer::on_synchronization(const engine::Warp& /*warp*/,
                                const engine::Synchronization& event) {
  if (event.kind == engine::Synchronization::Kind::barrier) end_phase();
}

void Tracer::end_phase() {
  std::vector<u32>& ends = block_.phase_ends.emplace_back();
  for (const std::vector<Event>& events : block_.warps)
    ends.push_back(static_cast<u32>(events.size()));
}

}  // namespace ladder::cpu_device::estimate
