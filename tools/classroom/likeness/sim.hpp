/// @file
/// Finds the passages that texts share, with `sim_c++` of the package similarity-tester.
#pragma once

#include <optional>
#include <vector>

#include "tools/classroom/likeness/own_code.hpp"

namespace ladder::classroom {

using Text = std::vector<Statement>;

/// Some statements of one text, from `first` to `last`.
struct Passage {
  std::size_t text = 0;
  std::size_t first = 0;
  std::size_t last = 0;
};

using SharedPassage = std::pair<Passage, Passage>;

bool has_sim();

/// What each of `texts` shares with `model`, whose index is the next. Without a model, what they
/// share with one another: each passage comes once, with its longest match in a later text, so a
/// ring of copies comes as a chain.
/// @throws toolchain::SetupError if the program fails.
std::vector<SharedPassage> shared_passages(const std::vector<Text>& texts,
                                           const std::optional<Text>& model);

}  // namespace ladder::classroom
