/// @file
/// A student's written answers, told apart from the pages that came with the course.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "tools/classroom/intake/owners.hpp"
#include "tools/classroom/result.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder::classroom {

struct Document {
  Writing writing{};
  std::shared_ptr<const std::string> bytes{};  ///< Never null.
};

class WritingFinder {
 public:
  explicit WritingFinder(const Course& course);

  /// Leaves out the uploads whose paths are in `code`. Earlier ones come first.
  /// Of a page of the course, only what the student added is shown.
  std::vector<Document> documents_in(const Portfolio& portfolio, const std::set<std::string>& code);

 private:
  void learn(const std::string& text);
  const std::optional<std::string>& own_words_in(const Item& item);

  std::unordered_set<std::string> given_lines_;
  std::map<std::pair<const std::string*, std::string>, std::optional<std::string>> own_words_;
};

}  // namespace ladder::classroom
