#include "tools/classroom/intake/download.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/classroom/intake/archive.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

constexpr std::int64_t max_source_bytes = 1 << 20;
constexpr std::int64_t max_document_bytes = 16 << 20;
constexpr std::int64_t max_archive_bytes = 64 << 20;
constexpr std::int64_t max_metadata_bytes = 256 << 20;
constexpr int max_nesting = 2;

// For one student's archive, with those inside it.
constexpr std::int64_t max_unpacked_bytes = 256 << 20;
constexpr std::int64_t max_kept_bytes = 8 << 20;
constexpr std::int64_t max_companion_bytes = 32 << 20;
constexpr int max_members = 20'000;

/// Some Windows programs write backslashes.
Parts parts_of(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  Parts parts = split(path, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

/// What version control, editors and macOS leave behind.
bool is_litter(const std::string& name) {
  // Moodle requires two names, so a student who has one is often given "." as the other.
  const bool is_hidden = name.starts_with('.') && name != ".." && !name.starts_with(". ");
  return is_hidden || name == "__MACOSX";
}

/// Where code ends up by mistake: a notebook, text typed into a web page, an editor's own format.
bool could_quote_code(const std::string& name) {
  static const std::set<fs::path> extensions = {"",      ".c",     ".cc", ".cpp", ".cuh",
                                                ".html", ".ipynb", ".md", ".rtf", ".txt"};
  return extensions.contains(fs::path(name).extension());
}

bool could_be_included(const std::string& name) {
  static const std::set<fs::path> extensions = {".c",  ".cc",  ".cpp", ".cu",  ".cuh", ".h",
                                                ".hh", ".hpp", ".hxx", ".inc", ".inl"};
  return extensions.contains(fs::path(name).extension());
}

bool has_stem_of(const Lesson& lesson, const std::string& name) {
  return name.find(fs::path(lesson.source_name()).stem()) != std::string::npos;
}

bool could_be_source_of(const Lesson& lesson, const std::string& name) {
  return name.ends_with(".cu") ||
         (has_stem_of(lesson, name) &&
          (name.ends_with(".txt") || name.ends_with(".cpp") || name.ends_with(".c")));
}

bool mentions_a_step(const Lesson& lesson, const std::string& text) {
  return std::any_of(lesson.steps.begin(), lesson.steps.end(), [&](const Step& step) {
    return text.find(step.function) != std::string::npos;
  });
}

Member member_for(const fs::directory_entry& file, const fs::path& root) {
  Member member{file.path().lexically_relative(root), Member::Type::other, 0, {}};
  if (file.is_symlink()) {
    member.type = Member::Type::link;
  } else if (file.is_directory()) {
    member.type = Member::Type::folder;
  } else if (file.is_regular_file()) {
    member.type = Member::Type::file;
    member.bytes = static_cast<std::int64_t>(file.file_size());
    member.read = [file](std::int64_t /*max_bytes*/) { return read_file(file); };
  }
  return member;
}

class Reader {
 public:
  explicit Reader(const std::vector<Lesson>& lessons) : lessons_(lessons) {}

  void add_folder(const fs::path& folder, const fs::path& root) {
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      if (is_litter(file.path().filename())) continue;
      try {
        const Member member = member_for(file, root);
        add(member, {});
        if (member.type == Member::Type::folder) add_folder(file, root);
      } catch (const fs::filesystem_error& error) {
        items.push_back({.parts = parts_of(file.path().lexically_relative(root)),
                         .refusal = "cannot be read: " + error.code().message(),
                         .machine_at_fault = true});
      }
    }
  }

  /// `parents` leads to the archive that holds `member`, if that is a student's.
  void add(const Member& member, const Parts& parents) {
    Item item{.parts = parents, .is_folder = member.type == Member::Type::folder};
    for (const std::string& part : parts_of(member.path)) item.parts.push_back(part);
    if (item.parts.empty() || std::any_of(item.parts.begin(), item.parts.end(), is_litter)) return;

    if (member.path.starts_with('/') ||
        std::count(item.parts.begin(), item.parts.end(), "..") > 0) {
      if (member.path.starts_with('/'))
        item.parts.insert(item.parts.begin() + std::ssize(parents), "");
      item.refusal = "has a path that leads out of the archive";
    } else if (member.type == Member::Type::link) {
      item.refusal = "is a link";
    } else if (member.type == Member::Type::other) {
      item.refusal = "is not an ordinary file";
    } else if (!item.is_folder) {
      try_to_read(member, item);
    }
    items.push_back(std::move(item));
  }

  std::vector<Item> items;

 private:
  void try_to_read(const Member& member, Item& item) {
    try {
      read(member, item);
    } catch (const DamagedArchive& error) {
      item.refusal = fmt::format("cannot be unpacked: {}", error.what());
    } catch (const toolchain::SetupError& error) {
      item.refusal = fmt::format("was not opened: {}", error.what());
      item.machine_at_fault = true;
    }
  }

  void read(const Member& member, Item& item) {
    const std::string name = lower_case(item.parts.back());
    if (name == gradescope_metadata && nesting_ == 0 && item.parts.size() <= 2) {
      if (std::optional<std::string> text = content_of(member, max_metadata_bytes, item.refusal))
        item.bytes = shared(std::move(*text));
    } else if (archive_stem(name)) {
      if (const std::optional<std::string> bytes =
              content_of(member, max_archive_bytes, item.refusal))
        add_archive(*bytes, item);
    } else if (is_any_archive(name)) {
      item.refusal = "is not a zip or tar archive";
    } else if (any_lesson([&](const Lesson& lesson) { return could_be_source_of(lesson, name); })) {
      read_source(member, name, item);
    } else if (could_be_included(name) || is_document(name)) {
      read_companion(member, name, item);
    }
  }

  void read_source(const Member& member, const std::string& name, Item& item) {
    std::optional<std::string> text = content_of(member, max_source_bytes, item.refusal);
    if (!text) return;
    if (text->find('\0') != std::string::npos) {
      item.refusal = "is UTF-16 or binary, and must be saved as UTF-8";
      return;
    }
    const bool is_well_named =
        any_lesson([&](const Lesson& lesson) { return name == lesson.source_name(); });
    for (const Lesson& lesson : lessons_) {
      const bool fits = (has_stem_of(lesson, name) && name.ends_with(".cu")) ||
                        (could_be_source_of(lesson, name) && mentions_a_step(lesson, *text));
      if (is_well_named ? name == lesson.source_name() : fits) item.answers.insert(lesson.name);
    }
    if (item.answers.empty()) return keep_companion(std::move(*text), item);
    spent_.kept_bytes += std::ssize(*text);
    item.bytes = shared(std::move(*text));
  }

  /// A header or a document may be of any size without the answer being refused.
  void read_companion(const Member& member, const std::string& name, Item& item) {
    std::optional<std::string> text = content_of(
        member, is_document(name) ? max_document_bytes : max_source_bytes, item.omission);
    if (!text) return;
    for (const Lesson& lesson : lessons_) {
      if (could_quote_code(name) && mentions_a_step(lesson, *text)) item.quotes.insert(lesson.name);
    }
    const bool is_program =
        !fs::path(name).has_extension() && text->find('\0') != std::string::npos;
    if (!is_program) keep_companion(std::move(*text), item);
  }

  void keep_companion(std::string text, Item& item) {
    if (nesting_ > 0 && spent_.companion_bytes + std::ssize(text) > max_companion_bytes) {
      item.omission = fmt::format("is past the limit of {} MiB for an archive's other files",
                                  max_companion_bytes >> 20);
      return;
    }
    spent_.companion_bytes += std::ssize(text);
    item.bytes = shared(std::move(text));
  }

  /// A class of clones has the course's own files once for each student.
  std::shared_ptr<const std::string> shared(std::string text) {
    const auto fresh = std::make_shared<const std::string>(std::move(text));
    return pool_.emplace(*fresh, fresh).first->second;
  }

  std::optional<std::string> content_of(const Member& member, std::int64_t max_bytes,
                                        std::string& why_not) {
    std::optional<std::string> content =
        member.bytes <= max_bytes ? member.read(max_bytes) : std::nullopt;
    if (!content)
      why_not = "is larger than the limit of " + format_bytes(static_cast<double>(max_bytes));
    if (member.bytes <= max_bytes)
      spent_.unpacked_bytes += content ? std::ssize(*content) : max_bytes;
    return content;
  }

  void add_archive(const std::string& bytes, const Item& archive) {
    if (nesting_ == max_nesting) throw DamagedArchive("it lies inside too many other archives");
    if (nesting_ == 0) spent_ = {};
    const int outer_nesting = nesting_++;
    const std::size_t items_before = items.size();
    try {
      visit_archive_bytes(bytes, [&](const Member& member) {
        charge_for(member);
        add(member, archive.parts);
      });
    } catch (const std::exception&) {
      nesting_ = outer_nesting;
      items.resize(items_before);  // Half an archive may hold only an older copy.
      throw;
    }
    nesting_ = outer_nesting;
  }

  void charge_for(const Member& member) {
    spent_.declared_bytes += std::clamp<std::int64_t>(member.bytes, 0, max_unpacked_bytes + 1);
    if (++spent_.members > max_members)
      throw DamagedArchive(fmt::format("it has more than the limit of {} entries", max_members));
    if (std::max(spent_.declared_bytes, spent_.unpacked_bytes) > max_unpacked_bytes ||
        spent_.kept_bytes > max_kept_bytes) {
      throw DamagedArchive(
          fmt::format("it holds more than the limit of {} MiB, or {} MiB of answers",
                      max_unpacked_bytes >> 20, max_kept_bytes >> 20));
    }
  }

  bool any_lesson(const std::function<bool(const Lesson&)>& holds) const {
    return std::any_of(lessons_.begin(), lessons_.end(), holds);
  }

  struct Spent {
    int members = 0;
    std::int64_t declared_bytes = 0;
    std::int64_t unpacked_bytes = 0;
    std::int64_t kept_bytes = 0;
    std::int64_t companion_bytes = 0;
  };

  const std::vector<Lesson>& lessons_;
  std::unordered_map<std::string_view, std::shared_ptr<const std::string>> pool_;
  int nesting_ = 0;
  Spent spent_;
};

}  // namespace

