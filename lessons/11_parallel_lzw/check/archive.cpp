#include "archive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace ladder::lzw {
namespace {

using std::int64_t;
using std::uint32_t;

static_assert(std::endian::native == std::endian::little, "words are stored as they are in memory");

constexpr std::string_view magic = "LZWc";

uint32_t checksum_of(std::string_view bytes) {
  uint32_t hash = 2166136261;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 16777619;
  return hash;
}

void append_words(std::string& file, Words words) {
  file.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
}

/// Removes `count` words from the front of `rest`.
std::vector<uint32_t> take_words(std::string_view& rest, std::uint64_t count) {
  if (count > rest.size() / sizeof(uint32_t)) throw Damaged("it is cut short");
  std::vector<uint32_t> words(count);
  const size_t bytes = count * sizeof(uint32_t);
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(words.data()), bytes));
  return words;
}

}  // namespace

std::string serialize(const Archive& archive) {
  std::string file(magic);
  const uint32_t header[] = {static_cast<uint32_t>(archive.chunk_bytes),
                             static_cast<uint32_t>(archive.original_bytes),
                             static_cast<uint32_t>(archive.original_bytes >> 32)};
  append_words(file, header);
  append_words(file, archive.compressed.sizes);
  append_words(file, archive.compressed.words);
  const uint32_t checksum[] = {checksum_of(file)};
  append_words(file, checksum);
  return file;
}

Archive parse_archive(std::string_view file) {
  if (magic.starts_with(file)) throw Damaged("it is cut short");
  if (!file.starts_with(magic)) throw Damaged("it is not a file that --compress wrote");
  std::string_view rest = file.substr(magic.size());
  const std::vector<uint32_t> header = take_words(rest, 3);
  Archive archive{.original_bytes = int64_t{header[2]} << 32 | header[1], .chunk_bytes = header[0]};
  if (archive.chunk_bytes == 0 || archive.chunk_bytes > most_chunk_bytes || header[2] >= 1 << 16) {
    throw Damaged("its header is damaged");
  }

  auto& [words, sizes] = archive.compressed;
  sizes =
      take_words(rest, (archive.original_bytes + archive.chunk_bytes - 1) / archive.chunk_bytes);
  words = take_words(rest, std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}));
  const uint32_t checksum = checksum_of(file.substr(0, file.size() - rest.size()));
  if (take_words(rest, 1)[0] != checksum) throw Damaged("it is damaged (its checksum is wrong)");
  if (!rest.empty()) throw Damaged("something has been added to its end");
  return archive;
}

std::string restore(const Archive& archive) {
  std::string original(archive.original_bytes, '\0');
  std::span<char> rest = original;
  for (const Words stream : streams_of(archive.compressed)) {
    const size_t bytes = std::min<size_t>(archive.chunk_bytes, rest.size());
    try {
      decode(stream, rest.first(bytes));
    } catch (const Damaged& damage) {
      throw Damaged(
          fmt::format("in the chunk at byte {}, {}", original.size() - rest.size(), damage.what()));
    }
    rest = rest.subspan(bytes);
  }
  return original;
}

}  // namespace ladder::lzw
