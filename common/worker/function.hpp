/// @file
/// A step or a rival, whatever its parameters, and the arguments for one call of it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/worker/wire.hpp"

namespace ladder::worker {

/// As much of a type as decides what may be passed for it.
struct Type {
  enum Sort { whole_number, real_number, pointer, object } sort = object;
  std::size_t bytes = 0;  ///< Of an object, or of what a pointer points to. 0 if that is unknown.
};

template <typename T>
constexpr Type type_of() {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return {Type::whole_number};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {Type::real_number};
  } else if constexpr (std::is_arithmetic_v<std::remove_pointer_t<T>>) {
    return {Type::pointer, sizeof(std::remove_pointer_t<T>)};
  } else if constexpr (std::is_pointer_v<T>) {
    return {Type::pointer};
  } else {
    return {Type::object, sizeof(T)};
  }
}

/// Numbers travel at full width, so that any of them can be passed for any other.
template <typename T>
using Widened = std::conditional_t<type_of<T>().sort == Type::whole_number, std::int64_t,
                                   std::conditional_t<std::is_floating_point_v<T>, double, T>>;

struct Argument {
  Type type{};
  std::string bytes{};

  friend auto fields(Argument& it) { return std::tie(it.type, it.bytes); }
};

/// An array is passed as the pointer to its first element.
template <typename T>
Argument argument_of(const T& value) {
  if constexpr (requires { value.data(); }) {
    return argument_of(value.data());
  } else {
    return {type_of<T>(), pack(static_cast<Widened<T>>(value))};
  }
}

using Arguments = std::vector<Argument>;

Arguments arguments_of(const auto&... values) { return {argument_of(values)...}; }

/// A function with its arguments. It returns its packed result.
using Bound = std::function<std::string()>;

class Function {
 public:
  Function() = default;

  /// A function that returns a `std::function` only prepares: what it returns is the call.
  template <typename Result, typename... Parameters>
  Function(Result (*function)(Parameters...))
      : address_(reinterpret_cast<AnyFunction>(function)),
        binder_(bind_to<Result, Parameters...>),
        parameters_{type_of<std::decay_t<Parameters>>()...} {}

  /// Why the arguments do not fit the parameters. Empty if they do.
  std::string mismatch_with(const Arguments& arguments) const;

  Bound bind(const Arguments& arguments) const { return binder_(address_, arguments); }

  friend auto fields(Function& it) { return std::tie(it.address_, it.binder_); }

 private:
  template <typename Result, typename... Parameters>
  static Bound bind_to(AnyFunction address, const Arguments& arguments) {
    const auto function = reinterpret_cast<Result (*)(Parameters...)>(address);
    [[maybe_unused]] auto take = [next = arguments.data()]() mutable { return next++->bytes; };
    // Braces read the arguments from left to right.
    const std::tuple<std::decay_t<Parameters>...> values{static_cast<std::decay_t<Parameters>>(
        unpack<Widened<std::decay_t<Parameters>>>(take()))...};
    if constexpr (std::is_invocable_v<Result>) {
      return [call = std::apply(function, values)] { return pack_result(call); };
    } else {
      return [=] { return pack_result([&] { return std::apply(function, values); }); };
    }
  }

  AnyFunction address_ = nullptr;
  Bound (*binder_)(AnyFunction, const Arguments&) = nullptr;
  std::vector<Type> parameters_;
};

}  // namespace ladder::worker
