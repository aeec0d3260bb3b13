/// @file
/// The part of a file that a student had to write.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

namespace ladder::classroom {

/// What lies between one `;`, `{` or `}` and the next.
struct Statement {
  std::string shape{};  ///< Its tokens, with every name and constant spelt alike.
  int line = 0;
  int tokens = 0;
};

using Shapes = std::unordered_set<std::string>;

/// Comments, layout and `#include`s leave no trace.
std::vector<Statement> statements_of(const std::string& code);

/// Those of the starter, and of the C++ that the lesson's `page` shows.
Shapes given_shapes(const std::string& starter, const std::string& page);

std::vector<Statement> without_shapes(std::vector<Statement> statements, const Shapes& shapes);

int tokens_in(const std::vector<Statement>& statements);

}  // namespace ladder::classroom
