#include "common/kit/step.hpp"

#include <utility>

namespace ladder::kit {

Step::Step(int number, worker::Function function, Description description)
    : plan_{number, std::move(function), std::move(description)} {}

Step& Step::by(Means means) {
  plan_.means = means;
  return *this;
}

Step& Step::always(Rule rule) {
  plan_.rules.push_back(std::move(rule));
  return *this;
}

Step& Step::cases(const std::string& name, Cases cases, Description description) {
  plan_.groups.push_back({name, std::move(cases), std::move(description)});
  return *this;
}

Step& Step::large(Cases cases, Description description) {
  plan_.groups.push_back({"large cases", std::move(cases), std::move(description), true});
  return *this;
}

Step& Step::inspect(Sizes sizes, Description description) {
  plan_.inspections.push_back({std::move(sizes), std::move(description)});
  return *this;
}

Inspection& Step::last_inspection() {
  if (plan_.inspections.empty()) throw LessonError("`needs` and `earns` must follow an `inspect`");
  return plan_.inspections.back();
}

Step& Step::needs(Rule rule) {
  last_inspection().rules.push_back(std::move(rule));
  return *this;
}

Step& Step::earns(Habit habit) {
  last_inspection().habits.push_back(std::move(habit));
  return *this;
}

Step& Step::probe(Sizes sizes) {
  plan_.probe = {std::move(sizes)};
  return *this;
}

Step& Step::timed(Cases on_gpu, Sizes on_cpu_device, timing::Budget budget) {
  plan_.timed = is_gpu() ? std::move(on_gpu) : Cases{std::move(on_cpu_device)};
  plan_.budget = budget;
  return *this;
}

Step& Step::option(SizeOption option) {
  plan_.options.push_back(std::move(option));
  return *this;
}

Step& Step::with(const std::function<void(Step&)>& more) {
  more(*this);
  return *this;
}

Cases ragged(int dimensions, int64_t tile) {
  Cases cases = {Sizes(dimensions, 1), Sizes(dimensions, 2), Sizes(dimensions, 3), {}};
  const Sizes primes = {5, 7, 11, 13};
  Sizes several;
  for (int i = 0; i < dimensions; ++i) {
    cases[3].push_back(primes[i % primes.size()]);
    several.push_back((2 + i) * tile + primes[i % primes.size()]);
  }
  for (const int64_t edge : {tile - 1, tile + 1}) {
    for (int i = 0; i < dimensions; ++i) cases.emplace_back(dimensions, tile)[i] = edge;
  }
  cases.push_back(several);
  return cases;
}

}  // namespace ladder::kit
