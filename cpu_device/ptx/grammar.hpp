/// @file
/// The parts of PTX's grammar that a module and a function's body share. All throw `Error`.
#pragma once

#include "cpu_device/ptx/lexer.hpp"

namespace ladder::ptx {

Operand read_operand(Lexer& lexer);

/// One declaration, from its space to its end, such as `.param .align 4 .b8 pair[8]`.
Variable read_variable(Lexer& lexer);

/// `.reg .b32 a, b;`
std::vector<Variable> read_variables(Lexer& lexer);

/// Appends one number or address of this type.
void read_datum(Lexer& lexer, Type type, Data& data);

}  // namespace ladder::ptx
