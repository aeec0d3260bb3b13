/// @file
/// What the rewriter turns declarations into, so that the runtime knows each variable's name and
/// extent. `__shared__ double tile[8][8];` becomes
///
///     struct ladder_shared_0 { double tile[8][8]; };
///     auto& tile = shared_variable<decltype(ladder_shared_0::tile), ladder_shared_0, 0>("tile");
#pragma once

#include <type_traits>

#include "../cuda_runtime.h"
#include "launch.h"

namespace ladder::cpu_device {

struct VariableShape {
  const char* name;
  size_t bytes;
  int element_bytes;
  int row_elements;  ///< The last extent of an array of arrays, or else 0.
  bool array;
};

enum class VariableSpace { device, constant, managed };

/// The variable's address, which `slot` keeps from the first call on.
void* static_shared_memory(void** slot, const VariableShape& shape);
void* dynamic_shared_memory(const VariableShape& shape);
bool register_variable(const void* address, const VariableShape& shape, VariableSpace space);
void name_next_allocation(const char* name);

template <typename Type>
LADDER_UNCHECKED constexpr VariableShape shape_of(const char* name) {
  constexpr int row_elements = std::rank_v<Type> == 2 ? std::extent_v<Type, 1> : 0;
  return {name, sizeof(Type), sizeof(std::remove_all_extents_t<Type>), row_elements,
          std::is_array_v<Type>};
}

/// Each instance of a template has a `Declaration` type, and so a variable, of its own.
template <typename Type, typename Declaration, int Declarator>
LADDER_UNCHECKED Type& shared_variable(const char* name) {
  static void* slot = nullptr;
  return *static_cast<Type*>(static_shared_memory(&slot, shape_of<Type>(name)));
}

/// `Type` is the array that was declared, with 1 for its missing extent.
template <typename Type>
LADDER_UNCHECKED auto& extern_shared_variable(const char* name) {
  return *static_cast<std::remove_extent_t<Type>(*)[]>(dynamic_shared_memory(shape_of<Type>(name)));
}

template <typename Type>
bool device_variable(Type& variable, const char* name, VariableSpace space) {
  return register_variable(address_of(variable), shape_of<Type>(name), space);
}

/// Stands around the first argument of `cudaMalloc` and its relatives.
template <typename Pointer>
LADDER_UNCHECKED Pointer* named(const char* name, Pointer* pointer) {
  name_next_allocation(name);
  type_next_allocation(element_bytes_of<Pointer>);
  return pointer;
}

}  // namespace ladder::cpu_device
