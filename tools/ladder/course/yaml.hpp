/// @file
/// A value in a YAML file that a person wrote. Reading is strict, and every complaint is a
/// `toolchain::SetupError` that names the file, the line and the key.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ladder {

/// An empty value reads as an empty list or map.
class Yaml {
 public:
  static Yaml load(const std::filesystem::path& file);
  static Yaml parse(const std::string& text, const std::string& file_name);

  /// Refuses a map with any other key, since a misspelt one would be passed over in silence.
  void allow_only(const std::vector<std::string>& keys) const;

  /// A member that must be there, and one that need not.
  Yaml operator[](const std::string& key) const;
  std::optional<Yaml> find(const std::string& key) const;

  /// The keys and values of a map, in the file's order. No key may be repeated.
  std::vector<std::pair<Yaml, Yaml>> members() const;
  std::vector<Yaml> items() const;
  bool is_list() const;
  bool is_empty() const;

  std::string text() const;
  std::vector<std::string> texts() const;
  std::string one_of(const std::vector<std::string>& words) const;
  bool flag() const;

  /// None may be negative.
  double number() const;
  std::int64_t whole_number() const;
  std::vector<std::int64_t> whole_numbers() const;

  /// `problem` continues a sentence that starts with the key: "must be even".
  [[noreturn]] void reject(const std::string& problem) const;

 private:
  struct Place;
  explicit Yaml(Place place);

  void require(bool is_right, const std::string& expected) const;

  std::shared_ptr<const Place> place_;
};

}  // namespace ladder
