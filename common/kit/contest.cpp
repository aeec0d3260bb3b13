#include "common/kit/contest.hpp"

#include <fmt/core.h>

#include <utility>

#include "common/cuda/errors.hpp"
#include "common/device/errors.hpp"
#include "common/report/records.hpp"
#include "common/timing/stopwatch.hpp"

namespace ladder::kit {
namespace {

/// Says what is being timed, unless something was said just now.
void show_progress(const std::string& who, const std::string& label) {
  constexpr double interval_seconds = 2;
  static double last_seconds = timing::now_seconds();
  if (timing::now_seconds() - last_seconds < interval_seconds) return;
  last_seconds = timing::now_seconds();
  emit(Progress{fmt::format("timing {} at {}", who, label)});
}

struct Trip {
  void* on_device;
  int64_t bytes;
  int64_t is_upload;  // As wide as the others, so that a trip has no padding.
};

/// In the worker: the time to bring the inputs from pageable memory, and the outputs back to it.
double time_trips(const std::vector<Trip>& trips) {
  std::vector<device::Memory<void>> on_host;
  for (const Trip& trip : trips) {
    on_host.push_back(device::allocate_bytes(Space::pageable, trip.bytes));
    // So that an upload leaves its input as it was.
    device::copy_bytes(on_host.back().get(), trip.on_device, trip.bytes);
  }
  const timing::Action copies = [&] {
    for (std::size_t i = 0; i < trips.size(); ++i) {
      const auto [on_device, bytes, is_upload] = trips[i];
      device::copy_bytes(is_upload != 0 ? on_device : on_host[i].get(),
                         is_upload != 0 ? on_host[i].get() : on_device, bytes);
    }
  };
  return timing::median_seconds([&] { return timing::end_to_end_seconds(copies); }, side_budget());
}

void explain_estimate(const Case& c) {
  const std::vector<cpu_device::LaunchEstimate>& launches = c.seen().estimate.launches;
  if (launches.empty() || c.span() != Span::kernel) return;
  const auto is_shorter = [](const auto& left, const auto& right) {
    return left.seconds < right.seconds;
  };
  const cpu_device::LaunchEstimate& longest =
      *std::max_element(launches.begin(), launches.end(), is_shorter);
  std::string& text = c.measurement()->explanation;
  text = fmt::format("It is {}. {}\n{}", limit_in_words(longest), longest.next_step, text);
}

class Contest {
 public:
  Contest(Terms terms, const Settings& settings)
      : settings_(settings), terms_(std::move(terms)), first_(terms_), last_(first_.seen()) {
    terms_.announce = nullptr;
    terms_.earlier_call = &last_;
    if (settings_.inspect) settings_.inspect(first_);
  }

  Timed run(int step) {
    const Job& job = first_.job();
    Measurement measurement = job.work;
    measurement.step = step;
    measurement.label = first_.label();
    measurement.parameters = job.parameters;
    const bool repeats = settings_.races && settings_.effort != Effort::once;
    const timing::Timing timing =
        repeats ? race(measurement.baselines) : timing::Timing{first_.seen().seconds};
    (first_.span() == Span::kernel ? measurement.kernel_seconds : measurement.end_to_end_seconds) =
        timing.seconds;
    measurement.spread = timing.spread;
    if (device::is_estimating()) {
      add_estimates(measurement);
    } else if (job.has_round_trip && terms_.wants_baselines) {
      measurement.end_to_end_seconds = measurement.kernel_seconds + trip_seconds();
    }
    terms_.measurement = &measurement;
    const Case last_pass(terms_);
    if (device::is_estimating()) explain_estimate(last_pass);
    return {measurement, first_.seen()};
  }

 private:
  /// A rival that failed says nothing against the step, and must not be a finding.
  template <typename Work>
  void for_baseline(const Work& work) const {
    try {
      work();
    } catch (const device::Unavailable& error) {
      throw BaselineFailed(error.what());
    } catch (const LessonError&) {
      throw;
    } catch (const std::exception&) {
      const Record cause = worker::record_of_exception();
      const auto* finding = std::get_if<Finding>(&cause);
      const std::string message = finding != nullptr ? finding->message : "it is not written";
      throw BaselineFailed(
          fmt::format("A baseline failed at {} ({}): choose a smaller size, or --no-baselines.",
                      first_.label(), message.substr(0, message.find('\n'))));
    }
  }

