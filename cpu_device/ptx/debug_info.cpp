#include "cpu_device/ptx/debug_info.hpp"

#include "cpu_device/ptx/dwarf.hpp"

namespace ladder::ptx {
namespace {

using dwarf::Entry;
using dwarf::Tag;

/// Only damaged information nests deeper.
constexpr int deepest = 64;

Family family_of(unsigned encoding) {
  constexpr unsigned boolean = 2, real = 4, is_signed = 5, signed_char = 6, is_unsigned = 7,
                     unsigned_char = 8;
  if (encoding == real) return Family::ieee;
  if (encoding == is_signed || encoding == signed_char) return Family::signed_int;
  const bool has_no_sign =
      encoding == boolean || encoding == is_unsigned || encoding == unsigned_char;
  return has_no_sign ? Family::unsigned_int : Family::bits;
}

class Interpreter {
 public:
  explicit Interpreter(const Module& module) : entries_(dwarf::read_entries(module)) {}

  DebugInfo run() {
    visit_children(entries_.at(0), nullptr, {}, 0);
    return std::move(info_);
  }

 private:
  const Entry& origin_of(const Entry& entry) const {
    const auto found = entries_.find(entry.origin);
    return entry.origin == 0 || found == entries_.end() ? entry : found->second;
  }

  void visit_children(const Entry& parent, FunctionInfo* function, LabelRange scope, int depth) {
    if (depth > deepest) return;
    for (const size_t offset : parent.children) {
      const Entry& entry = entries_.at(offset);
      if (entry.tag == Tag::function) {
        if (!entry.code.first.empty()) visit_function(entry, depth);
      } else if (entry.tag == Tag::variable || entry.tag == Tag::parameter) {
        add_variable(entry, function, scope);
      } else {
        if (entry.tag == Tag::inlined_call && function != nullptr)
          function->inlined_calls.push_back({entry.code, entry.location});
        visit_children(entry, function, entry.code.first.empty() ? scope : entry.code, depth + 1);
      }
    }
  }

  void visit_function(const Entry& entry, int depth) {
    const Entry& named = entry.linkage_name.empty() ? origin_of(entry) : entry;
    FunctionInfo& function =
        info_.functions[named.linkage_name.empty() ? named.name : named.linkage_name];
    for (const size_t offset : entry.children) {
      const Entry& child = entries_.at(offset);
      if (child.tag == Tag::parameter)
        function.parameters.push_back(declaration_of(origin_of(child), 0));
    }
    visit_children(entry, &function, {}, depth + 1);
  }

  void add_variable(const Entry& entry, FunctionInfo* function, LabelRange scope) {
    if (entry.homes.empty()) return;
    const Declaration declared = declaration_of(origin_of(entry), 0);
    for (const Home& home : entry.homes) {
      if (!home.is_register) info_.declarations[{home.name, home.offset}] = declared;
    }
    if (function != nullptr) function->locals.push_back({declared, scope, entry.homes});
  }

  std::shared_ptr<const std::vector<Declaration>> members_of(size_t type, int depth) {
    const auto [known, is_new] = members_.try_emplace(type);
    if (!is_new) return known->second;
    std::vector<Declaration> members;
    for (const size_t offset : entries_.at(type).children) {
      const Entry& member = entries_.at(offset);
      if (member.tag != Tag::member || member.homes.empty()) continue;
      members.push_back(declaration_of(member, depth + 1));
      members.back().offset = member.homes.front().offset;
    }
    if (!members.empty())
      known->second = std::make_shared<const std::vector<Declaration>>(std::move(members));
    return known->second;
  }

  Declaration declaration_of(const Entry& variable, int depth) {
    Declaration declared;
    declared.name = variable.name;
    declared.location = variable.location;
    for (size_t at = variable.type; at != 0 && entries_.contains(at) && depth < deepest; ++depth) {
      const Entry& type = entries_.at(at);
      const bool points = type.tag == Tag::pointer || type.tag == Tag::reference;
      const bool is_outermost = !declared.is_pointer && declared.extents.empty();
      declared.is_pointer |= points && is_outermost;
      declared.element_bytes = points && !is_outermost ? sizeof(void*) : points ? 0 : type.bytes;
      if (declared.element_bytes != 0) {
        declared.element_type = type.name;
        declared.element_family = family_of(type.encoding);
        if (!declared.is_pointer) declared.members = members_of(at, depth);
        break;
      }
      for (const size_t child : type.children) {
        const Entry& range = entries_.at(child);
        if (range.tag == Tag::subrange && !declared.is_pointer)
          declared.extents.push_back(range.extent);
      }
      at = type.type;
    }
    return declared;
  }

  const std::map<size_t, Entry> entries_;
  std::map<size_t, std::shared_ptr<const std::vector<Declaration>>> members_;  ///< By struct.
  DebugInfo info_;
};

}  // namespace

const Declaration* DebugInfo::find(std::string_view symbol, std::uint64_t offset) const {
  const auto found = declarations.find({std::string(symbol), offset});
  return found == declarations.end() ? nullptr : &found->second;
}

const FunctionInfo& DebugInfo::function(std::string_view symbol) const {
  static const FunctionInfo unknown;
  const auto found = functions.find(symbol);
  return found == functions.end() ? unknown : found->second;
}

DebugInfo read_debug_info(const Module& module) { return Interpreter(module).run(); }

}  // namespace ladder::ptx
