#include "cpu_device/ptx/dwarf.hpp"

#include <algorithm>

namespace ladder::ptx::dwarf {
namespace {

namespace attribute {
constexpr unsigned location = 0x02, name = 0x03, byte_size = 0x0b, low_pc = 0x11, high_pc = 0x12,
                   upper_bound = 0x2f, origin = 0x31, count = 0x37, member_location = 0x38,
                   declared_file = 0x3a, declared_line = 0x3b, encoding = 0x3e, type = 0x49,
                   call_file = 0x58, call_line = 0x59, linkage_name = 0x2007;
}

namespace form {
constexpr unsigned address = 0x01, block2 = 0x03, block4 = 0x04, data2 = 0x05, data4 = 0x06,
                   data8 = 0x07, string = 0x08, block = 0x09, block1 = 0x0a, data1 = 0x0b,
                   flag = 0x0c, signed_data = 0x0d, unsigned_data = 0x0f, far_reference = 0x10,
                   reference = 0x13;
}

namespace operation {
constexpr unsigned push_address = 0x03, add_constant = 0x23, in_register = 0x90;
}

class Cursor {
 public:
  explicit Cursor(const Data& data) : data_(data) {}

  size_t at() const { return at_; }
  bool at_end() const { return at_ >= data_.bytes.size(); }
  void move_to(size_t offset) { at_ = offset; }

  std::uint64_t fixed(int bytes) {
    std::uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) {
      if (at_end()) throw Error("debug information that ends too soon");
      value |= std::uint64_t{data_.bytes[at_++]} << 8 * i;
    }
    return value;
  }

  /// LEB128: seven bits in a byte.
  std::uint64_t variable() {
    std::uint64_t value = 0;
    for (std::uint64_t shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = fixed(1);
      if (shift < 64) value |= (byte & 0x7f) << shift;
    }
    return value;
  }

  std::string_view text() {
    const size_t start = at_;
    while (fixed(1) != 0) continue;
    return {reinterpret_cast<const char*>(&data_.bytes[start]), at_ - 1 - start};
  }

  /// The reference that starts here, if there is one.
  const Data::Reference* reference() const {
    const auto found = std::partition_point(data_.references.begin(), data_.references.end(),
                                            [&](const auto& one) { return one.offset < at_; });
    return found != data_.references.end() && found->offset == at_ ? &*found : nullptr;
  }

  std::string_view symbol() {
    const Data::Reference* found = reference();
    fixed(8);
    return found == nullptr ? "" : found->name;
  }

