#include <doctest/doctest.h>

#include <random>

#include "common/report/measurement_table.hpp"
#include "common/report/records.hpp"
#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tests/ladder/text_checks.hpp"

namespace ladder {

TEST_CASE("numbers get three digits and a fitting unit") {
  CHECK(format_seconds(12.34e-6) == "12.3 µs");
  CHECK(format_seconds(0.9999) == "1.00 s");
  CHECK(format_number(9.996) == "10.0");
  CHECK(format_bytes(384.0 * (1 << 20)) == "384 MiB");
  CHECK(format_bytes(1536) == "1.50 KiB");
  CHECK(format_flop_rate(4.9e12) == "4.90 TFLOP/s");
  CHECK(format_byte_rate(3060e9) == "3060 GB/s");
  CHECK(format_count(16777216) == "16,777,216");
  CHECK(format_count(-100) == "-100");
  CHECK(format_ratio(0.25) == "0.250x");
  CHECK(format_ratio(0.000237) == "1/4219");
  CHECK(count_of(1, "case") == "1 case");
}

TEST_CASE("control characters are spelled out, and other scripts are left alone") {
  CHECK(printable("a\x1b[2Jb\rc") == "a\\x1b[2Jb\\x0dc");
  CHECK(printable("\xc2\x9b") == "\\xc2\\x9b");
  CHECK(printable("bad \xff") == "bad \\xff");
  CHECK(printable("Zoë 行列\r\n") == "Zoë 行列\n");
}

TEST_CASE("any bytes become text that is safe to print and to put in a record") {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    std::string bytes(random() % 40, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string safe = printable(bytes);
    CHECK(printable(safe) == safe);
    CHECK(safe.find_first_of(std::string("\x1b\r\b\a\0", 5)) == std::string::npos);
    CHECK(display_width(truncate(safe, 10)) <= 10);
    CHECK(line_of(Progress{bytes}).find('\n') == std::string::npos);
    CHECK(parse_record(line_of(Progress{bytes})).has_value());
  }
}

TEST_CASE("splitting keeps empty parts, and a last newline starts no line") {
  using Parts = std::vector<std::string>;
  CHECK(split("a,,b,", ',') == Parts{"a", "", "b", ""});
  CHECK(split_lines("a\r\n\nb\n") == Parts{"a", "", "b"});
  CHECK(split_lines("").empty());
}

TEST_CASE("wrapping keeps the indent, and leaves a long word whole") {
  CHECK(wrap("  one two three", 10) == "  one two\n  three");
  CHECK(wrap("  unbreakable", 5) == "  unbreakable");
}

TEST_CASE("a table lines up wide and coloured characters, and drops an empty column") {
  Table table({{"name"}, {"unused"}, {"time", Align::right}});
  table.add_row({"行列", "", "1 µs"});
  table.add_row({"\x1b[32mok\x1b[0m", "", "10 ms"}, "a note");
  CHECK(table.text() ==
        "name   time\n"
        "----  -----\n"
        "行列   1 µs\n"
        "\x1b[32mok\x1b[0m    10 ms\n"
        "    a note\n");
}

TEST_CASE("a table that is too wide folds its last column, and Markdown shows markup as text") {
  Table table({{"case"}, {"why", Align::left}});
  table.add_row({"a|b", "<script> is long"});
  CHECK_SAYS(table.text(12), "a|b\n    why: <script> is long\n");
  CHECK_SAYS(table.markdown(), "a\\|b");
  CHECK_OMITS(table.markdown(), "<script>");
}

TEST_CASE("every record survives its line") {
  const Measurement measurement{
      2, "n=8", 1e-3, 2e-3, 0.01, 10, 20, 0, {{"cpu", "loop", Span::end_to_end, 4e-3}}, "why"};
  const std::vector<Record> records = {
      CaseStarted{"n=1", 2.5},
      Progress{"half"},
      Note{"estimates"},
      Finding{Kind::bank_conflict, Severity::advice, "a b.cu", 3, "x\n\"y\""},
      Technique{"overlap", true},
      measurement,
      Skipped{"big", "no memory"},
      NotStarted{},
      Refused{"no"},
      Unsupported{"textures"},
      Credit{{"tiny shapes"}, {"ragged rows"}},
      Finished{12}};
  REQUIRE(records.size() == std::variant_size_v<Record>);
  for (const Record& record : records) {
    const Record read_back = parse_record(line_of(record)).value_or(Progress{"lost"});
    CHECK(read_back.index() == record.index());
    CHECK(line_of(read_back) == line_of(record));
  }
}

TEST_CASE("a damaged line is no record") {
  for (const char* line : {"", "[]", R"({"record":"finis)", R"({"record":"finding","kind":"?"})"}) {
    CHECK_FALSE(parse_record(line).has_value());
  }
  CHECK_FALSE(parse_record(std::string(50'000, '[') + std::string(50'000, ']')).has_value());
}

TEST_CASE("a speedup compares like with like, and is never claimed for the CPU device") {
  const Measurement measurement{
      1,
      "n=8",
      1e-3,
      4e-3,
      0,
      1e6,
      12e6,
      0,
      {{"cub", "CUB", Span::kernel, 2e-3}, {"cpu", "loop (scaled)", Span::end_to_end, 2e-3}},
      ""};
  const std::string on_gpu = measurement_table({measurement}, TimedOn::gpu);
  CHECK_SAYS(on_gpu, "12.0 GB/s");
  CHECK_SAYS(on_gpu, "CUB    loop*\n");
  CHECK_SAYS(on_gpu, "2.00x  ~0.500x\n");

  const std::string on_cpu = measurement_table({measurement}, TimedOn::cpu_device);
  CHECK_OMITS(on_cpu, "CUB");
  CHECK_SAYS(on_cpu, "CPU device");
}

}  // namespace ladder
