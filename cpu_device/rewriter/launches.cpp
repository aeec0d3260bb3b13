// Launches, and the names that findings give to buffers.
#include "cpu_device/rewriter/passes.hpp"

namespace ladder::cpu_device {
namespace {

/// Editors split `<<<` into `<< <`, and nvcc accepts that.
bool three_in_a_row(const Tokens& tokens, int first, std::string_view angle) {
  return tokens[first].is(angle) && tokens[first + 1].is(angle) && tokens[first + 2].is(angle);
}

/// The `>>>` that closes the `<<<` at `open`, or -1.
int closing_angles(const Tokens& tokens, int open) {
  const int directive = tokens[open].directive;
  for (int i = open + 3; i < tokens.size() && !tokens[i].is(";"); i = tokens.skip(i)) {
    if (directive != 0 && tokens[i].directive != directive) break;
    const bool ends_macro = tokens[i + 3].directive != directive;
    if (three_in_a_row(tokens, i, ">") && (tokens[i + 3].is("(") || ends_macro)) return i;
  }
  return -1;
}

/// The `<` of the template arguments that end at `close`, or -1.
int opening_angle(const Tokens& tokens, int close) {
  int depth = 0;
  for (int i = close; i >= 0 && !tokens[i].is_one_of({";", "{", "}"}); --i) {
    if (tokens[i].is_one_of({")", "]"})) i = tokens.partner(i);
    if (tokens[i].is(">")) ++depth;
    if (tokens[i].is("<") && --depth == 0) return i;
  }
  return -1;
}

bool is_macro_name(const Tokens& tokens, int index) {
  return tokens.directive_at(index - 2) == "define";
}

/// Where the expression that ends at `last` starts, or -1. It may be `space::kernel<T, 4>`,
/// `table[i]`, `object.pointer`, `choose(n)` or `(*pointer)`.
int start_of_kernel(const Tokens& tokens, int last) {
  const int directive = tokens[last + 1].directive;
  int start = -1;
  for (int i = last; i >= 0 && tokens[i].directive == directive; i = start - 1) {
    const bool needs_operand = start < 0 || !tokens[start].is_word();
    const bool after_group = start >= 0 && tokens[start].is_one_of({"(", "::"});
    const bool is_name = tokens[i].is_name() && !is_macro_name(tokens, i);
    if (tokens[i].is_one_of({"::", ".", "->", "##"}) || (needs_operand && is_name)) {
      start = i;
    } else if (needs_operand && tokens[i].is(">")) {
      start = opening_angle(tokens, i);
    } else if (needs_operand && (tokens[i].is("]") || (tokens[i].is(")") && !after_group))) {
      start = tokens.partner(i);
      if (is_macro_name(tokens, start - 1)) return -1;
    } else {
      break;
    }
  }
  return start;
}

/// The end of `name`, `name.member` or `name[index]`, which starts at `first`.
int end_of_variable(const Tokens& tokens, int first) {
  int end = first + 1;
  while (true) {
    if (tokens[end].is("[") && tokens.partner(end) > end) {
      end = tokens.skip(end);
    } else if (tokens[end].is_one_of({".", "->"}) && !tokens[end + 2].is("(")) {
      end += 2;
    } else {
      return end;
    }
  }
}

/// "a" for `a`, `&a`, `a + offset` and `a.data()`; nothing for an argument that is no variable.
std::string variable_in(const Tokens& tokens, TokenRange argument) {
  if (tokens[argument.first].is("&")) ++argument.first;
  if (!tokens[argument.first].is_word() || tokens[argument.first].directive != 0) return "";
  const int end = end_of_variable(tokens, argument.first);
  const bool is_variable = end == argument.last || tokens[end].is_one_of({"+", ".", "->"});
  return is_variable ? tokens.spelling({argument.first, end}) : "";
}

/// Returns the names of the arguments in the parentheses at `open`.
std::string rewrite_arguments(Tokens& tokens, int open) {
  if (!tokens[open].is("(")) return "";
  std::string names;
  for (const TokenRange argument : tokens.split_at_commas({open + 1, tokens.partner(open)})) {
    if (argument.first > open + 1) names += ',';
    names += variable_in(tokens, argument);
    // On its way to a template kernel, NULL would be deduced as an integer.
    if (tokens.spelling(argument) == "NULL") tokens.replace(argument.first, "nullptr");
  }
  return names;
}

void rewrite_launch(Tokens& tokens, int open) {
  const int close = closing_angles(tokens, open);
  if (close < 0) return;  // Not a launch: the compiler will say what is wrong.
  const int start = start_of_kernel(tokens, open - 1);
  if (start < 0) {
    tokens.insert_before(open, refusal("a macro that holds <<< >>> without the kernel's name"));
    return;
  }
  const std::string kernel = string_literal(tokens.spelling({start, open}));
  const std::string arguments = string_literal(rewrite_arguments(tokens, close + 3));
  tokens.insert_before(start, "LADDER_LAUNCH(" + kernel + ", " + arguments + ", ");
  for (int i = 0; i < 3; ++i) {
    tokens.replace(open + i, i == 0 ? ")(" : "");
    tokens.replace(close + i, i == 0 ? ")" : "");
  }
}

void name_allocation(Tokens& tokens, TokenRange argument) {
  for (int i = argument.first; i < argument.last; ++i) {
    if (!tokens[i].is("&") || !tokens[i + 1].is_word()) continue;
    const int end = end_of_variable(tokens, i + 1);
    const std::string name = tokens.spelling({i + 1, end});
    // A private member's name would be that of every buffer of its class.
    if (name.ends_with('_') || !tokens[end].is_one_of({",", ")"})) return;
    tokens.insert_before(i, "::ladder::cpu_device::named(" + string_literal(name) + ", ");
    tokens.insert_after(end - 1, ")");
    return;
  }
}

/// Passes the bounds to the runtime, at the start of the kernel's body.
void check_launch_bounds(Tokens& tokens, int open) {
  if (!tokens[open].is("(") || tokens[open].directive != 0) return;
  int body = tokens.skip(open);
  std::string bounds;
  for (int i = open; i < body; ++i) {
    if (tokens[i].kind == TokenKind::literal) return;
    bounds.append(tokens[i].gap.empty() ? "" : " ").append(tokens[i].text);
  }
  body = tokens.skip_to(body, {"{", ";"});
  if (tokens[body].is("{"))
    tokens.insert_after(body, " ::ladder::cpu_device::expect_launch_bounds" + bounds + ";");
}

/// In `cudaLaunchKernel((void*)kernel, ...)` the cast hides the parameters, which are needed here.
void drop_cast_of_kernel(Tokens& tokens, int first) {
  for (const std::string_view cast :
       {"(void*)", "(constvoid*)", "reinterpret_cast<void*>", "reinterpret_cast<constvoid*>"}) {
    int end = first;
    while (end < tokens.size() && tokens.spelling({first, end}).size() < cast.size()) ++end;
    if (tokens.spelling({first, end}) != cast) continue;
    for (int i = first; i < end; ++i) tokens.replace(i, "");
  }
}

}  // namespace

void rewrite_launches(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("__launch_bounds__")) check_launch_bounds(tokens, i + 1);
    if (tokens[i].is("cudaLaunchKernel")) drop_cast_of_kernel(tokens, i + 2);
    if (three_in_a_row(tokens, i, "<") && !tokens[i - 1].is_one_of({"operator", "<"})) {
      rewrite_launch(tokens, i);
    }
  }
}

void name_allocations(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    const bool allocates =
        tokens[i].is_one_of({"cudaMalloc", "cudaMallocAsync", "cudaMallocPitch",
                             "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc"});
    if (!allocates || tokens[i].directive != 0 || !tokens[i + 1].is("(")) continue;
    const auto arguments = tokens.split_at_commas({i + 2, tokens.partner(i + 1)});
    if (!arguments.empty()) name_allocation(tokens, arguments.front());
  }
}

}  // namespace ladder::cpu_device
