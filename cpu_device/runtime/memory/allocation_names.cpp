#include "cpu_device/runtime/memory/allocation_names.hpp"

#include <map>
#include <utility>
#include "common/source/symbols.hpp"
#include "common/source/tokens.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"

namespace ladder::cpu_device {
namespace {

/// "panels[i]", if the line's only allocation is like `cudaMalloc((void**)&panels[i], bytes)`.
std::string pointer_allocated_on(const Tokens& tokens) {
  std::vector<std::string> names;
  for (int call = 0; call < tokens.size(); ++call) {
    if (!tokens[call].text.starts_with("cudaMalloc") && !tokens[call].is("cudaHostAlloc")) continue;
    const int end = tokens.skip_to(call + 2, {",", ")"});
    int address = call + 2;
    while (address < end && !tokens[address].is("&")) ++address;
    names.push_back(
        address < end ? tokens.spelling({address + 1, tokens.skip_to(address, {",", ")"})}) : "");
  }
  // A private member's name is that of all its class's buffers.
  return names.size() == 1 && !names.front().ends_with('_') ? names.front() : "";
}

/// "panel", if the line's only declaration is like `DeviceBuffer<double> panel(size);`.
std::string owner_declared_on(const Tokens& tokens) {
  std::vector<std::string> names;
  for (int i = 0; i < tokens.size(); ++i) {
    const bool follows_type = tokens[i - 1].is(">") || (!names.empty() && tokens[i - 1].is(","));
    if (follows_type && tokens[i].is_word() && tokens[i + 1].is_one_of({"(", "{"})) {
      names.emplace_back(tokens[i].text);
      i = tokens.skip(i + 1) - 1;
    }
  }
  return names.size() == 1 ? names.front() : "";
}

/// Without a cast, the call goes through a template such as `cudaMalloc<float>`. 0 if unknown.
int element_bytes_in(const CallStack& stack) {
  static const auto& sizes =
      *new std::map<std::string, int>{{"bool", 1},         {"char", 1},
                                      {"signed char", 1},  {"unsigned char", 1},
                                      {"short", 2},        {"unsigned short", 2},
                                      {"__half", 2},       {"int", 4},
                                      {"unsigned int", 4}, {"float", 4},
                                      {"long", 8},         {"unsigned long", 8},
                                      {"long long", 8},    {"unsigned long long", 8},
                                      {"double", 8}};
  for (const std::string& symbol : stack.library_functions()) {
    const std::string function = demangle(symbol);
    const size_t open = function.find('<');
    if (open == std::string::npos || !bare_name(symbol).starts_with("cuda")) continue;
    const auto found = sizes.find(function.substr(open + 1, function.find('>') - open - 1));
    if (found != sizes.end()) return found->second;
  }
  return 0;
}

Naming naming_at(const CallStack& stack) {
  const std::string line = stack.place().source();
  const Tokens tokens(line);
  std::string name = pointer_allocated_on(tokens);
  if (name.empty()) name = owner_declared_on(tokens);
  return {.name = name, .element_bytes = element_bytes_in(stack), .settled = !name.empty()};
}

}  // namespace

void name_new_buffer(Buffer& buffer) {
  const auto [known, is_new] =
      lasting<std::map<CallStack, Naming>>().try_emplace(buffer.allocated_at);
  if (is_new) known->second = naming_at(buffer.allocated_at);
  buffer.naming = known->second;
  if (!buffer.naming.settled) return;

  // A helper that allocates for its callers gives all their buffers one name, which says little.
  Address& last_start = lasting<std::map<std::string, Address>>()[buffer.naming.name];
  Buffer* const namesake = arena.owner(std::exchange(last_start, buffer.start));
  if (namesake != nullptr && !namesake->freed && namesake->naming.name == buffer.naming.name)
    namesake->naming.settled = buffer.naming.settled = false;
}

}  // namespace ladder::cpu_device
