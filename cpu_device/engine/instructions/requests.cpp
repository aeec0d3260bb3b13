#include "cpu_device/engine/instructions/requests.hpp"

namespace ladder::cpu_device::engine {
namespace {

/// Whole words of local memory, which no observer sees, need no requests.
bool transfer_locally(const NativeCaller& caller, Effect effect, u64 address, char* data,
                      size_t bytes) {
  Warp& warp = caller.warp;
  const u64 offset = address - local_window;
  if (!is_in_window(address, local_window) || (offset | bytes) % 4 != 0 ||
      offset + bytes > warp.local.size() * 4)
    return false;
  for (size_t word = offset / 4; word < (offset + bytes) / 4; ++word, data += 4) {
    u32& held = warp.local[word][caller.lane];
    effect == Effect::read ? std::memcpy(data, &held, sizeof held)
                           : std::memcpy(&held, data, sizeof held);
  }
  if (effect == Effect::write) warp.mark_local(offset, bytes, lane_bit(caller.lane), {});
  return true;
}

/// In the widest pieces that are aligned.
void transfer_for(const NativeCaller& caller, Effect effect, u64 address, char* data,
                  size_t bytes) {
  if (transfer_locally(caller, effect, address, data, bytes)) return;
  LaneBytes staged{};
  Request request{};
  request.instruction = &caller.instruction;
  request.effect = effect;
  request.lanes = lane_bit(caller.lane);
  for (size_t done = 0; done < bytes; done += request.bytes) {
    request.addresses[caller.lane] = address + done;
    request.bytes = request.alignment =
        1 << std::countr_zero((address + done) | std::bit_floor(bytes - done) | 8);
    if (effect == Effect::write)
      std::memcpy(staged[caller.lane].data(), data + done, request.bytes);
    transfer(caller.warp, request, staged);
    if (effect == Effect::read) std::memcpy(data + done, staged[caller.lane].data(), request.bytes);
  }
}

}  // namespace

Ordering::Ordering(Opcode& opcode) {
  const int order =
      opcode.take_any({"weak", "volatile", "cv", "relaxed", "acquire", "release", "acq_rel"});
  is_strong = order > 0;
  is_atomic = order >= 3;
  releases = order >= 5;
  opcode.take("mmio");
  if (opcode.take_any({"cta", "cluster", "gpu", "sys"}) == 0)
    fence = Synchronization::Kind::block_fence;
}

LaneBytes::value_type Request::stored_by(const Warp& warp, int lane) const {
  LaneBytes::value_type value{};
  if (staged != nullptr) std::memcpy(value.data(), (*staged)[lane].data(), bytes);
  for (size_t i = 0; i < value_rows.size(); ++i) {
    const size_t element_bytes = bytes / value_rows.size();
    const u64 element = warp.get(value_rows[i], element_bytes == sizeof(u64), lane);
    std::memcpy(&value[i * element_bytes], &element, element_bytes);
  }
  return value;
}

Lanes lanes_in_one_memory(const Request& request) {
  const auto memory_of = [](u64 address) -> u64 {
    if (is_in_window(address, shared_window)) return address >> shared_slot_bits;
    return is_in_window(address, local_window) ? 1 : 0;
  };
  const u64 wanted = memory_of(request.addresses[std::countr_zero(request.lanes)]);
  Lanes found = 0;
  for_each_lane(request.lanes, [&](int lane) {
    if (memory_of(request.addresses[lane]) == wanted) found |= lane_bit(lane);
  });
  return found;
}

void check_local(const Warp& warp, const Request& request, bool is_uniform) {
  for_each_lane(is_uniform ? request.lanes & (0 - request.lanes) : request.lanes, [&](int lane) {
    const u64 offset = request.addresses[lane] - local_window;
    const bool fits = offset + request.bytes <= warp.local.size() * 4 &&
                      (offset & (std::min(request.bytes, 4) - 1)) == 0;
    if (fits && request.effect < Effect::update) return;
    warp.grid->stop({fits ? Incident::Kind::local_atomic : Incident::Kind::bad_local_address,
                     warp.thread_at(lane, *request.instruction)});
  });
}

void transfer(Warp& warp, Request request, LaneBytes& bytes) {
  const bool reads = request.effect == Effect::read;
  request.staged = &bytes;
  const auto copy = [&](char* memory, char* staged, size_t count) {
    std::memcpy(reads ? staged : memory, reads ? memory : staged, count);
  };
  const auto in_memory = [&](const Request& part) {
    for_each_lane(part.lanes,
                  [&](int lane) { copy(part.pointer(lane), bytes[lane].data(), part.bytes); });
  };
  const auto in_local = [&](const Request& part, bool /*is_uniform*/) {
    for_each_lane(part.lanes, [&](int lane) {
      for (int at = 0; at < part.bytes; at += 4) {
        const u64 address = part.addresses[lane] + at;
        copy(local_byte(warp, lane, address), &bytes[lane][at], std::min(part.bytes, 4));
      }
      if (!reads)
        warp.mark_local(static_cast<u32>(part.addresses[lane]), part.bytes, lane_bit(lane), {});
    });
  };
  if (request.lanes != 0) perform(warp, request, in_memory, in_local);
}

void NativeCaller::read(u64 address, void* to, size_t bytes) const {
  transfer_for(*this, Effect::read, address, static_cast<char*>(to), bytes);
}

void NativeCaller::write(u64 address, const void* from, size_t bytes) const {
  transfer_for(*this, Effect::write, address, static_cast<char*>(const_cast<void*>(from)), bytes);
}

}  // namespace ladder::cpu_device::engine
