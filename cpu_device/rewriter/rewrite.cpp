#include "cpu_device/rewriter/rewrite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "cpu_device/rewriter/passes.hpp"
#include "cpu_device/rewriter/source_text.hpp"

namespace ladder::cpu_device {
namespace {

namespace fs = std::filesystem;

/// Headers that include one another many times over could otherwise grow without bound.
constexpr size_t largest_output_bytes = size_t{64} << 20;

/// The C++ library writes `__attribute__((__noinline__))`, so a macro cannot remove the qualifier.
void drop_noinline(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("__noinline__") && !tokens[i - 1].is("(")) tokens.replace(i, "");
  }
}

/// Returns whether there was one.
bool drop_pragma_once(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens.spelling({i, i + 3}) != "#pragmaonce") continue;
    for (int j = i; j < i + 3; ++j) tokens.replace(j, "");
    return true;
  }
  return false;
}

std::string text_of(const fs::path& file) {
  const std::optional<std::string> text = read_source(file.string());
  if (!text) throw std::runtime_error("cannot read " + file.string());
  return *text;
}

std::string line_directive(int line, const fs::path& file) {
  return fmt::format("#line {} {}", line, string_literal(file.string()));
}

class Inliner {
 public:
  explicit Inliner(const std::vector<fs::path>& include_dirs) : include_dirs_(include_dirs) {}

  RewrittenSource run(std::string_view text, const fs::path& source) {
    return {rewritten(text, source).text, files_};
  }

 private:
  struct File {
    std::string text;     ///< Empty while the file is being rewritten, which ends a cycle.
    bool changed = true;  ///< If not, the original serves.
  };

  const File& rewritten(std::string_view source, const fs::path& path) {
    const auto [entry, is_new] = rewritten_.try_emplace(path);
    if (!is_new) return entry->second;
    files_.push_back(path);
    const std::string guard = fmt::format("LADDER_INCLUDED_{}", files_.size());

    Tokens tokens(source);
    rewrite_tokens(tokens);
    const bool edited = tokens.edited() != source;
    const bool inlined = rewrite_includes(tokens, path);
    const bool once = drop_pragma_once(tokens);

    std::string text = line_directive(1, path) + '\n' + tokens.edited() + "\n\n";
    if (once) text = fmt::format("#ifndef {0}\n#define {0}\n{1}#endif\n", guard, text);
    if (text.size() > largest_output_bytes) {
      throw std::runtime_error(path.string() + " is larger than 64 MiB with its headers");
    }
    return entry->second = {text, edited || inlined};
  }

  std::optional<fs::path> find_header(std::string_view name, const fs::path& includer) const {
    std::vector<fs::path> folders = include_dirs_;
    folders.insert(folders.begin(), includer.parent_path());
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      if (fs::is_regular_file(folder / name, ignored)) {
        return fs::absolute(folder / name).lexically_normal();
      }
    }
    return std::nullopt;
  }

  /// Returns whether any header's text took the place of its `#include`.
  bool rewrite_includes(Tokens& tokens, const fs::path& includer) {
    bool inlined = false;
    for (int i = 0; i < tokens.size(); ++i) {
      const std::string_view name = tokens[i + 2].text;
      if (tokens.directive_at(i) != "include" || tokens[i + 1].output != "include") continue;
      if (name.size() < 2 || name.front() != '"') continue;
      const auto header = find_header(name.substr(1, name.size() - 2), includer);
      if (!header) continue;
      const File& file = rewritten(text_of(*header), *header);
      if (file.changed) {
        tokens.replace(i, file.text);
        tokens.replace(i + 1, "");
        tokens.replace(i + 2, line_directive(tokens[i + 2].line + 1, includer));
        inlined = true;
      } else {
        tokens.replace(i + 2, '"' + header->string() + '"');
      }
    }
    if (inlined) restate_lines_after_branches(tokens, includer);
    return inlined;
  }

  /// A header inlined in a branch that is skipped still adds its lines to the count.
  static void restate_lines_after_branches(Tokens& tokens, const fs::path& file) {
    for (int i = 0; i < tokens.size(); ++i) {
      const std::string_view name = tokens.directive_at(i);
      if (name != "else" && name != "elif" && name != "endif") continue;
      const int last = tokens.end_of_directive(i) - 1;
      tokens.insert_after(last, '\n' + line_directive(tokens[last].line + 1, file));
    }
  }

  const std::vector<fs::path>& include_dirs_;
  std::map<fs::path, File> rewritten_;
  std::vector<fs::path> files_;
};

}  // namespace

void rewrite_tokens(Tokens& tokens) {
  watch_arithmetic(tokens);
  mark_calls_across_sides(tokens);
  rewrite_launches(tokens);
  name_allocations(tokens);
  size_copied_objects(tokens);
  rewrite_variables(tokens);
  mark_unset_arrays(tokens);
  refuse_unsupported(tokens);
  drop_noinline(tokens);
}

RewrittenSource rewrite_file(const fs::path& source, const std::vector<fs::path>& include_dirs) {
  return rewrite_source(text_of(source), source, include_dirs);
}

RewrittenSource rewrite_source(std::string_view text, const fs::path& source,
                               const std::vector<fs::path>& include_dirs) {
  return Inliner(include_dirs)
      .run(without_byte_order_mark(text), fs::absolute(source).lexically_normal());
}

}  // namespace ladder::cpu_device
