#include "files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "archive.hpp"
#include "common/kit/limits.hpp"
#include "common/program/values.hpp"
#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "parallel_lzw.hpp"
#include "problem.hpp"

namespace ladder::lzw {
namespace {

constexpr std::int64_t most_batch_bytes = 1 << 28;

[[noreturn]] void refuse_file(const char* action, const std::string& path, const std::string& why) {
  throw UsageError(fmt::format("\"{}\" cannot be {}: {}.", printable(path), action, why));
}

/// Spares the wait for a result that could not be saved.
void require_absent(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
    refuse_file("written", path, "it already exists; move it away, or choose another --output");
  }
}

std::string write_new_file(const std::string& path, std::string_view bytes, size_t read_bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wbx");  // x: fail if it has appeared meanwhile.
  if (file == nullptr) refuse_file("written", path, std::strerror(errno));
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !is_written) {
    const std::string why = std::strerror(errno);
    std::remove(path.c_str());
    refuse_file("written", path, why);
  }
  return fmt::format("Read {}, and wrote {} to {}.",
                     count_of(static_cast<double>(read_bytes), "byte"),
                     count_of(static_cast<double>(bytes.size()), "byte"), printable(path));
}

}  // namespace

std::string read_input(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse_file("read", path, error.message());
  // The file, and twice a result that may be half as large again.
  kit::require_memory(device::Space::pageable, 4 * static_cast<double>(size));

  std::string bytes(size, '\0');
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) refuse_file("read", path, std::strerror(errno));
  const bool is_whole = std::fread(bytes.data(), 1, size, file) == size && std::fgetc(file) == EOF;
  std::fclose(file);
  if (!is_whole) refuse_file("read", path, "its size changed while it was being read");
  return bytes;
}

std::string compress_file(std::int64_t chunk_bytes, const std::string& from,
                          const std::string& to) {
  require_absent(to);
  const std::string original = read_input(from);
  Archive archive{.original_bytes = std::ssize(original), .chunk_bytes = chunk_bytes};
  auto& [words, sizes] = archive.compressed;
  const size_t batch_bytes = most_batch_bytes / chunk_bytes * chunk_bytes;
  for (size_t first = 0; first < original.size(); first += batch_bytes) {
    const std::string_view part = std::string_view(original).substr(first, batch_bytes);
    Compressed batch;
    const auto description = [&](kit::Case& c) {
      take_bytes(c, Layout::packed);
      batch = compress(c, Layout::packed, [&] { return std::string(part); });
    };
    const kit::Case verified({lzw_compress, description, {}, {std::ssize(part), chunk_bytes}});
    words.insert(words.end(), batch.words.begin(), batch.words.end());
    sizes.insert(sizes.end(), batch.sizes.begin(), batch.sizes.end());
  }
  return write_new_file(to, serialize(archive), original.size());
}

std::string restore_file(const std::string& from, const std::string& to) {
  require_absent(to);
  const std::string file = read_input(from);
  try {
    const Archive archive = parse_archive(file);
    kit::require_memory(device::Space::pageable, static_cast<double>(archive.original_bytes));
    return write_new_file(to, restore(archive), file.size());
  } catch (const Damaged& damage) {
    refuse_file("restored", from, damage.what());
  }
}

}  // namespace ladder::lzw
