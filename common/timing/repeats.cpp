#include "common/timing/repeats.hpp"

#include <algorithm>

namespace ladder::timing {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (position - static_cast<double>(below)) * (sorted[above] - sorted[below]);
}

/// One contender's runs so far.
class Runs {
 public:
  void add(double seconds, double cost_seconds) {
    // The first run may load a library, which says nothing of how long the others will take.
    if (!samples_.empty()) later_cost_seconds_ += cost_seconds;
    samples_.push_back(seconds);
  }

  bool are_enough(const Budget& budget) const {
    const int count = static_cast<int>(samples_.size());
    if (count >= budget.max_runs || later_cost_seconds_ >= budget.limit_seconds) return true;
    if (count < budget.min_runs || later_cost_seconds_ < budget.seconds) return false;
    // A GPU at its power limit keeps changing its clock, so long runs get more of the time.
    return count >= 16 || later_cost_seconds_ >= 3 * budget.seconds;
  }

  /// Whoever has had the least time goes next, once everyone has had a first run.
  bool are_behind(const Runs& other) const {
    if (samples_.empty() != other.samples_.empty()) return samples_.empty();
    return later_cost_seconds_ < other.later_cost_seconds_;
  }

  Timing timing() const {
    const auto later_runs = std::ssize(samples_) - 1;
    const auto warm_up_runs = later_runs == 0 ? 0 : 1 + later_runs / 5;
    return summarize({samples_.begin() + warm_up_runs, samples_.end()});
  }

 private:
  std::vector<double> samples_;
  double later_cost_seconds_ = 0;
};

/// The index of the contender to run next, or `all.size()` when all are done.
size_t next_turn(const std::vector<Runs>& all, const Budget& budget) {
  size_t next = all.size();
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].are_enough(budget)) continue;
    if (next == all.size() || all[i].are_behind(all[next])) next = i;
  }
  return next;
}

}  // namespace

Timing summarize(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const double median = quantile(samples, 0.5);
  const double range = quantile(samples, 0.75) - quantile(samples, 0.25);
  return {median, median > 0 ? range / median : 0};
}

std::vector<Timing> time_in_turns(const std::vector<Contender>& contenders, const Budget& budget,
                                  const std::function<double()>& clock) {
  std::vector<Runs> all(contenders.size());
  for (size_t i = next_turn(all, budget); i < all.size(); i = next_turn(all, budget)) {
    const double start_seconds = clock();
    const double seconds = contenders[i]();
    all[i].add(seconds, clock() - start_seconds);
  }
  std::vector<Timing> timings;
  timings.reserve(all.size());
  for (const Runs& runs : all) timings.push_back(runs.timing());
  return timings;
}

double median_seconds(const Contender& run, const Budget& budget) {
  return time_in_turns({run}, budget).front().seconds;
}

}  // namespace ladder::timing
