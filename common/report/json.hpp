/// @file
/// A JSON value. It keeps nlohmann-json, which is slow to compile, inside one source file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace ladder {

/// A value is not what its reader expects. The message names the key, and the file if there is one.
class JsonError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Values never change, so copies are cheap. Reading is strict: a member that is missing or of
/// another type throws `JsonError`. Read one that may rightly be missing with `member_or`.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json();
  Json(bool value);
  Json(int value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  Json(double value);
  Json(const char* value);
  Json(const std::string& value);

  static Json object(const Members& members);
  static Json array(const std::vector<Json>& items);

  /// The array of `convert(item)` for each of `items`.
  template <typename Items, typename Convert>
  static Json array(const Items& items, Convert convert) {
    std::vector<Json> converted;
    for (const auto& item : items) converted.push_back(convert(item));
    return array(converted);
  }

  /// Nothing if `text` is not JSON.
  static std::optional<Json> parse(const std::string& text);

  /// Nothing if the file cannot be read, or is not JSON.
  static std::optional<Json> load(const std::string& path);

  /// Whether `path` is a file with something in it that is not JSON, which `save` would destroy.
  static bool is_other_file(const std::string& path);

  /// Writes the value, indented. Throws `std::runtime_error` if the file cannot be written.
  void save(const std::string& path) const;

  /// The value on one line. Invalid UTF-8 becomes U+FFFD.
  std::string line() const;

  /// This object, with one more member.
  Json with(const std::string& key, const Json& member) const;

  /// Whether this is an object with such a member, even a null one.
  bool has(const std::string& key) const;

  Json operator[](const std::string& key) const;

  /// The member, or `fallback` if this object has none of that name.
  Json member_or(const std::string& key, const Json& fallback) const;

  std::vector<Json> items() const;
  Members members() const;
  bool is_null() const;
  bool flag() const;
  double number() const;
  std::int64_t integer() const;
  int small_integer() const;
  std::string text() const;

  /// The texts of an array.
  std::vector<std::string> texts() const;

  /// The place of this text among `words`.
  std::size_t one_of(const std::vector<std::string>& words) const;

  /// Unless `is_right`, throws a JsonError which says that this value must be as `expected`.
  void require(bool is_right, const std::string& expected) const;

 private:
  struct Node;
  explicit Json(Node node);

  std::shared_ptr<const Node> node_;
};

}  // namespace ladder
