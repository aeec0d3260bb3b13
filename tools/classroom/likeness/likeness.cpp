#include "tools/classroom/likeness/likeness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "common/report/text.hpp"
#include "tools/classroom/likeness/sim.hpp"

namespace ladder::classroom {
namespace {

/// A likeness tells if it has so many tokens, and is such a share of the student's own code.
struct Bar {
  int tokens;
  double share;
};

/// Honest answers to a step of up to about 200 tokens can be the same token for token. So the
/// shorter a likeness is, the more nearly it must be all that the student wrote.
constexpr std::array<Bar, 3> bars = {{{220, 0.9}, {350, 0.75}, {600, 0}}};

/// An answer that is this much the solution is like every other one that is.
constexpr double share_of_a_copy = 0.75;

/// In a class of this size, a statement that most have written says nothing about any two of them.
constexpr std::size_t smallest_class_with_habits = 8;

using Indices = std::set<std::size_t>;

/// A header's lines are not the file's, so they count as line 0.
Text own_text_of(const Code& code, const Shapes& given) {
  Text text = statements_of(code.source);
  for (const auto& [path, header] : code.headers) {
    for (const Statement& statement : statements_of(header))
      text.push_back({statement.shape, 0, statement.tokens});
  }
  return without_shapes(text, given);
}

std::string shape_of_whole(const Text& text) {
  std::string shape;
  for (const Statement& statement : text) shape += statement.shape + ';';
  return shape;
}

std::string lines_of(const Text& text, const Indices& shared) {
  std::vector<std::string> ranges;
  int first_line = 0;
  for (const std::size_t i : shared) {
    if (text[i].line == 0) return join(ranges, ", ") + (ranges.empty() ? "" : ", ") + "headers";
    if (first_line == 0) first_line = text[i].line;
    if (shared.contains(i + 1) && text[i + 1].line != 0) continue;
    ranges.push_back(fmt::format("{}-{}", std::exchange(first_line, 0), text[i].line));
  }
  return join(ranges, ", ");
}

Indices all_of(const Text& text) {
  Indices all;
  for (std::size_t i = 0; i < text.size(); ++i) all.insert(all.end(), i);
  return all;
}

/// For each pair of texts, in both orders, the statements of the first that the second has too.
std::map<std::pair<std::size_t, std::size_t>, Indices> overlaps(const std::vector<Text>& texts,
                                                                const std::optional<Text>& model) {
  std::map<std::pair<std::size_t, std::size_t>, Indices> found;
  if (!has_sim()) return found;
  for (const auto& [one, other] : shared_passages(texts, model)) {
    for (std::size_t i = one.first; i <= one.last; ++i) found[{one.text, other.text}].insert(i);
    for (std::size_t i = other.first; i <= other.last; ++i) found[{other.text, one.text}].insert(i);
  }
  return found;
}

class Comparison {
 public:
  Comparison(std::string lesson, const std::vector<Entrant>& entrants, const Shapes& given)
      : lesson_(std::move(lesson)) {
    for (const Entrant& entrant : entrants) {
      open_.push_back(&entrant);
      texts_.push_back(own_text_of(entrant.code, given));
    }
  }

  /// Those that are like it need no comparing with one another.
  void compare_with_solution(const std::string& file, const Text& solution) {
    auto shared = overlaps(texts_, solution);
    const std::string whole = shape_of_whole(solution);
    Indices settled;
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      const Indices statements =
          shape_of_whole(texts_[i]) == whole ? all_of(texts_[i]) : shared[{i, texts_.size()}];
      Likeness likeness = measure(i, std::nullopt, statements);
      const bool is_the_file = split_lines(open_[i]->code.source) == split_lines(file);
      if (is_the_file) likeness.share = 1;
      if (is_the_file || is_telling(likeness)) found.push_back(likeness);
      if (is_the_file || (is_telling(likeness) && likeness.share >= share_of_a_copy))
        settled.insert(i);
    }
    set_aside(settled);
  }

  /// Of those that are alike throughout, the first stands for all from here on.
  void find_twins() {
    std::unordered_map<std::string, std::size_t> first_with;
    Indices settled;
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      const auto [first, is_first] = first_with.emplace(shape_of_whole(texts_[i]), i);
      const Likeness likeness = measure(i, first->second, all_of(texts_[i]));
      if (!is_first && is_telling(likeness)) found.push_back(likeness);
      if (!is_first || !is_telling(likeness)) settled.insert(i);
    }
    set_aside(settled);
  }

  void compare_with_one_another() {
    if (texts_.size() >= smallest_class_with_habits) leave_out_habits();
    std::map<std::pair<std::size_t, std::size_t>, Likeness> by_pair;
    for (const auto& [pair, statements] : overlaps(texts_, std::nullopt)) {
      const Likeness likeness = measure(pair.first, pair.second, statements);
      if (!is_telling(likeness)) continue;
      Likeness& stronger = by_pair[std::minmax(pair.first, pair.second)];
      if (likeness.share > stronger.share) stronger = likeness;
    }
    for (const auto& [pair, likeness] : by_pair) found.push_back(likeness);
  }

  std::vector<Likeness> found;

 private:
  static bool is_telling(const Likeness& likeness) {
    return std::any_of(bars.begin(), bars.end(), [&](const Bar& bar) {
      return likeness.tokens >= bar.tokens && likeness.share >= bar.share;
    });
  }

  Likeness measure(std::size_t one, std::optional<std::size_t> other, const Indices& shared) const {
    const Text& text = texts_[one];
    Likeness likeness{
        .lesson = lesson_, .student = open_[one]->student, .lines = lines_of(text, shared)};
    if (other) likeness.other = open_[*other]->student;
    for (const std::size_t i : shared) likeness.tokens += text.at(i).tokens;
    likeness.share = likeness.tokens / std::max(1.0, static_cast<double>(tokens_in(text)));
    return likeness;
  }

  void leave_out_habits() {
    std::unordered_map<std::string, std::size_t> writers;
    for (const Text& text : texts_) {
      Shapes own;
      for (const Statement& statement : text) own.insert(statement.shape);
      for (const std::string& shape : own) ++writers[shape];
    }
    Shapes habits;
    for (const auto& [shape, count] : writers) {
      if (2 * count > texts_.size()) habits.insert(shape);
    }
    for (Text& text : texts_) text = without_shapes(std::move(text), habits);
  }

  void set_aside(const Indices& settled) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      if (settled.contains(i)) continue;
      std::swap(texts_[kept], texts_[i]);
      open_[kept++] = open_[i];
    }
    texts_.resize(kept);
    open_.resize(kept);
  }

  std::string lesson_;
  std::vector<const Entrant*> open_;  ///< Those who are still being compared,
  std::vector<Text> texts_;           ///< and their own code.
};

}  // namespace

std::vector<Likeness> find_likeness(const std::string& lesson, const std::vector<Entrant>& entrants,
                                    const Published& published) {
  const Shapes given = given_shapes(published.starter, published.page);
  Comparison comparison(lesson, entrants, given);
  if (!published.solution.empty())
    comparison.compare_with_solution(published.solution, own_text_of({published.solution}, given));
  comparison.find_twins();
  comparison.compare_with_one_another();
  std::stable_sort(comparison.found.begin(), comparison.found.end(),
                   [](const Likeness& a, const Likeness& b) { return a.share > b.share; });
  return comparison.found;
}

}  // namespace ladder::classroom
