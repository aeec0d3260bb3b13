/// @file
/// The pieces of a page that needs no other file and runs no script.
#pragma once

#include <string>
#include <vector>

namespace ladder::classroom {

/// Markup. Text becomes markup only through the constructor, which escapes it.
class Html {
 public:
  Html() = default;
  Html(const std::string& text);
  Html(const char* text) : Html(std::string(text)) {}

  static Html element(const std::string& tag, const Html& content);
  static Html link(const std::string& relative_path, const Html& content);

  /// A bar whose length is `share` of the longest.
  static Html bar(double share);

  /// Nothing if there are no rows.
  static Html table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows);

  /// A heading and its content, or nothing if that is empty.
  static Html section(const std::string& heading, const Html& content);

  Html& operator+=(const Html& more);

  /// A whole document, with this as its body.
  std::string page(const std::string& title) const;

 private:
  static Html markup(std::string text);

  std::string markup_;
};

}  // namespace ladder::classroom
