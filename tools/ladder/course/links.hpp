/// @file
/// The links in a page that has been copied without all that it points to.
#pragma once

#include <filesystem>

namespace ladder {

/// Turns each link or image of a Markdown file whose target is not there into its plain words.
void drop_dead_links(const std::filesystem::path& page);

}  // namespace ladder
