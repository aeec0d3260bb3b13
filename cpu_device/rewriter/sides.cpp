// One compiler builds both sides here, so each could call what only the other has. These edits make
// such a call a finding when it happens. By then the compiler has chosen among overloads and
// branches of an #if, which tokens alone cannot do.
#include <set>
#include <vector>

#include "cpu_device/rewriter/passes.hpp"

namespace ladder::cpu_device {
namespace {

enum class Side { host, device, kernel, in_doubt };

struct Function {
  int name = 0;
  int body = -1;  ///< Its `{`, unless it is only declared.
  Side side = Side::in_doubt;
};

/// Reads back from the name to the end of what came before. Any word too many may be a macro that
/// stands for a qualifier.
Side side_of_function(const Tokens& tokens, int name) {
  bool has_built_in_type = false;
  bool is_for_host = false;
  bool is_for_device = false;
  int other_words = 0;
  int open_angles = 0;
  for (int i = name - 1; i >= 0 && !tokens[i].is_one_of({";", "{", "}", "(", "="}); --i) {
    const Token& token = tokens[i];
    if (token.is(")") && tokens.partner(i) >= 0) i = tokens.partner(i);
    open_angles += static_cast<int>(token.is(">")) - static_cast<int>(token.is("<"));
    if (!token.is_word() || token.directive != 0 || open_angles > 0) continue;
    if (token.is("__global__")) return Side::kernel;
    if (token.is_one_of({"constexpr", "return"})) return Side::in_doubt;
    if (token.is("__device__")) {
      is_for_device = true;
    } else if (token.is("__host__")) {
      is_for_host = true;
    } else if (token.is_one_of({"void", "bool", "char", "short", "int", "long", "unsigned", "float",
                                "double"})) {
      has_built_in_type = true;
    } else if (!token.is_one_of({"static", "inline", "__forceinline__", "const", "template"})) {
      ++other_words;
    }
  }
  if (other_words != (has_built_in_type ? 0 : 1) || (is_for_host && is_for_device))
    return Side::in_doubt;
  return is_for_device ? Side::device : Side::host;
}

/// Those outside the bodies of other functions.
std::vector<Function> find_functions(const Tokens& tokens) {
  std::vector<Function> functions;
  for (int i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_name() || tokens[i].directive != 0 || !tokens[i + 1].is("(")) continue;
    const int end = tokens.skip(i + 1);
    const int body = tokens[end].is("const") ? end + 1 : end;
    if (!tokens[body].is_one_of({"{", ";"})) continue;
    functions.push_back({i, tokens[body].is("{") ? body : -1, side_of_function(tokens, i)});
    i = tokens.skip(body) - 1;
  }
  return functions;
}

/// The end of the call that starts at `first`, if it is one that nvcc keeps for the host; or -1.
int end_of_standard_call(const Tokens& tokens, int first) {
  const bool is_host_only = tokens[first + 2].is_one_of(
      {"min", "max", "clamp", "swap", "sort", "fill", "copy", "accumulate", "numeric_limits"});
  if (!tokens[first].is("std") || tokens[first - 1].is("::") || !is_host_only) return -1;
  int open = first + 3;
  if (tokens[open].is("<")) {
    while (tokens[++open].is_word()) continue;
    if (!tokens[open++].is(">")) return -1;
  }
  if (tokens[open].is("::")) open += 2;
  return tokens[open].is("(") && tokens.partner(open) > open ? tokens.skip(open) : -1;
}

std::string marker_call(const char* marker, const std::string& function) {
  return std::string("::ladder::cpu_device::") + marker + '(' + string_literal(function) + ')';
}

void mark_standard_calls(Tokens& tokens, int body) {
  for (int i = body; i < tokens.partner(body); ++i) {
    const int end = tokens[i].directive == 0 ? end_of_standard_call(tokens, i) : -1;
    if (end < 0) continue;
    const std::string function = tokens.spelling({i, tokens.partner(end - 1)});
    tokens.insert_before(i, '(' + marker_call("call_standard_function", function) + ", ");
    tokens.insert_after(end - 1, ")");
  }
}

/// Marks those functions of `side` whose names are called on the other side.
void mark_callees(Tokens& tokens, const std::vector<Function>& functions, Side side,
                  const char* marker) {
  std::set<std::string_view> suspects;
  for (const Function& caller : functions) {
    if (caller.side == Side::in_doubt || (caller.side == Side::host) == (side == Side::host))
      continue;
    for (int i = caller.body; i < tokens.partner(caller.body); ++i) {
      if (tokens[i + 1].is_one_of({"(", "<"})) suspects.insert(tokens[i].text);
    }
  }
  // A definition inherits qualifiers from its declaration.
  for (const Function& function : functions) {
    if (function.side != side && function.body < 0) suspects.erase(tokens[function.name].text);
  }
  for (const Function& function : functions) {
    const std::string name(tokens[function.name].text);
    if (function.side != side || function.body < 0 || !suspects.contains(name)) continue;
    tokens.insert_after(function.body, ' ' + marker_call(marker, name) + ';');
  }
}

bool tests_architecture(const Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("__CUDA_ARCH__")) return true;
  }
  return false;
}

}  // namespace

void mark_calls_across_sides(Tokens& tokens) {
  const std::vector<Function> functions = find_functions(tokens);
  for (const Function& function : functions) {
    if (function.body < 0 || function.side == Side::host || function.side == Side::in_doubt)
      continue;
    mark_standard_calls(tokens, function.body);
    if (function.side == Side::kernel) {
      tokens.insert_after(function.body, " ::ladder::cpu_device::enter_kernel();");
    }
  }
  mark_callees(tokens, functions, Side::host, "enter_host_function");
  // Here the host takes the branches that are meant for the device.
  if (!tests_architecture(tokens))
    mark_callees(tokens, functions, Side::device, "enter_device_function");
}

}  // namespace ladder::cpu_device
