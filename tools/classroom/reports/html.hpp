/// @file
/// The pieces of a page that needs no other file and runs no script.
#pragma once

#include <string>
#include <vector>

namespace ladder::classroom {

/// Markup. Text becomes markup only through the constructor, which escapes it.
class Html {
 public:
  using Rows = std::vector<std::vector<Html>>;

  Html() = default;
  Html(const std::string& text);
  Html(const char* text) : Html(std::string(text)) {}

  static Html element(const std::string& tag, const Html& content);
  static Html paragraph(const Html& content) { return element("p", content); }
  static Html link(const std::string& relative_path, const Html& content);

  /// A bar whose length is `share` of the longest.
  static Html bar(double share);

  /// Nothing if there are no rows.
  static Html table(const std::vector<Html>& headings, const Rows& rows);

  /// A heading and its content, or nothing if that is empty.
  static Html section(const std::string& heading, const Html& content);

  /// Two columns, where the window is wide enough and neither is empty.
  static Html beside(const Html& main, const Html& aside);

  Html& operator+=(const Html& more);

  /// A whole document, with this as its body.
  std::string page(const std::string& title) const;

 private:
  static Html markup(std::string text);

  std::string markup_;
};

}  // namespace ladder::classroom
