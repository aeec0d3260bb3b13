// A harness's command line:
//
//   HARNESS [--step N] [--seed S] [--scope full|small|sanitized|speed] [doctest's flags]
//
// With `--worker WORD` for each word of a command, it is a judge that runs the step in that worker.
// It then also takes `--wall WORD` for each word of a sandbox, and `--hidden 3,5` for each hidden
// case. It exits with 0 if the steps passed, 1 if not, 2 for wrong usage and 77 without a device.

#include "common/kit/harness.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/prctl.h>

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>

#include "common/device/errors.hpp"
#include "common/report/text.hpp"
#include "common/worker/channel.hpp"

namespace ladder::kit {
namespace {

constexpr int wrong_usage = 2;
constexpr int no_device = 77;  // What test runners take for "skipped".

int (*lesson_frame)(const char* const*, const std::function<int()>&) = nullptr;

struct Run {
  int step = 0;  ///< 0 for every step.
  Orders orders{};
  std::vector<Plan>* gathered = nullptr;
  int steps_graded = 0;
};

Run run;

template <typename Number>
Number parse_number(std::string_view flag, std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) {
    throw std::invalid_argument(fmt::format("{} takes a whole number, not '{}'.", flag, text));
  }
  return number;
}

Scope parse_scope(std::string_view text) {
  if (text == "full") return Scope::full;
  if (text == "small") return Scope::small;
  if (text == "sanitized") return Scope::sanitized;
  if (text == "speed") return Scope::speed;
  throw std::invalid_argument(
      fmt::format("--scope takes full, small, sanitized or speed, not '{}'.", text));
}

/// Other flags are left to doctest.
void parse(int argc, char** argv) {
  Orders& orders = run.orders;
  worker::Recipe recipe;
  std::string scope = "full";
  for (int i = 1; i < argc; ++i) {
    const std::string_view flag = argv[i];
    const auto value = [&] { return std::string(++i < argc ? argv[i] : ""); };
    if (flag == "--step") run.step = parse_number<int>(flag, value());
    if (flag == "--seed") orders.seed = parse_number<std::uint64_t>(flag, value());
    if (flag == "--scope") scope = value();
    if (flag == "--worker") recipe.command.push_back(value());
    if (flag == "--wall") recipe.walls.push_back(value());
    if (flag != "--hidden") continue;
    Sizes& sizes = orders.hidden_cases.emplace_back();
    for (const std::string& size : split(value(), ','))
      sizes.push_back(parse_number<int64_t>(flag, size));
  }
  orders.scope = parse_scope(scope);
  if (recipe.command.empty()) return;

  // compute-sanitizer sums up when its process ends.
  if (orders.scope == Scope::sanitized) recipe.seconds_to_leave = 30;
  recipe.command.insert(recipe.command.end(), {"--scope", scope});
  orders.worker = recipe;
  recipe.command = {std::filesystem::read_symlink("/proc/self/exe"), "--scope", scope};
  orders.blank_worker = recipe;
}

/// Without a sandbox, a worker could otherwise read the judge's arguments, or even its memory.
void hide_from_worker(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) std::memset(argv[i], 0, std::strlen(argv[i]));
  prctl(PR_SET_DUMPABLE, 0);
}

int run_test_cases(doctest::Context& context) {
  // When a parent reads the records, all that this process prints is the checked code's own.
  if (std::getenv(records_variable) != nullptr) {
    context.setOption("quiet", true);
  } else {
    fmt::print("{}, seed {}\n", run.orders.worker ? "The judge" : gpu().name, run.orders.seed);
  }
  const int status = context.run();
  if (run.steps_graded == 0 && errors_emitted() == 0 && !context.shouldExit()) {
    throw std::invalid_argument(fmt::format(
        "The lesson's check has no step {}. Does a TEST_CASE reach `grade` with it?", run.step));
  }
  return status;
}

int run_harness(int argc, char** argv) {
  parse(argc, argv);
  if (run.orders.worker) {
    hide_from_worker(argc, argv);
    doctest::Context context;
    return run_test_cases(context);
  }
  const auto work = [&] {
    if (std::getenv(worker::folder_variable) != nullptr) return worker::serve_judge();
    doctest::Context context(argc, argv);
    return run_test_cases(context);
  };
  return lesson_frame == nullptr ? work() : lesson_frame(argv, work);
}

}  // namespace

Scope scope() { return run.orders.scope; }

Frame::Frame(int (*surround)(const char* const*, const std::function<int()>&)) {
  lesson_frame = surround;
}

void grade(const Step& step) {
  const Plan& plan = step.plan();
  if (run.gathered != nullptr) return run.gathered->push_back(plan);
  if (run.step != 0 && run.step != plan.number) return;
  ++run.steps_graded;
  try {
    const std::string why_not = judge(plan, run.orders);
    CHECK_MESSAGE(why_not.empty(), why_not);
  } catch (const LessonError& error) {
    emit(Refused{fmt::format("The lesson's {} is at fault, in step {}: {}.", error.file,
                             plan.number, error.what())});
    FAIL("the check is at fault");
  }
}

std::vector<Plan> gather_plans() {
  std::vector<Plan> plans;
  run.gathered = &plans;
  doctest::Context context;
  context.setOption("quiet", true);
  context.run();
  run.gathered = nullptr;
  return plans;
}

extern "C" int ladder_harness_main(int argc, char** argv) {
  try {
    return run_harness(argc, argv);
  } catch (const device::Unavailable& error) {
    emit(Refused{error.what()});
    return no_device;
  } catch (const std::exception& error) {
    emit(Refused{error.what()});
    return wrong_usage;
  }
}

}  // namespace ladder::kit
