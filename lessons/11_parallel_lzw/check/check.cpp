#include "check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "common/report/units.hpp"
#include "common/verify/arrays.hpp"

namespace ladder::lzw {
namespace {

using std::int64_t;
using Codes = std::vector<std::uint32_t>;

/// Room for a table that gives up on a few strings.
constexpr double most_size_ratio = 1.05;

/// What is wrong with a stream, as a clause. Empty if nothing is.
std::string flaw_of(std::string_view chunk, Words stream) {
  std::string restored(chunk.size(), '\0');
  try {
    decode(stream, restored);
  } catch (const Damaged& damage) {
    return fmt::format("cannot be decoded: {}", damage.what());
  }
  if (restored != chunk) {
    const auto wrong = std::mismatch(chunk.begin(), chunk.end(), restored.begin()).first;
    return fmt::format("decodes to something else, from byte {}", wrong - chunk.begin());
  }
  const auto words = static_cast<double>(stream.size());
  const auto needed = static_cast<double>(encode(chunk).size());
  if (words <= most_size_ratio * needed) return "";
  return fmt::format("decodes, but takes {} where LZW needs {}", count_of(words, "word"), needed);
}

/// The zeros that fill the last word are left out. They cannot be told from codes that are 0.
Codes codes_of(Words stream) {
  Codes codes;
  CodeReader reader(stream);
  while (!reader.is_at_end()) {
    const auto code = reader.next();
    if (!code) break;
    codes.push_back(*code);
  }
  return codes;
}

std::string list_codes(const Codes& codes, int64_t first) {
  std::string text;
  const int64_t end = std::min(first + 8, std::ssize(codes));
  for (int64_t i = first; i < end; ++i) text += fmt::format(" {:>5}", codes[i]);
  return end < std::ssize(codes) ? text + " ..." : text;
}

/// A question that fits the place where the codes first differ.
const char* question_for(const Codes& expected, const Codes& actual, int64_t index) {
  if (index == std::ssize(expected)) return "Does the stream stop where its input does?";
  if (index == std::ssize(actual)) return "What is still unsent when the input ends?";
  if (index >= most_codes - single_byte_codes) {
    return "The dictionary is full by then. What may still change, and what may not?";
  }
  if (index == 0) return "Does it start at its own first byte, and with an empty dictionary?";
  if (actual[index] >> 1 == expected[index] || actual[index] >> 1 == expected[index] % 256) {
    return "That looks shifted by a bit. How many codes were known when the one before was sent?";
  }
  return "Trace it by hand. What does the dictionary hold by then, and what is the longest match?";
}

std::string compare_codes(std::string_view chunk, Words stream) {
  const auto unwritten = std::find_if(stream.begin(), stream.end(), [](std::uint32_t word) {
    return verify::Output<unsigned>::is_unwritten(word);
  });
  if (unwritten != stream.end()) {
    return fmt::format("Its word {} of {} was never written. Is it stored in the right place?",
                       unwritten - stream.begin(), stream.size());
  }
  const Codes expected = codes_of(encode(chunk));
  const Codes actual = codes_of(stream);
  const int64_t index =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first -
      expected.begin();
  const int64_t first = std::max<int64_t>(index - 3, 0);
  return fmt::format("The first difference is at code {}. From code {}:\n  LZW  {}\n  yours{}\n{}",
                     index, first, list_codes(expected, first), list_codes(actual, first),
                     question_for(expected, actual, index));
}

}  // namespace

verify::Fault check_streams(std::string_view original, int64_t chunk_bytes,
                            const std::vector<Words>& streams) {
  const int64_t count = std::ssize(streams);
  const auto chunk = [&](int64_t c) { return original.substr(c * chunk_bytes, chunk_bytes); };
  int64_t first_bad = count;
#pragma omp parallel for reduction(min : first_bad) if (original.size() > (1 << 20))
  for (int64_t c = 0; c < count; ++c) {
    if (c < first_bad && !flaw_of(chunk(c), streams[c]).empty()) first_bad = c;
  }
  if (first_bad == count) return std::nullopt;

  const std::string name =
      count == 1 ? "The stream" : fmt::format("The stream of chunk {} (of {})", first_bad, count);
  return verify::error(
      Kind::wrong_result,
      fmt::format("{} {}.\n{}", name, flaw_of(chunk(first_bad), streams[first_bad]),
                  compare_codes(chunk(first_bad), streams[first_bad])));
}

}  // namespace ladder::lzw
