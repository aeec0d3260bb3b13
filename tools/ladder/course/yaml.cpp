#include "tools/ladder/course/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "common/report/text.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder {
namespace {

/// yaml-cpp would take 010 for 8.
template <typename Number>
bool read_decimal(const YAML::Node& node, Number& number) {
  const char* end = node.Scalar().data() + node.Scalar().size();
  const std::from_chars_result parsed = std::from_chars(node.Scalar().data(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end;
}

std::string description_of(const YAML::Node& node) {
  constexpr int shown_columns = 40;
  if (node.IsScalar()) return '"' + truncate(one_line(node.Scalar()), shown_columns) + '"';
  if (node.IsSequence()) return "a list";
  return node.IsMap() ? "a map (text that has a colon needs quotes)" : "nothing";
}

}  // namespace

struct Yaml::Place {
  YAML::Node node;
  std::string file;
  int line = 0;       ///< From 0.
  std::string key{};  ///< The nearest one above it. Empty at the top of the file.
  bool is_item = false;
};

Yaml::Yaml(Place place) : place_(std::make_shared<const Place>(std::move(place))) {}

Yaml Yaml::load(const std::filesystem::path& file) { return parse(read_file(file), file); }

Yaml Yaml::parse(const std::string& text, const std::string& file_name) {
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    const auto is_filled = [](const YAML::Node& document) { return !document.IsNull(); };
    const auto first = std::find_if(documents.begin(), documents.end(), is_filled);
    if (first == documents.end()) return Yaml({YAML::Node(), file_name});
    const auto second = std::find_if(first + 1, documents.end(), is_filled);
    if (second == documents.end()) return Yaml({*first, file_name});
    Yaml({*second, file_name, second->Mark().line}).reject("goes on after `---`; remove that line");
  } catch (const YAML::Exception& error) {
    const char* advice =
        text.find('\t') == std::string::npos ? "" : "; indent with spaces, not tabs";
    Yaml({YAML::Node(), file_name, error.mark.line}).reject("is not YAML: " + error.msg + advice);
  }
}

void Yaml::reject(const std::string& problem) const {
  std::string subject = place_->key.empty() ? "the file" : '`' + one_line(place_->key) + '`';
  if (place_->is_item) subject = "an item of " + subject;
  throw toolchain::SetupError(
      fmt::format("{}:{}: {} {}", place_->file, std::max(place_->line, 0) + 1, subject, problem));
}

void Yaml::require(bool is_right, const std::string& expected) const {
  if (!is_right) reject(fmt::format("must be {}, not {}", expected, description_of(place_->node)));
}

void Yaml::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::count(keys.begin(), keys.end(), key.text()) > 0) continue;
    key.reject("is not a key here; the keys are " + join(keys, ", "));
  }
}

Yaml Yaml::operator[](const std::string& key) const {
  const std::optional<Yaml> value = find(key);
  if (!value) reject(fmt::format("lacks `{}`", key));
  return *value;
}

std::optional<Yaml> Yaml::find(const std::string& key) const {
  for (const auto& [name, value] : members()) {
    if (name.text() == key) return value;
  }
  return std::nullopt;
}

std::vector<std::pair<Yaml, Yaml>> Yaml::members() const {
  require(place_->node.IsMap() || place_->node.IsNull(), "lines of `key: value`");
  std::vector<std::pair<Yaml, Yaml>> members;
  std::set<std::string> seen;
  for (const auto& member : place_->node) {
    const std::string name = member.first.Scalar();
    const int line = member.first.Mark().line;
    const Yaml key({member.first, place_->file, line, name});
    if (!seen.insert(key.text()).second) key.reject("is set twice");
    members.emplace_back(key, Yaml({member.second, place_->file, line, name}));
  }
  return members;
}

std::vector<Yaml> Yaml::items() const {
  require(is_list() || place_->node.IsNull(), "a list");
  std::vector<Yaml> items;
  for (const auto& item : place_->node) {
    items.push_back(Yaml({item, place_->file, item.Mark().line, place_->key, true}));
  }
  return items;
}

bool Yaml::is_list() const { return place_->node.IsSequence(); }

bool Yaml::is_empty() const { return place_->node.IsNull(); }

std::string Yaml::text() const {
  require(place_->node.IsScalar(), "text");
  return place_->node.Scalar();
}

std::vector<std::string> Yaml::texts() const {
  std::vector<std::string> texts;
  for (const Yaml& item : items()) texts.push_back(item.text());
  return texts;
}

std::string Yaml::one_of(const std::vector<std::string>& words) const {
  require(std::count(words.begin(), words.end(), place_->node.Scalar()) > 0,
          "one of " + join(words, ", "));
  return text();
}

bool Yaml::flag() const {
  bool flag = false;
  require(YAML::convert<bool>::decode(place_->node, flag), "true or false");
  return flag;
}

double Yaml::number() const {
  double number = 0;
  const bool is_number = read_decimal(place_->node, number);
  require(is_number && std::isfinite(number) && number >= 0, "a number from 0 up");
  return number;
}

std::int64_t Yaml::whole_number() const {
  std::int64_t number = 0;
  const bool is_number = read_decimal(place_->node, number);
  require(is_number && number >= 0, "a whole number from 0 up, in plain digits");
  return number;
}

std::vector<std::int64_t> Yaml::whole_numbers() const {
  std::vector<std::int64_t> numbers;
  for (const Yaml& item : items()) numbers.push_back(item.whole_number());
  return numbers;
}

}  // namespace ladder
