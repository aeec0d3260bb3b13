/// @file
/// The instructions that the engine has, by their names. Each file of this folder adds some.
#pragma once

#include "cpu_device/engine/translation/translator.hpp"

namespace ladder::cpu_device::engine {

struct Family {
  enum class Types : std::uint8_t { any, integers, reals };

  void (*translate)(Translator&);
  Types types = Types::any;

  bool accepts(const Opcode& opcode) const {
    return types == Types::any || opcode.is_float() == (types == Types::reals);
  }
};

using Families = std::multimap<std::string_view, Family>;

inline void add_family(Families& all, std::initializer_list<std::string_view> names,
                       Family family) {
  for (const std::string_view name : names) all.emplace(name, family);
}

void add_arithmetic(Families& all);
void add_bit_operations(Families& all);
void add_comparisons(Families& all);
void add_conversions(Families& all);
void add_reals(Families& all);
void add_moves(Families& all);
void add_memory(Families& all);
void add_atomics(Families& all);
void add_asynchronous(Families& all);
void add_control(Families& all);
void add_collectives(Families& all);
void add_matrices(Families& all);
void add_textures(Families& all);

}  // namespace ladder::cpu_device::engine
