#include "tests/cpu_device/engine/test_kernels.hpp"

#include <sstream>

#include "tests/cpu_device/engine/seeded_random.hpp"

namespace ladder::cpu_device {
namespace {

constexpr int random_program_count = 120;
constexpr int row_bytes = TestKernel::threads * sizeof(std::uint64_t);

/// Functions that the random programs call: one that recurses, and two with an array parameter.
constexpr const char* module_opening = R"(.version 8.1
.target sm_90
.address_size 64
.func (.param .b32 result) fold(.param .b32 value, .param .b32 depth) {
  .reg .b32 %r<5>; .reg .pred %p;
  ld.param.b32 %r0, [value]; ld.param.b32 %r1, [depth];
  setp.eq.u32 %p, %r1, 0;
  @%p bra done;
  mad.lo.u32 %r2, %r0, 5, %r1; sub.u32 %r3, %r1, 1;
  { .param .b32 a; .param .b32 b; .param .b32 c;
    st.param.b32 [a], %r2; st.param.b32 [b], %r3; call (c), fold, (a, b); ld.param.b32 %r4, [c]; }
  xor.b32 %r0, %r0, %r4;
done:
  st.param.b32 [result], %r0; ret;
}
.func (.param .align 4 .b8 result[8]) swap(.param .align 4 .b8 pair[8]) {
  .reg .b32 %r<2>;
  ld.param.b32 %r0, [pair]; ld.param.u16 %r1, [pair+6];
  st.param.b32 [result], %r1; st.param.b32 [result+4], %r0; ret;
}
.func (.param .align 4 .b8 result[8]) spread(.param .align 4 .b8 pair[8]) {
  .reg .b32 %r<3>;
  ld.param.b32 %r0, [pair]; ld.param.b32 %r1, [pair+4]; sub.u32 %r2, %r0, %r1;
  st.param.b32 [result], %r2; st.param.b32 [result+4], %r1; ret;
}
)";

constexpr const char* kernel_opening = R"((.param .u64 inputs, .param .u64 outputs) {
  .shared .align 128 .b8 tiles[16384];
  .reg .b64 %in, %out, %own, %sink, %first, %wide; .reg .b32 %thread, %mine, %tile, %spare;
  mov.u32 %thread, %tid.x; ld.param.u64 %in, [inputs]; ld.param.u64 %out, [outputs];
  shr.u32 %spare, %thread, 5; mad.wide.u32 %sink, %spare, 2048, %out;
  mov.u32 %tile, tiles; mad.lo.u32 %mine, %thread, 16, %tile; mad.lo.u32 %tile, %spare, 2048, %tile;
  mad.wide.u32 %own, %thread, 16, %out; add.u64 %own, %own, 20480;
  mad.wide.u32 %in, %thread, 8, %in; mad.wide.u32 %out, %thread, 8, %out;
)";

/// Gives every 8 bytes of shared memory a value of their own, near those of the first input.
std::string filling_of_tiles() {
  std::string text = "ld.u64 %first, [%in];\n";
  for (int part = 0; part < 8; ++part) {
    const std::string offset = std::to_string(part / 2 * 4096 + part % 2 * 8);
    text += "mad.wide.u32 %wide, %thread, 0x10003, %first; add.u64 %first, %wide, 0x7000900000;\n";
    text += "st.shared.u64 [%mine+" + offset + "], %first;\n";
  }
  return text + "bar.sync 0;\n";
}

void expand(const std::string& form, char group, std::vector<std::string>& forms) {
  const size_t open = form.find('<');
  if (open == std::string::npos) return forms.push_back(form);
  const size_t close = form.find('>', open);
  std::istringstream choices(form.substr(open + 1, close - open - 1) + '|');
  for (std::string choice; std::getline(choices, choice, '|');) {
    std::string chosen = form.substr(0, open) + choice + form.substr(close + 1);
    for (size_t at = 0; (at = chosen.find({'@', group})) != std::string::npos;)
      chosen.replace(at, 2, choice);
    expand(chosen, static_cast<char>(group + 1), forms);
  }
}

std::string register_type(char type) {
  if (type == 'p') return "pred";
  if (type == 'h' || type == 'e' || type == 'b') return "b16";
  return type == 'l' || type == 'd' || type == 'D' ? "b64" : "b32";
}

