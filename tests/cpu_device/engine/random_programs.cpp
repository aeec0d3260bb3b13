// Random kernels without races, whose results therefore do not depend on how lanes are scheduled.
#include "tests/cpu_device/engine/seeded_random.hpp"
#include "tests/cpu_device/engine/test_kernels.hpp"

namespace ladder::cpu_device {
namespace {

constexpr int variable_count = 8;

// In a pattern, V is a variable, and X a variable, a number or a special register. T and U are
// registers that only this use of the pattern has, L starts its labels, and S is more statements.
constexpr const char* simple_patterns[] = {
    "add.s32 V, V, X;",
    "sub.s32 V, X, V;",
    "mad.lo.s32 V, V, X, V;",
    "mov.b32 T, V; xor.b32 V, V, X; mov.b32 U, T; add.s32 V, U, V;",
    "mov.b32 T, X; mul.lo.s32 U, T, 77; xor.b32 V, V, U;",
    "and.b32 T, V, 31; shf.l.wrap.b32 V, V, V, T;",
    "cvt.s64.s32 %wide, V; shl.b64 %wide, %wide, 3; add.s64 %wide, %wide, 9; mov.b64 {T, V}, "
    "%wide;",
    "cvt.rn.f32.s32 T, V; mul.rn.f32 U, T, 0f3E99999A; cvt.rzi.s32.f32 V, U;",
    "setp.lt.s32 %p, V, V; @%p add.s32 V, V, X; @!%p not.b32 V, V;",
    "setp.gt.u32 %p, V, V; selp.b32 V, V, X, %p;",
    "and.b32 T, V, 28; cvt.u64.u32 %wide, T; add.u64 %wide, %wide, %stack; st.u32 [%wide], V;",
    "and.b32 T, V, 31; cvt.u64.u32 %wide, T; add.u64 %wide, %wide, %stack; ld.s8 V, [%wide];",
    "st.local.v2.u32 [depot+8], {V, V}; ld.local.u32 V, [depot+12];",
    "and.b32 T, V, 60; mov.u32 U, tiles; add.u32 U, U, T; red.shared.add.u32 [U+8192], V;",
    "and.b32 T, V, 3; { .param .b32 a; .param .b32 b; .param .b32 c; st.param.b32 [a], V;"
    " st.param.b32 [b], T; call (c), fold, (a, b); ld.param.b32 V, [c]; }",
    "{ .param .align 4 .b8 a[8]; .param .align 4 .b8 c[8]; st.param.b32 [a], V;"
    " st.param.b32 [a+4], V; call (c), swap, (a); ld.param.b32 V, [c]; ld.param.b32 V, [c+4]; }",
    "setp.lt.s32 %p, V, 0; mov.u64 %wide, swap; @%p mov.u64 %wide, spread;"
    " { .param .align 4 .b8 a[8]; .param .align 4 .b8 c[8]; st.param.b32 [a], V;"
    " st.param.b32 [a+4], V; Lp: .callprototype (.param .align 4 .b8 _[8]) _"
    " (.param .align 4 .b8 _[8]); call (c), %wide, (a), Lp; ld.param.b32 V, [c]; }",
};

constexpr const char* branching_patterns[] = {
    "setp.lt.s32 %p, V, V; @%p bra La; S La:",
    "and.b32 T, V, 4; setp.eq.u32 %p, T, 0; @%p bra La; S bra Lb; La: S Lb:",
    "and.b32 T, V, 3; La: setp.eq.u32 %p, T, 0; @%p bra Lb; S sub.u32 T, T, 1; bra La; Lb:",
    ("mov.u32 T, 0; La: mov.b32 U, V; S setp.lt.s32 %p, V, U; @%p bra Lb; add.u32 T, T, 1;"
     " setp.lt.u32 %p, T, 3; @%p bra La; Lb: add.u32 V, V, U;"),
    "bra Lb; La: S bra Lc; Lb: setp.gt.s32 %p, V, 0; @%p bra La; S Lc:",
    "rem.u32 T, V, 3; Lt: .branchtargets La, Lb, Lc; brx.idx T, Lt; La: S Lb: S Lc:",
};

/// These need the whole block.
constexpr const char* collective_patterns[] = {
    "shfl.sync.bfly.b32 V, V, 5, 31, -1;",
    "and.b32 T, V, 31; shfl.sync.idx.b32 V, V, T, 31, -1;",
    "setp.lt.s32 %p, V, 0; vote.sync.ballot.b32 T, %p, -1; xor.b32 V, V, T;",
    "setp.lt.s32 %p, V, 0; vote.sync.ballot.b32 T, %p, -1; @!%p bra La; S"
    " redux.sync.add.u32 V, V, T; La:",
    "mov.u32 T, V; setp.lt.s32 %p, V, 0; @%p bra La; S shfl.sync.down.b32 V, T, 1, 31, -1; bra Lb;"
    " La: shfl.sync.down.b32 V, V, 1, 31, -1; Lb:",
    "st.shared.u32 [%mine], V; bar.sync 0; and.b32 T, V, 4080; mov.u32 U, tiles; add.u32 U, U, T;"
    " ld.shared.u32 V, [U]; bar.sync 0;",
};

class ProgramWriter {
 public:
  explicit ProgramWriter(int seed) : random_(seed) {}

