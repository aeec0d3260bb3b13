#include "cpu_device/runtime/memory/buffer.hpp"

#include <fmt/core.h>

#include "common/report/units.hpp"

namespace ladder::cpu_device {

std::string Buffer::label() const {
  if (!naming.name.empty()) return '\'' + naming.name + '\'';
  const Place place = allocated_at.place();
  return place.file.empty() ? "a buffer" : "the buffer from " + place.text();
}

std::string Buffer::element(Address address) const {
  const auto offset =
      static_cast<std::int64_t>(address - (naming.origin == 0 ? start : naming.origin));
  const int size = naming.element_bytes;
  if (size == 0) return fmt::format("byte {} of {}", offset, label());
  const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  if (naming.name.empty()) return fmt::format("element {} of {}", index, label());
  if (!naming.array && index == 0) return naming.name;
  const int row = naming.row_elements;
  if (row == 0 || index < 0) return fmt::format("{}[{}]", naming.name, index);
  return fmt::format("{}[{}][{}]", naming.name, index / row, index % row);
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
