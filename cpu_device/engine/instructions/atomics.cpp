// Atomics and fences. The lanes of a warp take their turns from the lowest up.
#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/real_format.hpp"
#include "cpu_device/engine/instructions/requests.hpp"

namespace ladder::cpu_device::engine {
namespace {

enum class Change : std::uint8_t {
  add,
  min,
  max,
  increment,
  decrement,
  both,
  either,
  differing,
  exchange,
  compare_exchange
};

struct Atomic {
  Change change;
  ptx::Type type;
  Ordering ordering;
  RealFormat format{type};

  /// In global memory, a float's subnormal numbers are flushed.
  u64 sum_of_reals(u64 old, u64 operand, bool is_shared) const {
    const bool flushes = type.bits == 32 && !is_shared;
    const auto kept = [&](double value) { return flushes ? format.flushed(value) : value; };
    u64 result = 0;
    for (int shift = 0; shift < type.bits * type.count; shift += type.bits) {
      const double a = kept(format.decode(old >> shift));
      const double b = kept(format.decode(operand >> shift));
      result |=
          format.encode(is_wide(type) ? a + b : kept(sum_for_rounding(a, b, Rounding::nearest)))
          << shift;
    }
    return result;
  }

  u64 changed(u64 old, u64 operand, u64 second, bool is_shared) const {
    const bool is_less = type.is_signed()
                             ? sign_extended(operand, type.bits) < sign_extended(old, type.bits)
                             : operand < old;
    switch (change) {
      case Change::add:
        return type.is_float() ? sum_of_reals(old, operand, is_shared) : old + operand;
      case Change::min:
        return is_less ? operand : old;
      case Change::max:
        return is_less ? old : operand;
      case Change::increment:
        return old >= operand ? 0 : old + 1;
      case Change::decrement:
        return old == 0 || old > operand ? operand : old - 1;
      case Change::both:
        return old & operand;
      case Change::either:
        return old | operand;
      case Change::differing:
        return old ^ operand;
      case Change::exchange:
        return operand;
      case Change::compare_exchange:
        return old == operand ? second : old;
    }
    return old;
  }

  Effect effect() const {
    if (change == Change::exchange) return Effect::exchange;
    if (change == Change::compare_exchange) return Effect::compare_exchange;
    const bool counts =
        change == Change::add || change == Change::increment || change == Change::decrement;
    return counts ? Effect::accumulate : Effect::update;
  }
};

void watch_counter(const Warp& warp, const Instruction& instruction, int lane, u64 old, u64 operand,
                   u64 sum) {
  const auto& atomic = instruction.as<Atomic>();
  const ThreadAt at = warp.thread_at(lane, instruction);
  if (atomic.type.is_float()) {
    if (sum != old || atomic.type.count > 1 || atomic.format.decode(operand) != 1) return;
    const double value = atomic.format.decode(old);
    if (std::isfinite(value) && atomic.format.decode(old - 1) == value - 1)
      warp.grid->tell({.kind = Incident::Kind::counter_sticks,
                       .at = at,
                       .evidence = {static_cast<u64>(value)}});
  } else if (atomic.type.bits == 32 && operand != 0) {
    const bool wraps_signed = ((old ^ sum) & (operand ^ sum)) >> 31 != 0;
    const bool wraps_unsigned = operand >> 31 == 0 && sum < old;
    if (wraps_signed || wraps_unsigned)
      warp.grid->tell(
          {.kind = Incident::Kind::counter_wraps, .at = at, .evidence = {old, operand}});
  }
}

const Instruction* run_atomic(Warp& warp, const Instruction& instruction) {
  const auto& atomic = instruction.as<Atomic>();
  const int bytes = atomic.type.bytes();
  atomic.ordering.release(warp, instruction);
  Request request;
  start_request(request, warp, instruction, atomic.effect(), bytes, 0, instruction.immediate);
  request.is_strong = true;
  const auto in_memory = [&](const Request& part) {
    if (warp.has_marks) review_stored_value(warp, part, instruction.input_row(1));
    for_each_lane(part.lanes, [&](int lane) {
      u64 old = 0;
      std::memcpy(&old, part.pointer(lane), bytes);
      const u64 operand = low_bits(warp.input(instruction, 1, lane), 8 * bytes);
      const u64 second = warp.input(instruction, instruction.inputs - 1, lane);
      const u64 result =
          low_bits(atomic.changed(old, operand, second, part.shared_slot >= 0), 8 * bytes);
      if (atomic.change == Change::add)
        watch_counter(warp, instruction, lane, old, operand, result);
      std::memcpy(part.pointer(lane), &result, bytes);
      (result == old ? warp.has_polled : warp.grid->has_changed_memory) = true;
      if (instruction.outputs > 0) warp.output(instruction, 0, lane, old);
    });
  };
  perform(warp, request, in_memory, [](const Request& /*refused*/, bool /*is_uniform*/) {});
  return instruction.next();
}

void translate_atomic(Translator& t) {
  const auto change = static_cast<Change>(
      t.opcode.take_one({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"}));
  const Ordering ordering(t.opcode);
  const ptx::Type type = t.opcode.take_type();
  if (type.is_float() && change != Change::add) throw Untranslatable();
  t.opcode.take("noftz");
  t.opcode.drop_cache_hints();
  const size_t address = t.opcode.name == "atom" ? 1 : 0;
  const Place place = t.place(t.operand(address), t.opcode.take_space());
  std::vector<Reg> inputs = {place.base, t.input(address + 1, type)};
  if (change == Change::compare_exchange) inputs.push_back(t.input(address + 2, type));
  Step& step = t.emit(Op::access, run_atomic, {}, inputs, Flow::access);
  if (address == 1) step.outputs = {t.output(0, type)};
  step.instruction.immediate = place.offset;
  step.instruction.detail = t.routine.keep(Atomic{change, type, ordering});
  step.instruction.flops = type.is_float() ? type.count : 0;
}

const Instruction* run_fence(Warp& warp, const Instruction& instruction) {
  instruction.as<Ordering>().release(warp, instruction);
  return instruction.next();
}

void translate_fence(Translator& t) {
  Ordering ordering(t.opcode);
  ordering.releases = true;
  // Between kinds of hardware, there is nothing to order here.
  if (t.opcode.take_any({"proxy", "mbarrier_init"}) >= 0) return t.opcode.drop_rest();
  t.opcode.take_any({"sc", "gl"});
  t.emit(Op::effect, run_fence, {}, {}, Flow::none).instruction.detail = t.routine.keep(ordering);
}

}  // namespace

void add_atomics(Families& all) {
  add_family(all, {"atom", "red"}, {translate_atomic});
  add_family(all, {"fence", "membar"}, {translate_fence});
}

}  // namespace ladder::cpu_device::engine
