#include "cpu_device/estimate/sample.hpp"

#include <numbers>

#include "cpu_device/estimate/tracer.hpp"

namespace ladder::cpu_device::estimate {
namespace {

constexpr std::int64_t effort_for_neighbours = 2'000'000;
constexpr std::int64_t effort_for_others = 1'000'000;
constexpr int most_others = 256;

/// Whether a loop reads memory that other blocks may change. Its block may wait for earlier ones.
bool polls(const std::vector<Loop>& loops, const std::vector<Work>& work) {
  return std::any_of(loops.begin(), loops.end(), [&](const Loop& loop) {
    return !loop.is_counted && std::any_of(&work[loop.head], &work[loop.tail], [](const Work& it) {
      return it.space != ptx::Space::shared && (it.skips_l1 || it.role == Role::atomic);
    });
  });
}

/// Follows the values that one warp loads from memory whose contents are not known.
void require_known_path(const Launch& launch, const std::vector<Work>& work, const Tracer& tracer,
                        const BlockTrace& block) {
  std::vector<bool> ends_loop(work.size());
  for (const Loop& loop : tracer.loops()) {
    for (const u32 position : loop.exits) ends_loop[position] = true;
  }
  bool shared_is_unknown = false;
  for (const std::vector<Event>& events : block.warps) {
    std::vector<bool> is_unknown(launch.kernel.row_count);
    for (const Event& event : events) {
      const engine::Instruction& instruction = launch.kernel.code[event.position];
      const bool has_access = event.access != Event::no_access;
      if ((has_access || ends_loop[event.position]) && instruction.inputs > 0 &&
          is_unknown[instruction.input_row(0)]) {
        throw NoEstimate(std::string(has_access ? "its addresses" : "its loops") +
                         " depend on the output of work that was only sampled");
      }
      bool result = false;
      for (int i = 0; i < instruction.inputs; ++i) result |= is_unknown[instruction.input_row(i)];
      if (has_access) {
        const Access& access = block.accesses[event.access];
        for (const LineUse& use : block.lines_of(access))
          result |= !tracer.allocations()[use.allocation].is_known;
        const bool is_copy = work[event.position].role == Role::asynchronous_copy;
        if (access.space == ptx::Space::shared || is_copy) result = shared_is_unknown |= result;
      }
      for (int i = 0; i < instruction.outputs; ++i) is_unknown[instruction.rows[i]] = result;
    }
  }
}

/// The golden ratio spreads any number of blocks evenly over the grid, and in step with no row.
double mean_instructions_of_others(Tracer& tracer, std::int64_t blocks, double usual) {
  constexpr int enough_if_alike = 12;
  const std::int64_t last_effort = tracer.effort() + effort_for_others;
  double sum = 0;
  int count = 0;
  bool are_alike = true;
  do {
    const double share = std::fmod(++count * (std::numbers::phi - 1), 1.0);
    const double instructions =
        tracer.trace(static_cast<std::int64_t>(share * double(blocks))).instructions;
    sum += instructions;
    are_alike &= std::abs(instructions - usual) <= 0.05 * usual;
  } while (count < (are_alike ? enough_if_alike : most_others) && tracer.effort() < last_effort);
  return sum / count;
}

}  // namespace

Sample take_sample(const Launch& launch, const std::vector<Work>& work, const Memory& memory,
                   std::int64_t wave_blocks) {
  if (launch.shape.is_cooperative)
    throw NoEstimate("the blocks of a cooperative launch wait for each other");
  Tracer tracer(launch, work, memory);
  const std::int64_t blocks = launch.shape.block_count();
  const bool keeps_order = polls(tracer.loops(), work);
  const std::int64_t first = keeps_order ? 0 : std::max<std::int64_t>(blocks - wave_blocks, 0) / 2;
  const std::int64_t end = std::min(first + wave_blocks, blocks);

  Sample sample;
  double instructions = 0;
  for (std::int64_t block = first; block < end && tracer.effort() < effort_for_neighbours; ++block)
    instructions += sample.blocks.emplace_back(tracer.trace(block)).instructions;

  const auto is_unknown = [](const Allocation& it) { return !it.is_known; };
  if (std::any_of(tracer.allocations().begin(), tracer.allocations().end(), is_unknown))
    require_known_path(launch, work, tracer, sample.blocks.front());

  const bool is_affordable = tracer.effort() < std::ssize(sample.blocks) * effort_for_neighbours;
  if (std::ssize(sample.blocks) < blocks && !keeps_order && is_affordable) {
    const double usual = instructions / static_cast<double>(sample.blocks.size());
    sample.correction = mean_instructions_of_others(tracer, blocks, usual) / usual;
  }
  sample.allocations = tracer.allocations();
  return sample;
}

}  // namespace ladder::cpu_device::estimate