std::vector<Item> read_download(const fs::path& path, const std::vector<Lesson>& lessons) {
  if (!fs::exists(path))
    throw toolchain::SetupError(
        fmt::format("there is no \"{}\"; name a zip file or a folder", path.string()));
  Reader reader(lessons);
  try {
    if (fs::is_directory(path)) {
      reader.add_folder(path, path);
    } else {
      visit_archive_file(path, [&](const Member& member) { reader.add(member, {}); });
    }
  } catch (const DamagedArchive& error) {
    throw toolchain::SetupError(fmt::format(
        "\"{}\" is not a whole zip or tar file ({}); download it again, or name a folder",
        path.string(), error.what()));
  }
  std::stable_sort(reader.items.begin(), reader.items.end(),
                   [](const Item& a, const Item& b) { return a.parts < b.parts; });
  return std::move(reader.items);
}

std::optional<std::string> archive_stem(const std::string& name) {
  for (const std::string extension : {".zip", ".tar", ".tgz", ".tar.gz"}) {
    if (lower_case(name).ends_with(extension))
      return name.substr(0, name.size() - extension.size());
  }
  return std::nullopt;
}

bool is_document(const std::string& name) {
  static const std::set<fs::path> extensions = {
      "",    ".doc", ".docx",  ".heic", ".htm", ".html", ".ipynb", ".jpeg", ".jpg", ".markdown",
      ".md", ".odt", ".pages", ".pdf",  ".png", ".rst",  ".rtf",   ".tex",  ".txt", ".xlsx"};
  const std::string lower = lower_case(name);
  return extensions.contains(fs::path(lower).extension()) && lower != "makefile" &&
         lower != "cmakelists.txt";
}

bool is_any_archive(const std::string& name) {
  const fs::path extension = fs::path(lower_case(name)).extension();
  return archive_stem(name) || extension == ".rar" || extension == ".7z" || extension == ".xz" ||
         extension == ".bz2";
}

}  // namespace ladder::classroom
