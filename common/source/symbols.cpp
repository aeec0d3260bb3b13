#include "common/source/symbols.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "common/source/tokens.hpp"

namespace ladder {

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

std::string bare_name(const std::string& symbol) {
  const std::string full = demangle(symbol);
  const Tokens tokens(full);
  for (int i = 0; i < tokens.size(); ++i) {
    // The space tells a return type before "(anonymous namespace)" from a function's name.
    const bool is_called = tokens[i + 1].is_one_of({"<", "(", "["}) && tokens[i + 1].gap.empty();
    if (tokens[i].is_word() && (is_called || i + 1 == tokens.size()))
      return std::string(tokens[i].text);
  }
  return symbol;
}

}  // namespace ladder
