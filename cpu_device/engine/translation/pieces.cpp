// With -G, `wide[i] = make_float4(...)` is four stores. A GPU makes one, which has its own cost,
// and faults unless it is aligned. PTX does not say which type is stored, but the place that the
// pieces come from or go to does: a parameter has its alignment, and a local variable its
// declaration.

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "cpu_device/engine/translation/data_flow.hpp"
#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {
namespace {

struct Address {
  Reg base;
  u64 offset;
};

bool is_piece(const Step& step) { return step.scalar_bytes != 0; }

std::span<const Reg> values_of(const Step& access) {
  return access.op == Op::load ? std::span(access.outputs) : std::span(access.inputs).subspan(1);
}

/// CUDA's vector types of two and of four elements are aligned to their size.
bool is_aligned_vector(const ptx::Declaration& declared) {
  const std::string& type = declared.element_type;
  const std::set<std::string_view> elements = {"char",  "uchar",    "short",     "ushort",
                                               "int",   "uint",     "float",     "long",
                                               "ulong", "longlong", "ulonglong", "double"};
  return !declared.is_pointer && (type.ends_with('2') || type.ends_with('4')) &&
         elements.contains(std::string_view(type).substr(0, type.size() - 1));
}

class Joiner {
 public:
  Joiner(Routine& routine, const ptx::DebugInfo& debug_info)
      : routine_(routine), debug_info_(debug_info), definitions_(routine) {}

  void run() {
    for (const Step& step : routine_.steps) {
      if (step.op == Op::move) note_copy(step.outputs[0], step.inputs[0]);
    }

    for (const Step& step : routine_.steps) note_alignment(step, step.struct_alignment);
    const std::vector<std::vector<Step*>> groups = neighbouring_pieces();
    for (const std::vector<Step*>& group : groups) {
      const ptx::Declaration* variable = variable_at(*group.front());
      if (variable == nullptr || !is_aligned_vector(*variable)) continue;
      for (const Step* piece : group) note_alignment(*piece, variable->element_bytes);
    }
    for (const std::vector<Step*>& group : groups) join(group);
    std::erase_if(routine_.steps, [](const Step& step) {
      return is_piece(step) && step.instruction.run == nullptr;
    });
  }

 private:
  /// One register stands for all that are copied to or from one another.
  Reg family_of(Reg reg) const {
    for (auto link = copies_.find(reg); link != copies_.end(); link = copies_.find(reg))
      reg = link->second;
    return reg;
  }

  void note_copy(Reg to, Reg from) {
    if (routine_.is_variable(from) && family_of(to) != family_of(from))
      copies_.emplace(family_of(to), family_of(from));
  }

  Address address_of(const Step& access) const {
    Address address{access.inputs[0], static_cast<u64>(access.instruction.immediate)};
    while (const Step* sum = definitions_.only(address.base)) {
      const std::optional<u64> added =
          sum->op == Op::add_wide ? routine_.constant_in(sum->inputs[1]) : std::nullopt;
      if (!added || !definitions_.is_stable(sum->inputs[0])) break;
      address = {sum->inputs[0], address.offset + *added};
    }
    return address;
  }

  /// Loads, or stores, that follow one another upwards or downwards through memory. Each group is
  /// ordered by address.
  std::vector<std::vector<Step*>> neighbouring_pieces() {
    std::vector<std::vector<Step*>> groups(1);
    for (Step& step : routine_.steps) {
      if (is_pure(step.op)) continue;
      std::vector<Step*>& group = groups.back();
      const bool has_room =
          !group.empty() && group.size() < 4 && (group.size() + 1) * step.scalar_bytes <= 16;
      if (has_room && is_next(*group.back(), step)) {
        group.push_back(&step);
      } else if (has_room && is_next(step, *group.front())) {
        group.insert(group.begin(), &step);
      } else {
        if (!group.empty()) groups.emplace_back();
        if (is_piece(step)) groups.back().push_back(&step);
      }
    }
    std::erase_if(groups, [](const std::vector<Step*>& group) {
      return group.size() != 2 && group.size() != 4;
    });
    return groups;
  }

  bool is_next(const Step& lower, const Step& higher) const {
    if (!is_piece(lower) || !is_piece(higher) || lower.instruction.run != higher.instruction.run)
      return false;
    const Address first = address_of(lower);
    const Address second = address_of(higher);
    return first.base == second.base && first.offset + lower.scalar_bytes == second.offset;
  }

  /// The local variable that starts where the access is, or the array in which it is a subscript.
  const ptx::Declaration* variable_at(const Step& access) const {
    Address address = address_of(access);
    while (const Step* step = definitions_.only(address.base)) {
      if (!step->symbol.empty())
        return debug_info_.find(step->symbol, address.offset % (u64{1} << 32));
      if (step->op == Op::add_wide)
        address.offset += routine_.constant_in(step->inputs[1]).value_or(0);
      if (step->op != Op::move && step->op != Op::subscript && step->op != Op::add_wide) break;
      address.base = step->inputs[0];
    }
    return nullptr;
  }

  void note_alignment(const Step& access, size_t alignment) {
    if (alignment == 0) return;
    for (const Reg value : values_of(access)) alignments_[family_of(value)] = alignment;
  }

  /// The first load takes over, before any value is used, or the last store, when all are there.
  void join(const std::vector<Step*>& group) const {
    std::vector<Reg> values;
    for (const Step* piece : group) {
      values.push_back(values_of(*piece).front());
      const auto known = alignments_.find(family_of(values.back()));
      if (known == alignments_.end() || known->second != group.size() * piece->scalar_bytes) return;
    }
    const Address address = address_of(*group.front());
    const auto [first, last] = std::minmax_element(group.begin(), group.end());
    Step& whole = (*first)->op == Op::load ? **first : **last;
    for (Step* piece : group) {
      if (piece != &whole) piece->instruction.run = nullptr;
    }
    whole.instruction.immediate = static_cast<s64>(address.offset);
    whole.inputs = {address.base};
    if (whole.op == Op::load) whole.outputs = values;
    if (whole.op != Op::load) whole.inputs.insert(whole.inputs.end(), values.begin(), values.end());
  }

  Routine& routine_;
  const ptx::DebugInfo& debug_info_;
  Definitions definitions_;
  std::map<Reg, Reg> copies_;
  std::map<Reg, size_t> alignments_;  ///< Of the vector that a value is part of.
};

}  // namespace

void join_pieces(Routine& routine, const ptx::DebugInfo& debug_info) {
  Joiner(routine, debug_info).run();
}

}  // namespace ladder::cpu_device::engine
