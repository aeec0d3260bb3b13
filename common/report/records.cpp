#include "common/report/records.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "common/report/next_steps.hpp"
#include "common/report/serialize.hpp"
#include "common/report/text.hpp"

namespace ladder {
namespace {

std::atomic<int> error_count = 0;

Json tagged(const char* type, Json::Members members) {
  members.insert(members.begin(), {"record", type});
  return Json::object(members);
}

Json encode(const CaseStarted& it) {
  return tagged("case", {{"label", it.label}, {"limit_seconds", it.limit_seconds}});
}
Json encode(const Progress& it) { return tagged("progress", {{"text", it.text}}); }
Json encode(const Note& it) { return tagged("note", {{"text", it.text}}); }
Json encode(const Finding& it) { return tagged("finding", to_json(it).members()); }
Json encode(const Technique& it) {
  return tagged("technique", {{"name", it.name}, {"met", it.met}});
}
Json encode(const Measurement& it) { return tagged("measurement", to_json(it).members()); }
Json encode(const Skipped& it) { return tagged("skipped", {{"what", it.what}, {"why", it.why}}); }
Json encode(const NotStarted& /*it*/) { return tagged("not-started", {}); }
Json encode(const Refused& it) { return tagged("refused", {{"message", it.message}}); }
Json encode(const Unsupported& it) { return tagged("unsupported", {{"feature", it.feature}}); }
Json encode(const Credit& it) {
  return tagged("credit", {{"passed_groups", to_json(it.passed_groups)},
                           {"failed_groups", to_json(it.failed_groups)}});
}
Json encode(const Finished& it) { return tagged("finished", {{"cases", it.cases}}); }

std::optional<Record> decode(const Json& json) {
  const std::string type = json["record"].text();
  if (type == "case") return CaseStarted{json["label"].text(), json["limit_seconds"].number()};
  if (type == "progress") return Progress{json["text"].text()};
  if (type == "note") return Note{json["text"].text()};
  if (type == "finding") return finding_from(json);
  if (type == "technique") return Technique{json["name"].text(), json["met"].flag()};
  if (type == "measurement") return measurement_from(json);
  if (type == "skipped") return Skipped{json["what"].text(), json["why"].text()};
  if (type == "not-started") return NotStarted{};
  if (type == "refused") return Refused{json["message"].text()};
  if (type == "unsupported") return Unsupported{json["feature"].text()};
  if (type == "credit") return Credit{json["passed_groups"].texts(), json["failed_groups"].texts()};
  if (type == "finished") return Finished{json["cases"].small_integer()};
  return std::nullopt;
}

/// What a person who ran the program by hand should see of `record`.
std::string for_people(const Record& record) {
  if (const auto* finding = std::get_if<Finding>(&record)) return describe(*finding);
  if (const auto* refused = std::get_if<Refused>(&record))
    return printable(refused->message) + '\n';
  if (const auto* unsupported = std::get_if<Unsupported>(&record)) {
    return fmt::format("The CPU device does not support {}.\n", printable(unsupported->feature));
  }
  const auto* progress = std::get_if<Progress>(&record);
  const bool is_watched = isatty(STDERR_FILENO) == 1;
  return progress != nullptr && is_watched ? printable(progress->text) + '\n' : "";
}

/// Unbuffered, so that a crash loses nothing. Appends from different threads do not interleave.
void write_all(int descriptor, const std::string& text) {
  for (size_t done = 0; done < text.size();) {
    const ssize_t written = write(descriptor, &text[done], text.size() - done);
    if (written < 0 && errno != EINTR) return;
    if (written > 0) done += written;
  }
}

void deliver(const Record& record) {
  const char* path = std::getenv(records_variable);
  const int file =
      path == nullptr ? -1 : open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) {
    write_all(STDERR_FILENO, for_people(record));
    return;
  }
  write_all(file, line_of(record) + '\n');
  close(file);
}

}  // namespace

std::string line_of(const Record& record) {
  return std::visit([](const auto& it) { return encode(it); }, record).line();
}

std::optional<Record> parse_record(const std::string& line) {
  const std::optional<Json> json = Json::parse(line);
  try {
    return json ? decode(*json) : std::nullopt;
  } catch (const JsonError&) {
    return std::nullopt;  // Checked code can write anything on a line.
  }
}

void emit(const Record& record) {
  const auto* finding = std::get_if<Finding>(&record);
  if (finding == nullptr) return deliver(record);
  if (finding->severity == Severity::error) ++error_count;
  deliver(with_next_step(*finding));
}

int errors_emitted() { return error_count; }

}  // namespace ladder
