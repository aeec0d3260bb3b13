#include "tools/ladder/cluster/errand.hpp"

#include "common/report/json.hpp"
#include "common/report/text.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

constexpr const char* errand_file = "errand.json";
constexpr const char* outcome_file = "outcome.json";
constexpr const char* records_file = "records.jsonl";

Command command_of(const Json& errand) {
  Command command{.arguments = errand["arguments"].texts(),
                  .folder = errand["folder"].text(),
                  .limit_seconds = errand["limit_seconds"].number(),
                  .interactive = errand["interactive"].flag()};
  for (const auto& [name, value] : errand["environment"].members()) {
    command.environment[name] = value.text();
  }
  return command;
}

Limits limits_of(const Json& errand) {
  return {.default_seconds = errand["default_seconds"].number(),
          .time_scale = errand["time_scale"].number(),
          .output_bytes = static_cast<std::size_t>(errand["output_bytes"].integer())};
}

/// All that the records do not say.
Json outcome_of(const Transcript& transcript) {
  const ProcessResult& process = transcript.process;
  return Json::object({{"stalled_seconds", transcript.stalled_seconds},
                       {"flooded", transcript.flooded},
                       {"ending", static_cast<int>(process.ending)},
                       {"code", process.code},
                       {"output", process.output},
                       {"seconds", process.seconds}});
}

}  // namespace

void write_errand(const fs::path& folder, const Command& command, const Limits& limits) {
  Json::Members environment(command.environment.begin(), command.environment.end());
  Json::object({{"arguments", Json::array({command.arguments.begin(), command.arguments.end()})},
                {"environment", Json::object(environment)},
                {"folder", command.folder.string()},
                {"limit_seconds", command.limit_seconds},
                {"interactive", command.interactive},
                {"default_seconds", limits.default_seconds},
                {"time_scale", limits.time_scale},
                {"output_bytes", std::uint64_t{limits.output_bytes}}})
      .save(folder / errand_file);
}

void run_errand(const fs::path& folder) {
  const std::optional<Json> errand = Json::load(folder / errand_file);
  if (!errand) {
    throw toolchain::SetupError("this machine cannot see " + folder.string() +
                                "; set LADDER_CACHE to a folder on a shared drive");
  }
  const auto run_and_keep_records = [&](const Command& command) {
    ProcessResult result = run_process(command);
    fs::copy_file(command.environment.at(records_variable), folder / records_file);
    return result;
  };
  const Transcript transcript =
      run_recorded(command_of(*errand), limits_of(*errand), {}, run_and_keep_records);
  outcome_of(transcript).save(folder / outcome_file);
}

std::optional<Transcript> read_outcome(const fs::path& folder) {
  const std::optional<Json> loaded = Json::load(folder / outcome_file);
  if (!loaded) return std::nullopt;
  const Json& outcome = *loaded;
  Transcript transcript{.stalled_seconds = outcome["stalled_seconds"].number(),
                        .flooded = outcome["flooded"].flag(),
                        .process = {.ending = static_cast<Ending>(outcome["ending"].integer()),
                                    .code = outcome["code"].small_integer(),
                                    .output = outcome["output"].text(),
                                    .seconds = outcome["seconds"].number()}};
  for (const std::string& line : split_lines(read_file(folder / records_file))) {
    if (const std::optional<Record> record = parse_record(line)) transcript.add(*record);
  }
  return transcript;
}

}  // namespace ladder
