// Asynchronous copies, and the barriers in shared memory that can wait for them. Every copy is made
// at once. Observers learn when a GPU would promise it.
#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/requests.hpp"

namespace ladder::cpu_device::engine {
namespace {

using Event = Synchronization::Kind;

Reg address_in(Translator& t, size_t operand, ptx::Space space) {
  const Place place = t.place(t.operand(operand), space);
  return t.sum(place.base, place.offset);
}

/// The inputs are the target, the source, and how many bytes are not zeros.
const Instruction* run_copy(Warp& warp, const Instruction& instruction) {
  const auto bytes = static_cast<int>(instruction.immediate);
  const auto wanted = [&](int lane) {
    return std::min<u64>(warp.input(instruction, 2, lane), bytes);
  };
  LaneBytes staged{};
  Request request;
  for (Lanes left = warp.active; left != 0; left &= ~request.lanes) {
    const u64 count = wanted(std::countr_zero(left));
    start_request(request, warp, instruction, Effect::read, bytes, 1, 0);
    request.bytes = static_cast<int>(count);
    request.lanes = 0;
    for_each_lane(left,
                  [&](int lane) { request.lanes |= wanted(lane) == count ? lane_bit(lane) : 0; });
    if (count > 0) transfer(warp, request, staged);
  }
  start_request(request, warp, instruction, Effect::asynchronous_write, bytes, 0, 0);
  transfer(warp, request, staged);
  return instruction.next();
}

const Instruction* run_copy_event(Warp& warp, const Instruction& instruction) {
  warp.grid->tell(warp, Synchronization{instruction.as<Event>(), &instruction, warp.active,
                                        static_cast<int>(instruction.immediate)});
  return instruction.next();
}

void emit_copy_event(Translator& t, Event event, s64 newest_groups) {
  Step& step = t.emit(Op::effect, run_copy_event, {}, {}, Flow::none);
  step.instruction.detail = t.routine.keep(event);
  step.instruction.immediate = newest_groups;
}

/// The inputs are the target, the source and the size. It is observed as the thread's own accesses.
const Instruction* run_bulk_copy(Warp& warp, const Instruction& instruction) {
  LaneBytes staged{};
  for_each_lane(warp.active, [&](int lane) {
    for (s64 at = 0; at < static_cast<s64>(warp.input(instruction, 2, lane)); at += 16) {
      for (const Effect effect : {Effect::read, Effect::write}) {
        Request request;
        start_request(request, warp, instruction, effect, 16, effect == Effect::read ? 1 : 0, at);
        request.lanes = lane_bit(lane);
        transfer(warp, request, staged);
      }
    }
  });
  return instruction.next();
}

/// The 64 bits of an mbarrier. Arrivals return them as their token.
struct Phase {
  s64 bytes_due : 22;
  s64 pending : 21;
  u64 expected : 20;
  u64 parity : 1;
};

enum class PhaseChange : std::uint8_t {
  start,
  arrive,
  arrive_and_leave,
  expect_bytes,
  deliver_bytes,
  test_token,
  test_parity
};

u64 apply(PhaseChange change, Phase& phase, u64 operand) {
  const auto before = std::bit_cast<u64>(phase);
  const auto count = static_cast<s64>(operand);
  switch (change) {
    case PhaseChange::start:
      phase = {0, count, operand, 0};
      return 0;
    case PhaseChange::test_token:
      return truth(std::bit_cast<Phase>(operand).parity != phase.parity);
    case PhaseChange::test_parity:
      return truth(operand % 2 != phase.parity);
    case PhaseChange::expect_bytes:
      phase.bytes_due += count;
      break;
    case PhaseChange::deliver_bytes:
      phase.bytes_due -= count;
      break;
    case PhaseChange::arrive_and_leave:
      phase.expected -= operand;
      [[fallthrough]];
    case PhaseChange::arrive:
      phase.pending -= count;
      break;
  }
  if (phase.pending == 0 && phase.bytes_due == 0)
    phase = {0, static_cast<s64>(phase.expected), phase.expected, phase.parity ^ 1U};
  return before;
}

const Instruction* run_phase_change(Warp& warp, const Instruction& instruction) {
  const auto change = instruction.as<PhaseChange>();
  const bool tests = change >= PhaseChange::test_token;
  if (!tests) warp.grid->tell(warp, Synchronization{Event::block_fence, &instruction, warp.active});
  Request request;
  const Effect effect = tests                          ? Effect::read
                        : change == PhaseChange::start ? Effect::exchange
                                                       : Effect::accumulate;
  start_request(request, warp, instruction, effect, sizeof(Phase), 0, 0);
  request.is_strong = true;
  const auto in_memory = [&](const Request& part) {
    for_each_lane(part.lanes, [&](int lane) {
      auto& phase = *reinterpret_cast<Phase*>(part.pointer(lane));
      warp.output(instruction, 0, lane, apply(change, phase, warp.input(instruction, 1, lane)));
    });
  };
  perform(warp, request, in_memory, [](const Request& /*refused*/, bool /*is_uniform*/) {});
  warp.grid->has_changed_memory |= !tests;
  return instruction.next();
}

Reg emit_phase_change(Translator& t, PhaseChange change, Reg address, Reg operand) {
  const Reg result = t.compute(run_phase_change, change < PhaseChange::test_token,
                               {address, operand}, Flow::access, Op::effect);
  t.routine.steps.back().instruction.detail = t.routine.keep(change);
  return result;
}

void translate_phase_barrier(Translator& t) {
  const Ordering ignored(t.opcode);  // Every change releases, and every test acquires.
  const ptx::Space space = t.opcode.take_space();
  t.opcode.take("b64");
  const int arrival = t.opcode.take_any({"arrive", "arrive_drop"});
  if (arrival >= 0) {
    const Reg address = address_in(t, 1, space);
    const bool expects = t.opcode.take("expect_tx");
    t.opcode.take("noComplete");
    if (expects) emit_phase_change(t, PhaseChange::expect_bytes, address, t.input(2, b32));
    const Reg count = expects || t.operand_count() < 3 ? t.constant(1) : t.input(2, b32);
    t.move(t.output(0, b64),
           emit_phase_change(t, arrival == 0 ? PhaseChange::arrive : PhaseChange::arrive_and_leave,
                             address, count));
  } else if (t.opcode.take_any({"test_wait", "try_wait"}) >= 0) {
    const bool by_parity = t.opcode.take("parity");
    const Reg address = address_in(t, 1, space);
    t.move(t.output(0, predicate),
           emit_phase_change(t, by_parity ? PhaseChange::test_parity : PhaseChange::test_token,
                             address, t.input(2, by_parity ? b32 : b64)));
  } else if (t.opcode.take("pending_count")) {
    finish_formula(t, {b32, b64}, Flow::none, [](u64 token, u64, u64, u64) -> u64 {
      return std::bit_cast<Phase>(token).pending;
    });
  } else if (!t.opcode.take("inval")) {
    constexpr PhaseChange changes[] = {PhaseChange::start, PhaseChange::expect_bytes,
                                       PhaseChange::deliver_bytes};
    const PhaseChange change = changes[t.opcode.take_one({"init", "expect_tx", "complete_tx"})];
    emit_phase_change(t, change, address_in(t, 0, space), t.input(1, b32));
  }
}

void translate_bulk_copy(Translator& t) {
  if (t.opcode.take_any({"commit_group", "wait_group", "prefetch"}) >= 0)
    return t.opcode.drop_rest();
  const ptx::Space to = t.opcode.take_space();
  const ptx::Space from = t.opcode.take_space();
  const Reg bytes = t.input(2, b32);
  t.emit(Op::effect, run_bulk_copy, {}, {address_in(t, 0, to), address_in(t, 1, from), bytes},
         Flow::access);
  if (t.opcode.take_one({"bulk_group", "mbarrier::complete_tx::bytes"}) == 1)
    emit_phase_change(t, PhaseChange::deliver_bytes, address_in(t, 3, ptx::Space::shared), bytes);
}

void translate_copy(Translator& t) {
  t.opcode.take_one({"async"});
  const bool has_policy = t.opcode.take("L2::cache_hint");
  t.opcode.drop_cache_hints();
  if (t.opcode.take("bulk")) return translate_bulk_copy(t);
  if (t.opcode.take("commit_group")) return emit_copy_event(t, Event::commit_copies, 0);
  if (t.opcode.take("wait_group"))
    return emit_copy_event(t, Event::await_copies, static_cast<s64>(t.operand(0).value));
  if (t.opcode.take("wait_all")) return emit_copy_event(t, Event::await_copies, -1);
  if (t.opcode.take("mbarrier") && t.opcode.take("arrive") && t.opcode.take("b64")) {
    emit_copy_event(t, Event::await_copies, -1);
    const Reg address = address_in(t, 0, t.opcode.take_space());
    emit_phase_change(t, PhaseChange::arrive, address, t.constant(t.opcode.take("noinc") ? 1 : 0));
    return;
  }
  const Reg to = address_in(t, 0, t.opcode.take_space());
  const Reg from = address_in(t, 1, t.opcode.take_space());
  const u64 bytes = t.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) throw Untranslatable();
  const size_t last = t.operand_count() - (has_policy ? 2 : 1);
  Reg wanted = t.input(last, b32);
  if (const Symbol* flag = t.find(t.operand(last).name);
      flag != nullptr && flag->variable->type == predicate) {
    wanted = emit_formula(
                 t, t.routine.variable(false), {wanted}, Flow::none,
                 [=](u64 ignores_source, u64, u64, u64) { return ignores_source != 0 ? 0 : bytes; })
                 .outputs[0];
  }
  t.emit(Op::effect, run_copy, {}, {to, from, wanted}, Flow::access).instruction.immediate =
      static_cast<s64>(bytes);
}

}  // namespace

void add_asynchronous(Families& all) {
  add_family(all, {"cp"}, {translate_copy});
  add_family(all, {"mbarrier"}, {translate_phase_barrier});
}

}  // namespace ladder::cpu_device::engine
