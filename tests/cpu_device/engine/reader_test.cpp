// Properties of the PTX reader, on generated text.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "cpu_device/ptx/debug_info.hpp"
#include "tests/cpu_device/engine/seeded_random.hpp"
#include "tests/cpu_device/engine/test_kernels.hpp"

namespace ladder::cpu_device {
namespace {

using ptx::Operand;

/// Writes statements with any spacing and comments, and remembers what they mean.
class StatementWriter {
 public:
  explicit StatementWriter(int seed) : random_(seed) {}

  ptx::Statement statement() {
    ptx::Statement meant;
    if (random_.below(3) == 0) {
      meant.guard = {.kind = Operand::Kind::name, .name = "%p1", .negated = random_.below(2) == 0};
      write(meant.guard->negated ? "@!%p1 " : "@%p1 ");
    }
    constexpr const char* names[] = {"add.s32", "ld.shared::cta.v2.f32", "cvt.rn.f16x2.f32"};
    meant.name = random_.one_of(names);
    write(std::string(meant.name) + ' ');
    meant.operands = operands(random_.below(5), /*may_nest=*/true);
    write(";");
    return meant;
  }

  std::string text;

 private:
  void write(const std::string& piece) {
    constexpr const char* gaps[] = {"", " ", "\t", "\r\n", " // }; \"\n", "/* {, */"};
    text += piece + random_.one_of(gaps);
  }

  std::vector<Operand> operands(int count, bool may_nest) {
    std::vector<Operand> all;
    for (int i = 0; i < count; ++i) {
      if (i > 0) write(",");
      all.push_back(operand(may_nest));
    }
    return all;
  }

  Operand spelled(const std::string& spelling, Operand meant) {
    write(spelling);
    return meant;
  }

  Operand operand(bool may_nest) {
    using enum Operand::Kind;
    constexpr const char* names[] = {"%r12", "%tid.x", "$L__BB0_1", "_Z3addPf_param_0"};
    const char* word = random_.one_of(names);
    const std::uint64_t bits = random_.next() >> random_.below(64);
    const auto offset = static_cast<std::int32_t>(bits);
    switch (random_.below(may_nest ? 8 : 6)) {
      case 0:
        return spelled(word, {.kind = name, .name = word});
      case 1:
        return spelled(std::to_string(static_cast<std::int64_t>(bits)), {.value = bits});
      case 2:
        return spelled(fmt::format("{:#x}U", bits), {.value = bits});
      case 3:
        return spelled(fmt::format("{:#o}", bits), {.value = bits});
      case 4:
        return spelled(fmt::format("0f{:08X}", bits >> 32), {.kind = single, .value = bits >> 32});
      case 5:
        return spelled(fmt::format("0d{:016X}", bits), {.kind = real, .value = bits});
      case 6:
        return spelled(
            fmt::format("[{}+{}]", word, offset),
            {.kind = address, .name = word, .value = static_cast<std::uint64_t>(offset)});
      default:
        write("{");
        return spelled("}",
                       {.kind = list, .parts = operands(2 + random_.below(3), /*may_nest=*/false)});
    }
  }

  SeededRandom random_;
};

TEST_CASE("statements are read as they were written, whatever lies between their words") {
  for (int seed = 0; seed < 300; ++seed) {
    StatementWriter writer(seed);
    const std::vector<ptx::Statement> meant = {writer.statement(), writer.statement(),
                                               writer.statement()};
    const std::string text =
        ".version 8.0 .target sm_90 .address_size 64 .entry k() {" + writer.text + "}";
    INFO(text);
    const std::vector<ptx::Statement> read =
        ptx::read_body(ptx::read_module(text).functions.at("k").body);
    REQUIRE(read.size() == meant.size());
    for (size_t i = 0; i < read.size(); ++i) {
      CHECK(read[i].name == meant[i].name);
      CHECK((read[i].guard == meant[i].guard));
      CHECK((read[i].operands == meant[i].operands));
    }
  }
}

/// Any exception but the reader's own passes through.
bool is_accepted(const std::string& text) {
  try {
    const ptx::Module module = ptx::read_module(text);
    for (const auto& [name, function] : module.functions) ptx::read_body(function.body);
    ptx::read_debug_info(module);
    return true;
  } catch (const ptx::Error&) {
    return false;
  }
}

TEST_CASE("damaged text is read or refused, and nothing else happens") {
  const std::string whole = module_of({random_program(0)});
  REQUIRE(is_accepted(whole));
  SeededRandom random(1);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = whole;
    const size_t at = random.below(text.size());
    if (trial % 3 == 0) text.resize(at);
    if (trial % 3 == 1) text[at] = static_cast<char>(random.next());
    if (trial % 3 == 2)
      text.replace(at, random.below(20), whole, random.below(whole.size()), random.below(20));
    refused += is_accepted(text) ? 0 : 1;
  }
  CHECK(refused > 500);
}

}  // namespace
}  // namespace ladder::cpu_device
