/// @file
/// The words of a document, to be shown on a page.
#pragma once

#include <optional>
#include <string>

namespace ladder::classroom {

/// Reads text, HTML, a notebook's Markdown cells, and Word and OpenDocument files. Nothing for any
/// other kind, such as a PDF, or for one that is damaged.
std::optional<std::string> plain_text_of(const std::string& name, const std::string& bytes);

/// What a browser would show of some HTML, a paragraph to a line.
std::string without_markup(const std::string& markup);

}  // namespace ladder::classroom