  /// One timed run on poisoned outputs, whose result is then the one to verify.
  double time_once(const worker::Call& call, const std::string& who, const Observation& earlier) {
    show_progress(who, first_.label());
    first_.prepare_call();
    const Observation run = call.time(first_.span(), earlier);
    if (!run.result.empty()) last_.result = run.result;
    return run.seconds;
  }

  /// The first run is a warm-up anyway, so that is the one whose result is verified.
  timing::Contender contender_for(const Rival& rival) {
    std::shared_ptr<worker::Call> call;
    for_baseline([&] { call = std::make_shared<worker::Call>(rival.function, rival.arguments); });
    return [this, &rival, call, is_first = true]() mutable {
      double seconds = 0;
      for_baseline([&] {
        seconds = time_once(*call, rival.detail, {});
        if (std::exchange(is_first, false) && rival.gives_result) const Case verified(terms_);
      });
      return seconds;
    };
  }

  timing::Timing race(std::vector<Baseline>& baselines) {
    const worker::Call call(terms_.step, first_.job().arguments);
    const auto time_step = [&] { return time_once(call, "the step", first_.seen()); };
    std::vector<timing::Contender> contenders = {[&, is_first = true]() mutable {
      return std::exchange(is_first, false) ? first_.seen().seconds : time_step();
    }};
    const std::vector<Rival> rivals =
        terms_.wants_baselines ? first_.job().rivals : std::vector<Rival>();
    for (const Rival& rival : rivals) contenders.push_back(contender_for(rival));
    const std::vector<timing::Timing> timings = timing::time_in_turns(contenders, settings_.budget);
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      baselines.push_back({rivals[i].name, rivals[i].detail, first_.span(), timings[i + 1].seconds,
                           rivals[i].kind});
    }

    // A step could do its work only in the runs that it expects to be verified. So the run that is
    // verified must be about as quick as the median, in one of a few tries, or it gives the time.
    constexpr int most_tries = 5;
    double verified_seconds = time_step();
    const auto is_typical = [&] { return verified_seconds <= 1.5 * timings[0].seconds + 20e-6; };
    for (int tries = 1; tries < most_tries && !is_typical(); ++tries)
      verified_seconds = time_step();
    return is_typical() ? timings[0] : timing::Timing{verified_seconds};
  }

  /// Of the rivals, the CPU device has only those that call cuBLAS or copy.
  void add_estimates(Measurement& measurement) const {
    const std::string& why_not = first_.seen().estimate.why_not;
    if (!why_not.empty())
      throw NotTaken(fmt::format("has no estimate at {}, because {}", first_.label(), why_not));
    for (const Rival& rival : terms_.wants_baselines ? first_.job().rivals : std::vector<Rival>()) {
      try {
        const double seconds =
            worker::Call(rival.function, rival.arguments).observe({.timed = first_.span()}).seconds;
        measurement.baselines.push_back(
            {rival.name, rival.detail, first_.span(), seconds, rival.kind});
      } catch (const StepNotStarted&) {
        continue;
      }
    }
  }

  double trip_seconds() {
    std::vector<Trip> trips;
    for (const auto& array : first_.job().arrays) {
      if (array->is_scratch()) continue;
      trips.push_back({array->address(), array->bytes(), array->is_input() ? 1 : 0});
    }
    double seconds = 0;
    for_baseline([&] {
      seconds = *first_.keep<double>(worker::pack(std::string("trips"), trips), [&] {
        return std::make_shared<double>(worker::ask(time_trips, trips));
      });
    });
    return seconds;
  }

  const Settings& settings_;
  Terms terms_;
  Case first_;
  Observation last_;
};

}  // namespace

Timed time_case(const Plan& plan, const Sizes& sizes, const Settings& settings, Stock& stock) {
  stock.start_case();
  const Terms terms = {.step = plan.function,
                       .description = plan.description,
                       .usual_description = plan.description,
                       .sizes = sizes,
                       .seed = settings.seed,
                       .announce = settings.announce,
                       .stock = &stock,
                       .wants_baselines = settings.effort == Effort::with_baselines};
  return Contest(terms, settings).run(plan.number);
}

}  // namespace ladder::kit
