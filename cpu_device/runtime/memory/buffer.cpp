#include "cpu_device/runtime/memory/buffer.hpp"

#include <fmt/core.h>

#include "common/report/units.hpp"
#include "cpu_device/rewriter/tokens.hpp"

namespace ladder::cpu_device {

namespace {

/// "panel", if the line's only declaration is like `DeviceBuffer<double> panel(size);`.
std::string owner_declared_on(const std::string& line) {
  const Tokens tokens(line);
  std::vector<std::string> names;
  for (int i = 0; i < tokens.size(); ++i) {
    const bool follows_type = tokens[i - 1].is(">") || (!names.empty() && tokens[i - 1].is(","));
    if (follows_type && tokens[i].is_word() && tokens[i + 1].is_one_of({"(", "{"})) {
      names.emplace_back(tokens[i].text);
      i = tokens.skip(i + 1) - 1;
    }
  }
  return names.size() == 1 ? names.front() : "";
}

}  // namespace

std::string Buffer::name() const {
  return naming.name.empty() ? owner_declared_on(allocated_at.place().source()) : naming.name;
}

std::string Buffer::label() const {
  if (const std::string known = name(); !known.empty()) return '\'' + known + '\'';
  const Place place = allocated_at.place();
  return place.file.empty() ? "a buffer" : "the buffer from " + place.text();
}

std::string Buffer::element(Address address) const {
  const auto offset =
      static_cast<std::int64_t>(address - (naming.origin == 0 ? start : naming.origin));
  const int size = naming.element_bytes;
  if (size == 0) return fmt::format("byte {} of {}", offset, label());
  const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  if (name().empty()) return fmt::format("element {} of {}", index, label());
  if (!naming.array && index == 0) return name();
  const int row = naming.row_elements;
  if (row == 0 || index < 0) return fmt::format("{}[{}]", name(), index);
  return fmt::format("{}[{}][{}]", name(), index / row, index % row);
}

std::string Buffer::extent() const {
  const size_t size = naming.element_bytes;
  const size_t named_bytes = naming.origin == 0 ? bytes : range().end - naming.origin;
  std::string in_bytes = count_of(static_cast<double>(named_bytes), "byte");
  if (size <= 1) return in_bytes;
  const size_t elements = named_bytes / size;
  return fmt::format("{} ({})", count_of(static_cast<double>(elements), "element"), in_bytes);
}

}  // namespace ladder::cpu_device
