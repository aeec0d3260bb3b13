/// @file
/// Values as bytes, for another process that has loaded the same lesson.
///
/// Plain values, strings, vectors, optionals and pointers to functions travel as they are. Any
/// other struct needs a function `fields` beside it, which ties its members together.
#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace ladder::worker {

using AnyFunction = void (*)();

/// The bytes are not what was asked for.
class Garbled : public std::runtime_error {
 public:
  Garbled() : std::runtime_error("the answer is garbled") {}
};

/// Each process loads a library at an address of its own. So a function travels as its exported
/// name or, if it has none, as its distance from the start of the lesson's library.
std::string portable_name(AnyFunction function);
AnyFunction function_named(const std::string& name);

template <typename T>
concept FunctionPointer = std::is_function_v<std::remove_pointer_t<T>>;

template <typename T>
concept HasFields = requires(T& value) {
  fields(value);
};

template <typename T>
concept Plain = std::is_trivially_copyable_v<T> && !FunctionPointer<T> && !HasFields<T>;

template <typename T>
void put(std::string& bytes, const T& value) {
  if constexpr (Plain<T>) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer travels as its own bytes.
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (FunctionPointer<T>) {
    put(bytes, portable_name(reinterpret_cast<AnyFunction>(value)));
  } else if constexpr (HasFields<T>) {
    std::apply([&](auto&... each) { (put(bytes, each), ...); }, fields(const_cast<T&>(value)));
  } else if constexpr (requires { value.has_value(); }) {
    put(bytes, value.has_value());
    if (value) put(bytes, *value);
  } else {
    put(bytes, value.size());
    if constexpr (Plain<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    } else {
      for (const auto& item : value) put(bytes, item);
    }
  }
}

template <typename... Values>
std::string pack(const Values&... values) {
  std::string bytes;
  (put(bytes, values), ...);
  return bytes;
}

/// Takes values off the front of some bytes, which it does not trust.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  /// @throws Garbled
  template <typename T>
  T get() {
    T value{};
    fill(value);
    return value;
  }

 private:
  /// Checked before anything is allocated for that many items.
  const char* take(std::size_t count, std::size_t item_bytes) {
    if (count > rest_.size() / item_bytes) throw Garbled();
    const char* const start = rest_.data();
    rest_.remove_prefix(count * item_bytes);
    return start;
  }

  template <typename T>
  void fill(T& value) {
    if constexpr (Plain<T>) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer travels as its own bytes.
      std::memcpy(static_cast<void*>(&value), take(1, sizeof(T)), sizeof(T));
    } else if constexpr (FunctionPointer<T>) {
      value = reinterpret_cast<T>(function_named(get<std::string>()));
    } else if constexpr (HasFields<T>) {
      std::apply([&](auto&... each) { (fill(each), ...); }, fields(value));
    } else if constexpr (requires { value.has_value(); }) {
      if (get<char>() != 0) fill(value.emplace());
    } else if constexpr (Plain<typename T::value_type>) {
      const auto count = get<std::size_t>();
      const char* const items = take(count, sizeof value[0]);
      value.resize(count);
      if (count > 0) std::memcpy(static_cast<void*>(value.data()), items, count * sizeof value[0]);
    } else {
      for (auto count = get<std::size_t>(); count > 0; --count) fill(value.emplace_back());
    }
  }

  std::string_view rest_;
};

template <typename T>
T unpack(std::string_view bytes) {
  if constexpr (!std::is_void_v<T>) return Reader(bytes).get<T>();
}

/// Calls `work`, and packs what it returns.
template <typename Work>
std::string pack_result(const Work& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    return "";
  } else {
    return pack(work());
  }
}

}  // namespace ladder::worker