 private:
  const Data& data_;
  size_t at_ = 0;
};

struct Value {
  std::uint64_t number = 0;
  std::string_view text{};
  std::optional<Home> home{};
};

/// Of expressions, only a register and "this symbol, plus this offset" are understood.
Value read_block(Cursor& cursor, std::uint32_t bytes) {
  const size_t end = cursor.at() + bytes;
  Home home;
  bool is_understood = bytes > 0;
  while (is_understood && cursor.at() < end) {
    const std::uint64_t what = cursor.fixed(1);
    if (what == operation::push_address) {
      home.name = cursor.symbol();
    } else if (what == operation::add_constant) {
      home.offset = cursor.variable();
    } else if (what == operation::in_register) {
      home.is_register = true;  // Its number spells its name.
      for (std::uint64_t letters = cursor.variable(); letters != 0; letters >>= 8)
        home.name.insert(0, 1, static_cast<char>(letters & 0xff));
    } else {
      is_understood = false;
    }
  }
  cursor.move_to(end);
  return {.home = is_understood ? std::optional(home) : std::nullopt};
}

Value read_value(Cursor& cursor, std::uint64_t how) {
  switch (how) {
    case form::address:
      return {0, cursor.symbol()};
    case form::string:
      return {0, cursor.text()};
    case form::data1:
    case form::flag:
      return {cursor.fixed(1)};
    case form::data2:
      return {cursor.fixed(2)};
    case form::data4:
    case form::reference:
      return {cursor.fixed(4)};
    case form::data8:
    case form::far_reference:
      return {cursor.fixed(8)};
    case form::signed_data:
    case form::unsigned_data:
      return {cursor.variable()};
    case form::block:
      return read_block(cursor, cursor.variable());
    case form::block1:
      return read_block(cursor, cursor.fixed(1));
    case form::block2:
      return read_block(cursor, cursor.fixed(2));
    case form::block4:
      return read_block(cursor, cursor.fixed(4));
    default:
      throw Error("debug information in form " + std::to_string(how));
  }
}

struct Abbreviation {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> forms;  ///< Each after its attribute.
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(const Data& data) {
  std::map<std::uint64_t, Abbreviation> all;
  Cursor cursor(data);
  while (const std::uint64_t code = cursor.at_end() ? 0 : cursor.variable()) {
    Abbreviation& one = all[code];
    one.tag = cursor.variable();
    one.has_children = cursor.fixed(1) != 0;
    while (const std::uint64_t name = cursor.variable())
      one.forms.emplace_back(name, cursor.variable());
    cursor.variable();
  }
  return all;
}

std::vector<Home> read_location_list(const Data& lists, size_t offset) {
  std::vector<Home> homes;
  Cursor cursor(lists);
  cursor.move_to(offset);
  while (cursor.reference() != nullptr) {
    const LabelRange code{cursor.symbol(), cursor.symbol()};
    if (std::optional<Home> home = read_block(cursor, cursor.fixed(2)).home) {
      home->code = code;
      homes.push_back(*home);
    }
  }
  return homes;
}

void set_attribute(Entry& entry, std::uint64_t name, const Value& value) {
  switch (name) {
    case attribute::name:
      entry.name = value.text;
      break;
    case attribute::linkage_name:
      entry.linkage_name = value.text;
      break;
    case attribute::type:
      entry.type = value.number;
      break;
    case attribute::origin:
      entry.origin = value.number;
      break;
    case attribute::byte_size:
      entry.bytes = value.number;
      break;
    case attribute::encoding:
      entry.encoding = value.number;
      break;
    case attribute::count:
      entry.extent = value.number;
      break;
    case attribute::upper_bound:
      entry.extent = value.number + 1;
      break;
    case attribute::low_pc:
      entry.code.first = value.text;
      break;
    case attribute::high_pc:
      entry.code.end = value.text;
      break;
    case attribute::declared_file:
    case attribute::call_file:
      entry.location.file = static_cast<int>(value.number);
      break;
    case attribute::declared_line:
    case attribute::call_line:
      entry.location.line = static_cast<int>(value.number);
      break;
    case attribute::location:
    case attribute::member_location:
      if (value.home) entry.homes = {*value.home};
      break;
    default:
      break;
  }
}

Data section_of(const Module& module, std::string_view name) {
  const auto found = module.sections.find(name);
  return found == module.sections.end() ? Data() : read_section(found->second);
}

}  // namespace

std::map<size_t, Entry> read_entries(const Module& module) {
  constexpr size_t header_bytes = 11;
  std::map<std::uint64_t, Abbreviation> abbreviations =
      read_abbreviations(section_of(module, ".debug_abbrev"));
  const Data lists = section_of(module, ".debug_loc");
  const Data data = section_of(module, ".debug_info");
  std::map<size_t, Entry> entries = {{0, {}}};
  size_t parent = 0;
  Cursor cursor(data);
  for (cursor.move_to(header_bytes); !cursor.at_end();) {
    const size_t offset = cursor.at();
    const std::uint64_t code = cursor.variable();
    if (code == 0) {
      parent = entries[parent].parent;
      continue;
    }
    const Abbreviation& abbreviation = abbreviations[code];
    Entry& entry = entries[offset] = {static_cast<Tag>(abbreviation.tag), parent};
    entries[parent].children.push_back(offset);
    for (const auto& [name, how] : abbreviation.forms) {
      const Data::Reference* reference = cursor.reference();
      if (name == attribute::location && reference != nullptr)
        entry.homes = read_location_list(lists, reference->addend);
      set_attribute(entry, name, read_value(cursor, how));
    }
    if (abbreviation.has_children) parent = offset;
  }
  return entries;
}

}  // namespace ladder::ptx::dwarf