/// Turns the inputs and outputs of one form into registers, with their loads and stores.
class FormWriter {
 public:
  explicit FormWriter(const std::string& form) {
    kernel_.name = form;
    for (size_t at = form[0] == '~' ? 1 : 0; at < form.size(); ++at) {
      const bool is_counted = at > 0 && form[at - 1] == '{' && std::isdigit(form[at]) != 0;
      const int count = is_counted ? form[at++] - '0' : 1;
      if (form[at] != '$' && form[at] != '=') {
        statements_ += form[at];
        continue;
      }
      const bool is_input = form[at++] == '$';
      for (int i = 0; i < count; ++i)
        statements_ += (i == 0 ? "" : ", ") + (is_input ? input(form[at]) : output(form[at]));
      if (form[0] == '~' && !is_input) kernel_.approximate_type = form[at];
    }
    const bool reads_tiles = form.starts_with("wmma.load") || form.starts_with("ldmatrix");
    kernel_.body = (reads_tiles ? filling_of_tiles() : "") + loads_ + statements_ + ";\n" + stores_;
  }

  TestKernel kernel() const { return kernel_; }

 private:
  std::string declare(char type) {
    std::string name = "%v" + std::to_string(inputs_ + outputs_);
    loads_ += ".reg ." + register_type(type) + ' ' + name + ";\n";
    return name;
  }

  std::string input(char type) {
    std::string name = declare(type);
    const std::string from = ", [%in+" + std::to_string(inputs_ * row_bytes) + "];\n";
    loads_ += type == 'p' ? "ld.b32 %spare" + from + "setp.ne.u32 " + name + ", %spare, 0;\n"
                          : "ld." + register_type(type) + ' ' + name + from;
    for (const std::uint64_t value : operand_values(type, inputs_)) kernel_.inputs.push_back(value);
    ++inputs_;
    return name;
  }

  std::string output(char type) {
    std::string name = declare(type);
    const std::string to = " [%out+" + std::to_string(outputs_++ * row_bytes) + "], ";
    stores_ += type == 'p' ? "selp.b32 %spare, 1, 0, " + name + "; st.b32" + to + "%spare;\n"
                           : "st." + register_type(type) + to + name + ";\n";
    return name;
  }

  TestKernel kernel_;
  std::string loads_;
  std::string statements_;
  std::string stores_;
  int inputs_ = 0;
  int outputs_ = 0;
};

}  // namespace

std::vector<TestKernel> kernels_of_forms(const std::string& forms) {
  std::vector<std::string> expanded;
  std::istringstream lines(forms);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && line[0] != '#') expand(line, '1', expanded);
  }
  std::vector<TestKernel> kernels;
  for (const std::string& form : expanded) kernels.push_back(FormWriter(form).kernel());
  return kernels;
}

std::vector<TestKernel> all_test_kernels(const std::string& forms) {
  std::vector<TestKernel> kernels = kernels_of_forms(forms);
  for (int seed = 0; seed < random_program_count; ++seed) kernels.push_back(random_program(seed));
  for (TestKernel& kernel : kernels)
    kernel.inputs.resize(size_t{TestKernel::input_rows} * TestKernel::threads);
  return kernels;
}

std::string module_of(const std::vector<TestKernel>& kernels) {
  std::string text = module_opening;
  for (size_t i = 0; i < kernels.size(); ++i)
    text +=
        ".visible .entry k" + std::to_string(i) + kernel_opening + kernels[i].body + "ret;\n}\n";
  return text;
}

std::string summary_of(const TestKernel& kernel, const std::vector<std::uint64_t>& outputs) {
  std::ostringstream text;
  text << std::hex;
  if (kernel.approximate_type == 0) {
    text << digest_of({reinterpret_cast<const char*>(outputs.data()), outputs.size() * 8});
    return text.str();
  }
  // A step that is prime to the number of edge cases meets each of them.
  for (int thread = 0; thread < TestKernel::threads; thread += 4)
    text << (thread == 0 ? "" : " ") << outputs[thread];
  return text.str();
}

}  // namespace ladder::cpu_device