  std::string statement(int depth) {
    const int kind = random_.below(depth == 0 ? 4 : 3);
    if (kind == 3) return fill(random_.one_of(collective_patterns), depth);
    if (kind == 2 && depth < 3) return fill(random_.one_of(branching_patterns), depth);
    return fill(random_.one_of(simple_patterns), depth);
  }

 private:
  std::string variable() { return "%v" + std::to_string(random_.below(variable_count)); }

  std::string any_operand() {
    const int kind = random_.below(4);
    if (kind == 0) return std::to_string(random_.below(2000) - 1000);
    return kind == 1 ? "%thread" : variable();
  }

  std::string fill(const std::string& pattern, int depth) {
    const std::string use = std::to_string(uses_++);
    std::string text = ".reg .b32 %t" + use + ", %u" + use + ";\n";
    for (const char letter : pattern) {
      switch (letter) {
        case 'V':
          text += variable();
          break;
        case 'X':
          text += any_operand();
          break;
        case 'T':
          text += "%t" + use;
          break;
        case 'U':
          text += "%u" + use;
          break;
        case 'L':
          text += "label" + use;
          break;
        case 'S':
          for (int count = 1 + random_.below(3); count > 0; --count) text += statement(depth + 1);
          break;
        default:
          text += letter;
      }
    }
    return text + '\n';
  }

  SeededRandom random_;
  int uses_ = 0;
};

}  // namespace

TestKernel random_program(int seed) {
  TestKernel kernel;
  kernel.name = "random program " + std::to_string(seed);
  kernel.body =
      ".reg .b32 %v<8>; .reg .pred %p; .reg .b64 %stack; .local .align 8 .b8 depot[32];\n"
      "cvta.local.u64 %stack, depot; st.shared.v4.u32 [%mine+8192], {0, 0, 0, 0}; bar.sync 0;\n";
  std::string stores = "bar.sync 0; ld.shared.u64 %wide, [%mine+8192]; st.u64 [%own], %wide;\n";
  for (int i = 0; i < variable_count; ++i) {
    const std::string name = "%v" + std::to_string(i);
    const std::string row = std::to_string(i * TestKernel::threads * 8);
    kernel.body += "ld.u32 " + name + ", [%in+" + row + "];\n";
    kernel.body += "st.local.u32 [depot+" + std::to_string(4 * i) + "], " + name + ";\n";
    stores += "st.u32 [%out+" + row + "], " + name + ";\n";
    for (const std::uint64_t value : operand_values('r', i)) kernel.inputs.push_back(value);
  }
  ProgramWriter writer(seed);
  for (int i = 0; i < 16; ++i) kernel.body += writer.statement(0);
  kernel.body += stores;
  return kernel;
}

}  // namespace ladder::cpu_device
