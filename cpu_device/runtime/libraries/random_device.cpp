// cuRAND's functions for kernels.
#include <array>
#include <utility>

#include "cpu_device/runtime/execution/kernel_access.hpp"
#include "cpu_device/runtime/libraries/generators.hpp"
#include "cpu_device/runtime/libraries/random_ledger.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

unsigned long long started_states = 0;

/// The state may lie in global or shared memory, where threads can race for it.
Thread& check_state(const RandomState* state, Caller caller) {
  Thread& thread = kernel_thread();
  if (!thread.stack.contains(to_address(state))) {
    check_access_for(thread, bytes_at(state, sizeof *state), Access::read, caller);
    check_access_for(thread, bytes_at(state, sizeof *state), Access::write, caller);
  }
  if (state->generator != Generator::philox && state->generator != Generator::xorwow &&
      state->generator != Generator::mrg32k3a) {
    report(Kind::uninitialized, here(),
           thread.launch->name_of(thread) +
               " draws from a generator state that was never set up.\n"
               "Which call seeds it, and does it run for every thread?");
    Scheduler::abandon(cudaErrorLaunchFailure);
  }
  return thread;
}

/// A jump costs a matrix product for each bit of its length. Threads mostly ask for one place after
/// another, so the jump starts from the last thread's if it can.
RandomState state_at(Generator generator, unsigned long long seed, unsigned long long subsequence,
                     unsigned long long offset) {
  static RandomState last{};
  if (last.generator != generator || last.seed != seed || last.subsequence > subsequence ||
      last.position > offset) {
    last = seeded_state(generator, seed);
  }
  advance(last, subsequence - last.subsequence, offset - last.position);
  return last;
}

template <unsigned Count>
std::array<unsigned, Count> draw_words(RandomState* state, Caller caller) {
  random_ledger().draw(check_state(state, caller), *state, Count);
  if (profiler != nullptr) profiler->totals().random_words += Count;
  std::array<unsigned, Count> words{};
  for (unsigned& word : words) word = next_word(*state);
  return words;
}

float2 normal_floats(unsigned first, unsigned second) {
  const auto [x, y] = normal_pair(uniform_float(first), uniform_float(second));
  return {x, y};
}

float2 draw_normal_floats(RandomState* state, Caller caller) {
  const auto words = draw_words<2>(state, caller);
  return normal_floats(words[0], words[1]);
}

double2 draw_uniform_doubles(RandomState* state, Caller caller) {
  const auto words = draw_words<4>(state, caller);
  return {uniform_double(words[0], words[1]), uniform_double(words[2], words[3])};
}

double2 draw_normal_doubles(RandomState* state, Caller caller) {
  const double2 uniform = draw_uniform_doubles(state, caller);
  const auto [x, y] = normal_pair(uniform.x, uniform.y);
  return {x, y};
}

/// Normal numbers come in pairs. As on a GPU, the second is kept for the next call.
template <typename DrawPair>
double draw_normal(RandomState* state, Caller caller, DrawPair draw_pair) {
  check_state(state, caller);
  if (std::exchange(state->has_spare_normal, !state->has_spare_normal)) return state->spare_normal;
  const auto pair = draw_pair(state, caller);
  state->spare_normal = pair.y;
  return pair.x;
}

}  // namespace

void start_random(RandomState* state, Generator generator, unsigned long long seed,
                  unsigned long long subsequence, unsigned long long offset) {
  check_access_for(kernel_thread(), bytes_at(state, sizeof *state), Access::write, LADDER_CALLER);
  *state = state_at(generator, seed, subsequence, offset);
  state->origin = ++started_states;
}

void skip_random(RandomState* state, unsigned long long subsequences, unsigned long long words) {
  check_state(state, LADDER_CALLER);
  advance(*state, subsequences, words);
}

}  // namespace ladder::cpu_device

namespace device = ladder::cpu_device;

unsigned curand(device::RandomState* state) {
  return device::draw_words<1>(state, LADDER_CALLER)[0];
}

float curand_uniform(device::RandomState* state) {
  return device::uniform_float(device::draw_words<1>(state, LADDER_CALLER)[0]);
}

double curand_uniform_double(device::RandomState* state) {
  const unsigned first = device::draw_words<1>(state, LADDER_CALLER)[0];
  // On a GPU, too, only XORWOW spends two words on a double.
  if (state->generator != device::Generator::xorwow) return (first + 1.0) * 0x1p-32;
  return device::uniform_double(first, device::draw_words<1>(state, LADDER_CALLER)[0]);
}

float curand_normal(device::RandomState* state) {
  return static_cast<float>(device::draw_normal(state, LADDER_CALLER, device::draw_normal_floats));
}
float2 curand_normal2(device::RandomState* state) {
  return device::draw_normal_floats(state, LADDER_CALLER);
}
double curand_normal_double(device::RandomState* state) {
  return device::draw_normal(state, LADDER_CALLER, device::draw_normal_doubles);
}
double2 curand_normal2_double(device::RandomState* state) {
  return device::draw_normal_doubles(state, LADDER_CALLER);
}

uint4 curand4(curandStatePhilox4_32_10* state) {
  const auto [x, y, z, w] = device::draw_words<4>(state, LADDER_CALLER);
  return {x, y, z, w};
}

float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  const auto [x, y, z, w] = device::draw_words<4>(state, LADDER_CALLER);
  return {device::uniform_float(x), device::uniform_float(y), device::uniform_float(z),
          device::uniform_float(w)};
}

double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  return device::draw_uniform_doubles(state, LADDER_CALLER);
}

float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = device::draw_normal_floats(state, LADDER_CALLER);
  const float2 second = device::draw_normal_floats(state, LADDER_CALLER);
  return {first.x, first.y, second.x, second.y};
}

uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  if (device::profiler != nullptr) device::profiler->totals().random_words += 4;
  return device::philox_block(counter, key);
}
