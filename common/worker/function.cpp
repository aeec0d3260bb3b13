#include "common/worker/function.hpp"

#include <fmt/core.h>

namespace ladder::worker {
namespace {

std::string describe(Type type) {
  if (type.sort == Type::whole_number) return "a whole number";
  if (type.sort == Type::real_number) return "a floating-point number";
  if (type.sort == Type::object) return fmt::format("a struct of {} bytes", type.bytes);
  return type.bytes == 0 ? "a pointer" : fmt::format("an array of {}-byte elements", type.bytes);
}

}  // namespace

std::string Function::mismatch_with(const Arguments& arguments) const {
  if (arguments.size() != parameters_.size()) {
    return fmt::format("it takes {} arguments, and is given {}", parameters_.size(),
                       arguments.size());
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type wanted = parameters_[i];
    const Type given = arguments[i].type;
    if (wanted.sort == given.sort && (wanted.bytes == given.bytes || wanted.bytes == 0)) continue;
    return fmt::format("argument {} must be {}, and is {}", i + 1, describe(wanted),
                       describe(given));
  }
  return "";
}

}  // namespace ladder::worker
