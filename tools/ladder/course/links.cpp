#include "tools/ladder/course/links.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// `target` is what stands between a link's parentheses: a path, an anchor, a title.
bool is_dead(const std::string& target, const fs::path& folder) {
  const std::string file = target.substr(0, target.find_first_of("# \n"));
  const bool is_url = file.find(':') != std::string::npos;
  std::error_code unreadable;
  return !is_url && !fs::exists(folder / file, unreadable);
}

/// The length of the code that the backticks at `start` open, in a line or as a block.
std::size_t code_length(const std::string& text, std::size_t start) {
  const std::size_t ticks = std::min(text.find_first_not_of('`', start), text.size()) - start;
  const std::size_t close = text.find(std::string(ticks, '`'), start + ticks);
  return close == std::string::npos ? ticks : close + ticks - start;
}

std::string without_dead_links(const std::string& text, const fs::path& folder) {
  std::string kept;
  std::vector<std::size_t> open_brackets;  // Their places in `kept`.
  for (std::size_t i = 0; i < text.size();) {
    if (text[i] == '[') open_brackets.push_back(kept.size());
    if (text[i] == ']' && !open_brackets.empty()) {
      const std::size_t open = open_brackets.back();
      open_brackets.pop_back();
      const std::size_t end = text[i + 1] == '(' ? text.find(')', i) : std::string::npos;
      if (end != std::string::npos && is_dead(text.substr(i + 2, end - i - 2), folder)) {
        const std::size_t first = open > 0 && kept[open - 1] == '!' ? open - 1 : open;
        kept.erase(first, open + 1 - first);
        i = end + 1;
        continue;
      }
    }
    // In code, `table[i](x)` is no link.
    const std::size_t length = text[i] == '`' ? code_length(text, i) : 1;
    kept.append(text, i, length);
    i += length;
  }
  return kept;
}

}  // namespace

void drop_dead_links(const fs::path& page) {
  write_file(page, without_dead_links(read_file(page), page.parent_path()));
}

}  // namespace ladder
