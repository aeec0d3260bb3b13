#include "cpu_device/runtime/debugger/stopped_warp.hpp"

#include <fmt/core.h>
#include <charconv>
#include "common/report/text.hpp"
#include "common/source/tokens.hpp"
#include "cpu_device/engine/instructions/requests.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"

namespace ladder::cpu_device {
namespace {

size_t bytes_of(const ptx::Declaration& type) {
  size_t bytes = type.is_pointer ? sizeof(Address) : type.element_bytes;
  for (const size_t extent : type.extents) bytes *= extent;
  return bytes;
}

std::string number_text(const ptx::Declaration& type, engine::u64 bits) {
  const size_t width = 8 * bytes_of(type);
  if (type.is_pointer || type.element_family == ptx::Family::bits)
    return fmt::format("{:#x}", engine::low_bits(bits, width));
  if (type.element_family == ptx::Family::signed_int)
    return std::to_string(engine::sign_extended(bits, width));
  if (type.element_family == ptx::Family::unsigned_int)
    return std::to_string(engine::low_bits(bits, width));
  return fmt::format("{:g}", width == 64 ? std::bit_cast<double>(bits)
                                         : std::bit_cast<float>(static_cast<engine::u32>(bits)));
}

}  // namespace

StoppedWarp::Object StoppedWarp::variable(int number, int lane) const {
  const auto& visible = breakpoint_.as<engine::VisibleVariables>().variables[number];
  const engine::Mark mark = warp_.marks[breakpoint_.input_row(number)];
  const bool is_unset =
      (mark.lanes & lane_bit(lane)) != 0 &&
      (mark.kind == engine::MarkKind::unset || mark.kind == engine::MarkKind::unset_used);
  Object object{*visible.declared, warp_.input(breakpoint_, number, lane), visible.is_in_memory,
                is_unset};
  std::vector<size_t>& extents = object.type.extents;
  if (extents.size() == 1 && extents[0] == 0 && object.type.element_bytes > 0)
    extents[0] = launch_.shape.dynamic_shared_bytes / object.type.element_bytes;
  return object;
}

/// An inner variable comes after the one that it hides.
std::optional<StoppedWarp::Object> StoppedWarp::variable_named(std::string_view name,
                                                               int lane) const {
  for (int number = breakpoint_.inputs - 1; number >= 0; --number) {
    if (Object found = variable(number, lane); found.type.name == name) return found;
  }
  return std::nullopt;
}

std::optional<engine::u64> StoppedWarp::read(Address address, size_t bytes, int lane) const {
  engine::u64 value = 0;
  if (bytes == 0 || bytes > sizeof value) return std::nullopt;
  if (engine::is_in_window(address, engine::local_window)) {
    const size_t offset = address - engine::local_window;
    if (offset + bytes > warp_.local.size() * 4) return std::nullopt;
    const engine::Mark mark = warp_.local_mark(offset);
    if (mark.kind == engine::MarkKind::unset_memory && (mark.lanes & lane_bit(lane)) != 0)
      return std::nullopt;
    for (size_t at = offset + bytes; at-- > offset;)
      value = value << 8 | (warp_.local[at / 4][lane] >> at % 4 * 8 & 0xff);
    return value;
  }

  const size_t slot = static_cast<engine::u32>(address) >> engine::shared_slot_bits;
  const bool is_shared =
      engine::is_in_window(address, engine::shared_window) && slot < warp_.block->shared.size();
  const Buffer* buffer =
      is_shared ? &launch_.accesses.shared_buffers()[slot] : memory_map().find(address);
  if (buffer == nullptr || buffer->freed || !buffer->range().contains({address, address + bytes}))
    return std::nullopt;
  const size_t offset = address - buffer->start;
  if (buffer->space != Space::managed && !buffer->written.has_any(offset, bytes))
    return std::nullopt;
  const Unguarded unguarded(buffer->open_bytes == 0 ? buffer : nullptr, {address, address + bytes});
  std::memcpy(&value,
              is_shared ? reinterpret_cast<const char*>(warp_.block->shared[slot].data()) + offset
                        : to_pointer(address),
              bytes);
  return value;
}

std::optional<engine::u64> StoppedWarp::value_of(const Object& object, int lane) const {
  if (object.is_in_memory) return read(object.bits, bytes_of(object.type), lane);
  return object.is_unset || bytes_of(object.type) == 0 || bytes_of(object.type) > sizeof object.bits
             ? std::nullopt
             : std::optional(object.bits);
}

std::optional<StoppedWarp::Object> StoppedWarp::element_of(const Object& whole, std::int64_t index,
                                                           int lane) const {
  const std::optional<engine::u64> start =
      whole.type.is_pointer ? value_of(whole, lane) : whole.bits;
  if (!start || (!whole.type.is_pointer && whole.type.extents.empty())) return std::nullopt;
  Object element{whole.type, 0, /*is_in_memory=*/true};
  if (!std::exchange(element.type.is_pointer, false))
    element.type.extents.erase(element.type.extents.begin());
  element.bits = *start + index * bytes_of(element.type);
  return element;
}

std::string StoppedWarp::text_of(const Object& object, int lane, size_t most_elements) const {
  const ptx::Declaration& type = object.type;
  std::vector<std::string> parts;
  if (!type.extents.empty()) {
    for (size_t i = 0; i < std::min(type.extents[0], most_elements); ++i)
      parts.push_back(
          text_of(*element_of(object, static_cast<std::int64_t>(i), lane), lane, most_elements));
    if (type.extents[0] > most_elements) parts.emplace_back("...");
    return '{' + join(parts, type.extents.size() > 1 ? ",\n      " : ", ") + '}';
  }
  if (type.members != nullptr && object.is_in_memory) {
    for (const ptx::Declaration& member : *type.members)
      parts.push_back(member.name + " = " +
                      text_of({member, object.bits + member.offset, /*is_in_memory=*/true}, lane,
                              most_elements));
    return '{' + join(parts, ", ") + '}';
  }
  const std::optional<engine::u64> value = value_of(object, lane);
  return value ? number_text(type, *value) : "?";
}

std::string StoppedWarp::describe(int lane) const {
  constexpr size_t most_elements = 8;
  std::string text;
  for (int number = 0; number < breakpoint_.inputs; ++number) {
    const Object own = variable(number, lane);
    const std::string value = text_of(own, lane, most_elements);
    const bool is_shared =
        own.is_in_memory && engine::is_in_window(own.bits, engine::shared_window);
    text += fmt::format("  {}{} = {}\n", is_shared ? "shared " : "", own.type.name, value);
    if (!own.type.extents.empty() || own.type.members != nullptr) continue;

    std::vector<std::string> by_lane(std::bit_width(warp_.active), "-");
    bool varies = false;
    for_each_lane(warp_.active, [&](int other) {
      by_lane[other] = text_of(variable(number, other), other, most_elements);
      varies |= by_lane[other] != value;
    });
    if (varies) text += fmt::format("      by lane: {}\n", join(by_lane, " "));
  }
  return text;
}

std::string StoppedWarp::evaluate(const std::string& expression, int lane) const {
  constexpr size_t most_elements = 1024;
  const Tokens tokens(expression);
  std::optional<Object> object = variable_named(tokens[0].text, lane);
  if (!object) return fmt::format("No variable called '{}' is visible here.", tokens[0].text);
  for (int at = 1; at < tokens.size(); at += 3) {
    const std::string_view word = tokens[at + 1].text;
    std::int64_t index = 0;
    bool has_index = std::from_chars(word.begin(), word.end(), index).ec == std::errc();
    if (const std::optional<Object> named = variable_named(word, lane)) {
      const std::string value = text_of(*named, lane, 0);
      has_index =
          std::from_chars(value.data(), value.data() + value.size(), index).ec == std::errc();
    }
    object = has_index && tokens[at].is("[") && tokens[at + 2].is("]")
                 ? element_of(*object, index, lane)
                 : std::nullopt;
    if (!object)
      return "Only an array or a pointer takes a subscript, and that is one number or one "
             "variable.";
  }
  return text_of(*object, lane, most_elements);
}

}  // namespace ladder::cpu_device
