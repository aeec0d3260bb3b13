#include "common/products/out_of_core_program.hpp"

#include <algorithm>

#include "common/device/blas.hpp"
#include "common/device/errors.hpp"
#include "common/timing/ceilings.hpp"

namespace ladder::kit {
namespace {

constexpr Range side_range{1, int64_t{1} << 27};

/// Whether the matrices leave the host half its memory, and the GPU could multiply them in seconds.
bool suits_machine(Shape shape) {
  const double peak =
      timing::peak_flops_per_second(device::properties(), timing::Unit::fp64_tensor);
  const bool is_quick = peak == 0 || 2 * shape.multiply_adds() / peak < 2;
  const int64_t bytes = words_of(shape) * word_bytes;
  return is_quick && bytes < device::available_bytes(Space::pageable) / 2;
}

int64_t default_side(const Choices& choices) {
  // In a profile, the operations must outlast the calls that queue them, or none could overlap.
  if (!device::has_gpu_sizes()) return choices.once() ? 1024 : 256;
  int64_t side = choices.once() ? 4096 : 16384;
  while (side > 1024 && !suits_machine({side, side, side})) side /= 2;
  return side;
}

Defaults everywhere(const std::string& value) { return {{value}, {value}}; }

std::vector<Shape> choose_shapes(Session& session) {
  const Choices& choices = session.choices();
  const Defaults side = everywhere(std::to_string(default_side(choices)));
  std::vector<Shape> shapes;
  for (const auto& sizes : choices.extents("--size", 3, side, side_range)) {
    const Shape shape{sizes[0], sizes[1], sizes[2]};
    if (choices.has("--if-it-fits") && !suits_machine(shape)) {
      session.excuse(label_of(shape), "it needs more host memory or a faster GPU");
      continue;
    }
    require_room_for(shape);
    shapes.push_back(shape);
  }
  return shapes;
}

Memory memory_named(const std::string& name) {
  if (name == "pinned") return pinned;
  if (name == "pageable") return pageable;
  throw UsageError(fmt::format("--memory cannot be \"{}\": give pinned or pageable.", name));
}

void require_workable(Shape shape, int64_t budget_bytes, int64_t minimum_bytes,
                      double (*upload_bytes)(Shape, int64_t)) {
  if (budget_bytes < minimum_bytes) {
    throw UsageError(fmt::format("No partition of {} fits in {} bytes: give --budget at least {}.",
                                 label_of(shape), budget_bytes, minimum_bytes));
  }
  // Every refill of the budget takes at least one copy and one call of cuBLAS.
  constexpr double most_refills = 1e5;
  const auto is_endless = [&](int64_t bytes) {
    return upload_bytes(shape, bytes) / static_cast<double>(bytes) > most_refills;
  };
  int64_t enough_bytes = budget_bytes;
  while (is_endless(enough_bytes)) enough_bytes *= 2;
  if (enough_bytes == budget_bytes) return;
  throw UsageError(fmt::format(
      "{} would refill a budget of {} over {} times: give --budget {} or more.", label_of(shape),
      short_bytes(budget_bytes), format_count(most_refills), short_bytes(enough_bytes)));
}

/// `--leave-free`, or else all.
int64_t bytes_to_leave(const Choices& choices) {
  if (!choices.has("--leave-free")) return INT64_MAX;
  // CUDA takes some device memory of its own as it goes.
  return choices.counts("--leave-free", {}, {.least = 64 << 20}).front();
}

void require_free(int64_t budget_bytes, const Choices& choices) {
  const int64_t free_bytes =
      std::min(device::available_bytes(Space::device), bytes_to_leave(choices));
  if (budget_bytes <= free_bytes) return;
  throw device::Unavailable(
      fmt::format("The device has only {} free: give --budget less than that, not {}.",
                  format_bytes(static_cast<double>(free_bytes)), short_bytes(budget_bytes)));
}

/// Takes the device's memory for as long as the result lives, all but `--leave-free`.
device::Memory<void> crowd_device(Session& session) {
  if (!session.choices().has("--leave-free")) return nullptr;
  device::blas_handle();  // Its workspace is no part of what is left.
  const int64_t spare_bytes =
      device::available_bytes(Space::device) - bytes_to_leave(session.choices());
  auto crowd = device::allocate_bytes(Space::device, std::max<int64_t>(spare_bytes, 0));
  const auto free_bytes = static_cast<double>(device::available_bytes(Space::device));
  session.add_section(fmt::format("The device had {} free.", format_bytes(free_bytes)));
  return crowd;
}

}  // namespace

std::vector<Option> out_of_core_options() {
  return {
      {"--size", "N|MxNxK", "A is M × K, and B is K × N"},
      {"--budget", "BYTES", "Device memory for a step (default: a sixteenth of the matrices)"},
      {"--memory", "pinned|pageable", "Where the matrices are (default: each in turn)"},
      {"--leave-free", "BYTES", "Fill the device first, as if it were a smaller one",
       Takes::one_value},
      {"--if-it-fits", "", "Leave out sizes that are too much for this machine", Takes::nothing}};
}

OutOfCoreCases choose_cases(Session& session, const OutOfCoreContract& contract,
                            double (*upload_bytes)(Shape, int64_t)) {
  const Choices& choices = session.choices();
  OutOfCoreCases cases;
  cases.shapes = choose_shapes(session);
  int64_t budget_bytes = 1;
  for (const Shape shape : cases.shapes) {
    // A sixteenth of the matrices, which is 384 MiB at n = 16384.
    const int64_t share =
        std::min(words_of(shape) / 16 * word_bytes, device::available_bytes(Space::device) / 2);
    budget_bytes = std::max({budget_bytes, share, contract.least_budget(shape.n)});
  }
  cases.budgets = choices.counts("--budget", everywhere(std::to_string(budget_bytes)));
  const std::vector<std::string> both{"pinned", "pageable"};
  for (const std::string& name : choices.words("--memory", {both, both})) {
    cases.memories.push_back(memory_named(name));
  }
  for (const Shape shape : cases.shapes) {
    for (const int64_t bytes : cases.budgets) {
      require_workable(shape, bytes, contract.least_budget(shape.n), upload_bytes);
      require_free(bytes, choices);
    }
  }
  return cases;
}

void measure_cases(Session& session, const OutOfCoreCases& cases,
                   const std::map<int, Sizes>& steps) {
  if (cases.shapes.empty()) return;
  const device::Memory<void> crowd = crowd_device(session);
  for (const auto [m, n, k] : cases.shapes) {
    for (const Memory memory : cases.memories) {
      for (const int64_t budget_bytes : cases.budgets) {
        for (auto [step, sizes] : steps) {
          sizes.insert(sizes.begin(), {m, n, k, budget_bytes, memory});
          session.measure(step, sizes);
        }
      }
    }
  }
}

}  // namespace ladder::kit
