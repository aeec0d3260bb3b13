#include "tools/classroom/intake/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <ctime>
#include <memory>
#include <set>

#include "common/report/utf8_locale.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::size_t block_bytes = 1 << 16;

/// A warning, such as of a name in another encoding, is no reason to stop.
void require_sound(la_ssize_t status, archive* handle) {
  if (status >= ARCHIVE_WARN) return;
  const char* cause = archive_error_string(handle);
  throw DamagedArchive(cause != nullptr ? cause : "it is damaged");
}

/// Only the common formats, since each one is more code for a hostile file to reach.
Archive new_reader() {
  Archive reader(archive_read_new(), archive_read_free);
  // A zip's index is at its end, so one that was cut short is refused rather than half read.
  archive_read_support_format_zip_seekable(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_filter_gzip(reader.get());
  return reader;
}

std::optional<std::string> read_content(archive* reader, std::int64_t max_bytes) {
  std::string content;
  std::array<char, block_bytes> block{};
  while (static_cast<std::int64_t>(content.size()) <= max_bytes) {
    const la_ssize_t bytes = archive_read_data(reader, block.data(), block.size());
    if (bytes == 0) return content;
    if (bytes < 0) require_sound(ARCHIVE_FAILED, reader);  // A wrong checksum is only a warning.
    content.append(block.data(), bytes);
  }
  return std::nullopt;
}

Member::Type type_of(archive_entry* entry) {
  const auto type = archive_entry_filetype(entry);
  if (type == AE_IFLNK || archive_entry_hardlink(entry) != nullptr) return Member::Type::link;
  if (type == AE_IFDIR) return Member::Type::folder;
  return type == AE_IFREG ? Member::Type::file : Member::Type::other;
}

void visit_members(archive* reader, const MemberHandler& handle) {
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    require_sound(status == ARCHIVE_RETRY ? ARCHIVE_FATAL : status, reader);
    const char* path = archive_entry_pathname(entry);
    if (path == nullptr) throw DamagedArchive("an entry's name cannot be read");
    handle({path, type_of(entry), archive_entry_size(entry),
            [reader](std::int64_t max_bytes) { return read_content(reader, max_bytes); }});
  }
}

void add_to_zip(archive* writer, const fs::path& file, const std::string& name) {
  const std::string content = read_file(file);
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(),
                         AE_IFREG | static_cast<mode_t>(fs::status(file).permissions()));
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
  // One date, long past: the same files make the same zip, and no build tool meets the future.
  constexpr std::time_t start_of_2020 = 1'577'836'800;
  archive_entry_set_mtime(entry.get(), start_of_2020, 0);
  require_sound(archive_write_header(writer, entry.get()), writer);
  require_sound(archive_write_data(writer, content.data(), content.size()), writer);
}

}  // namespace

void visit_archive_file(const fs::path& file, const MemberHandler& handle) {
  const Utf8Locale locale;
  const Archive reader = new_reader();
  require_sound(archive_read_open_filename(reader.get(), file.c_str(), block_bytes), reader.get());
  visit_members(reader.get(), handle);
}

void visit_archive_bytes(const std::string& bytes, const MemberHandler& handle) {
  const Utf8Locale locale;
  const Archive reader = new_reader();
  require_sound(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()), reader.get());
  visit_members(reader.get(), handle);
}

std::string zip_of(const fs::path& folder) {
  const Utf8Locale locale;
  const ScratchFolder scratch;
  const fs::path zip = scratch.path() / "folder.zip";
  const Archive writer(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(writer.get());
  require_sound(archive_write_open_filename(writer.get(), zip.c_str()), writer.get());
  const std::set<fs::path> in_order(fs::recursive_directory_iterator(folder), {});
  for (const fs::path& file : in_order) {
    if (fs::is_regular_file(file)) add_to_zip(writer.get(), file, file.lexically_relative(folder));
  }
  require_sound(archive_write_close(writer.get()), writer.get());
  return read_file(zip);
}

}  // namespace ladder::classroom
