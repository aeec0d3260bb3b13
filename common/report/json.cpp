#include "common/report/json.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "common/report/text.hpp"

namespace ladder {
namespace {

using Value = nlohmann::ordered_json;

std::string dump(const Value& value, int indent_columns) {
  return value.dump(indent_columns, ' ', false, Value::error_handler_t::replace);
}

/// Copying a value recurses, so a file of nothing but brackets could exhaust the stack.
bool is_shallow(int depth, Value::parse_event_t /*event*/, Value& /*value*/) {
  constexpr int max_depth = 32;
  return depth <= max_depth;
}

}  // namespace

struct Json::Node {
  Value value;
  std::string file{};  ///< Where it was loaded from, if anywhere.
  std::string path{};  ///< The way to it from the top: "lessons[0].score".

  std::string path_to(const std::string& key) const {
    return path.empty() ? key : path + '.' + key;
  }

  [[noreturn]] void fail(const std::string& where, const std::string& problem) const {
    throw JsonError((file.empty() ? "" : file + ": ") +
                    (where.empty() ? "the JSON " : '`' + where + "` ") + problem);
  }
};

Json::Json(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
Json::Json() : Json(Node{nullptr}) {}
Json::Json(bool value) : Json(Node{value}) {}
Json::Json(int value) : Json(Node{value}) {}
Json::Json(std::int64_t value) : Json(Node{value}) {}
Json::Json(std::uint64_t value) : Json(Node{value}) {}
Json::Json(double value) : Json(Node{value}) {}
Json::Json(const char* value) : Json(Node{value}) {}
Json::Json(const std::string& value) : Json(Node{value}) {}

Json Json::object(const Members& members) {
  Value object = Value::object();
  for (const auto& [key, member] : members) object[key] = member.node_->value;
  return Json(Node{std::move(object)});
}

Json Json::array(const std::vector<Json>& items) {
  Value array = Value::array();
  for (const Json& item : items) array.push_back(item.node_->value);
  return Json(Node{std::move(array)});
}

std::optional<Json> Json::parse(const std::string& text) {
  Value value = Value::parse(text, is_shallow, /*allow_exceptions=*/false);
  if (value.is_discarded()) return std::nullopt;
  return Json(Node{std::move(value)});
}

std::optional<Json> Json::load(const std::string& path) {
  std::ifstream file(path);
  std::string text;
  std::getline(file, text, '\0');  // JSON has no such byte, so this reads all of it.
  const std::optional<Json> json = parse(text);
  if (!json) return std::nullopt;
  return Json(Node{json->node_->value, path});
}

bool Json::is_other_file(const std::string& path) {
  std::error_code not_a_file;
  return std::filesystem::file_size(path, not_a_file) > 0 && !not_a_file && !load(path);
}

void Json::save(const std::string& path) const {
  std::ofstream file(path);
  file << dump(node_->value, 2) << '\n';
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

std::string Json::line() const { return dump(node_->value, -1); }

Json Json::with(const std::string& key, const Json& member) const {
  Members all = members();
  all.emplace_back(key, member);
  return object(all);
}

void Json::require(bool is_right, const std::string& expected) const {
  constexpr int shown_columns = 40;
  if (is_right) return;
  node_->fail(node_->path, "must be " + expected + ", not " + truncate(line(), shown_columns));
}

bool Json::has(const std::string& key) const { return node_->value.contains(key); }

Json Json::operator[](const std::string& key) const {
  require(node_->value.is_object(), "an object with `" + key + '`');
  if (!has(key)) node_->fail(node_->path_to(key), "is missing");
  return Json(Node{node_->value.at(key), node_->file, node_->path_to(key)});
}

Json Json::member_or(const std::string& key, const Json& fallback) const {
  return node_->value.is_object() && !has(key) ? fallback : (*this)[key];
}

std::vector<Json> Json::items() const {
  require(node_->value.is_array(), "an array");
  std::vector<Json> items;
  for (const Value& item : node_->value) {
    const std::string path = node_->path + '[' + std::to_string(items.size()) + ']';
    items.push_back(Json(Node{item, node_->file, path}));
  }
  return items;
}

Json::Members Json::members() const {
  require(node_->value.is_object(), "an object");
  Members members;
  for (const auto& member : node_->value.items()) {
    members.emplace_back(member.key(), (*this)[member.key()]);
  }
  return members;
}

bool Json::is_null() const { return node_->value.is_null(); }

bool Json::flag() const {
  require(node_->value.is_boolean(), "true or false");
  return node_->value.get<bool>();
}

double Json::number() const {
  require(node_->value.is_number(), "a number");
  return node_->value.get<double>();
}

std::int64_t Json::integer() const {
  require(node_->value.is_number_integer(), "a whole number");
  return node_->value.get<std::int64_t>();
}

int Json::small_integer() const {
  require(std::in_range<int>(integer()), "a whole number of 32 bits");
  return static_cast<int>(integer());
}

std::string Json::text() const {
  require(node_->value.is_string(), "a string");
  return node_->value.get<std::string>();
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> texts;
  for (const Json& item : items()) texts.push_back(item.text());
  return texts;
}

std::size_t Json::one_of(const std::vector<std::string>& words) const {
  const auto word = std::find(words.begin(), words.end(), text());
  require(word != words.end(), "one of " + join(words, ", "));
  return word - words.begin();
}

}  // namespace ladder
