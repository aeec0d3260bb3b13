#include "cpu_device/ptx/module.hpp"

#include <bit>

namespace ladder::ptx {

std::optional<Type> type_named(std::string_view name) {
  static const std::map<std::string, Type, std::less<>> types = [] {
    std::map<std::string, Type, std::less<>> all = {{"pred", {Family::pred, 32}},
                                                    {"f16", {Family::ieee, 16}},
                                                    {"f32", {Family::ieee, 32}},
                                                    {"f64", {Family::ieee, 64}},
                                                    {"f16x2", {Family::ieee, 16, 2}},
                                                    {"bf16", {Family::bfloat, 16}},
                                                    {"bf16x2", {Family::bfloat, 16, 2}},
                                                    {"tf32", {Family::tf32, 32}},
                                                    {"e4m3x2", {Family::e4m3, 8, 2}},
                                                    {"e5m2x2", {Family::e5m2, 8, 2}},
                                                    {"s16x2", {Family::signed_int, 16, 2}},
                                                    {"u16x2", {Family::unsigned_int, 16, 2}},
                                                    {"b128", {Family::bits, 128}}};
    for (const int bits : {8, 16, 32, 64}) {
      all['b' + std::to_string(bits)] = {Family::bits, bits};
      all['u' + std::to_string(bits)] = {Family::unsigned_int, bits};
      all['s' + std::to_string(bits)] = {Family::signed_int, bits};
    }
    return all;
  }();
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Space> space_named(std::string_view name) {
  name = name.substr(0, name.find("::"));
  if (name == "reg") return Space::reg;
  if (name == "param") return Space::param;
  if (name == "local") return Space::local;
  if (name == "shared") return Space::shared;
  if (name == "global") return Space::global;
  if (name == "const") return Space::constant;
  return std::nullopt;
}

std::uint64_t Operand::bits_as(Type type) const {
  if (type.family == Family::pred) return value == 0 ? 0 : 0xffffffff;
  if (kind == Kind::integer && type.family != Family::ieee) return value;
  if (type.bits < 32 || (kind == Kind::single && type.bits == 32)) return value;
  auto number = static_cast<double>(static_cast<std::int64_t>(value));
  if (kind == Kind::single) number = std::bit_cast<float>(static_cast<std::uint32_t>(value));
  if (kind == Kind::real) number = std::bit_cast<double>(value);
  return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                         : std::bit_cast<std::uint64_t>(number);
}

}  // namespace ladder::ptx
