#include "common/worker/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <utility>

#include "common/device/errors.hpp"
#include "common/report/endings.hpp"
#include "common/timing/clock.hpp"
#include "common/worker/channel.hpp"
#include "common/worker/wire.hpp"

namespace ladder::worker {
namespace {

constexpr int pipe_bytes = 1 << 20;
constexpr int look_milliseconds = 5;

[[noreturn]] void refuse_folder() {
  throw device::Unavailable("The grader needs a temporary folder: set TMPDIR to one of yours.");
}

/// A worker may be another user, so anyone may use the folder who has been told its name.
std::string make_folder() {
  std::string folder = std::filesystem::temp_directory_path() / "worker-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) refuse_folder();
  struct stat parent = {};
  stat((folder + "/..").c_str(), &parent);
  if (geteuid() == 0 && lchown(folder.c_str(), parent.st_uid, parent.st_gid) != 0) refuse_folder();
  return folder;
}

}  // namespace

Process::Process(Recipe recipe)
    : recipe_(std::move(recipe)),
      folder_(make_folder()),
      requests_(open_pipe(requests_pipe)),
      replies_(open_pipe(replies_pipe)),
      records_(open_pipe(records_pipe)),
      tray_(open_tray()) {
  start();
}

Process::~Process() {
  limit_to(recipe_.seconds_to_leave);
  recipe_.listener = nullptr;
  try {
    exchange("");
  } catch (const std::exception&) {
    stop();  // The answer to a dismissal is an exit.
  }
  stop();
  for (const int file : {requests_, replies_, records_, tray_}) close(file);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

/// Holding both ends, the judge never blocks in `open` and never gets SIGPIPE.
int Process::open_pipe(const char* name) const {
  const std::string path = folder_ + name;
  if (mkfifo(path.c_str(), 0600) != 0) refuse_folder();
  const int pipe = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOFOLLOW);
  struct stat status = {};
  if (fstat(pipe, &status) != 0 || !S_ISFIFO(status.st_mode)) refuse_folder();
  fchmod(pipe, 0666);  // The folder keeps strangers out.
  fcntl(pipe, F_SETPIPE_SZ, pipe_bytes);
  return pipe;
}

int Process::open_tray() const {
  const int tray = open((folder_ + tray_file).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0);
  if (fchmod(tray, 0666) != 0 || posix_fallocate(tray, 0, tray_bytes) != 0) refuse_folder();
  return tray;
}

void Process::take_from_tray(std::span<char> to) const {
  if (pread(tray_, to.data(), to.size(), 0) != std::ssize(to)) throw Garbled();
}

void Process::put_on_tray(std::string_view bytes) const {
  if (pwrite(tray_, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) throw Garbled();
}

void Process::start() {
  std::vector<std::string> words = recipe_.walls;
  words.insert(words.end(), {"env", folder_variable + ('=' + folder_),
                             records_variable + ('=' + folder_ + records_pipe)});
  words.insert(words.end(), recipe_.command.begin(), recipe_.command.end());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  id_ = vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork): the judge may be huge.
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(arguments.front(), arguments.data());
    _exit(127);
  }
  if (id_ < 0) throw device::Unavailable("No more processes can be started. Close some programs.");
}

std::string Process::exchange(const std::string& request) {
  if (id_ == 0) report_end();
  const Wait wait = [this](int pipe, short events) { wait_for(pipe, events); };
  send_message(requests_, request, wait);
  std::string reply = receive_message(replies_, wait);
  has_answered_ = true;
  hear_records();
  return reply;
}

void Process::limit_to(double seconds) { deadline_seconds_ = timing::now_seconds() + seconds; }

void Process::wait_for(int pipe, short events) {
  std::array<pollfd, 2> pipes = {{{pipe, events, 0}, {records_, POLLIN, 0}}};
  poll(pipes.data(), pipes.size(), look_milliseconds);
  if (pipes[0].revents != 0) return;
  if (deadline_seconds_ > 0 && timing::now_seconds() > deadline_seconds_) stop();
  const bool is_over = has_ended();
  hear_records();
  if (is_over) report_end();
}

void Process::hear_records() {
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(records_, buffer.data(), buffer.size())) > 0;) {
    for (const char byte : std::string_view(buffer.data(), count)) {
      if (byte != '\n') {
        if (unfinished_record_.size() < pipe_bytes) unfinished_record_ += byte;
        continue;
      }
      const std::optional<Record> record = parse_record(std::exchange(unfinished_record_, ""));
      if (!record || !recipe_.listener) continue;
      if (const auto* refused = std::get_if<Refused>(&*record)) refusal_ = refused->message;
      if (std::holds_alternative<Finding>(*record) || std::holds_alternative<Progress>(*record) ||
          std::holds_alternative<Unsupported>(*record)) {
        recipe_.listener(*record);
      }
    }
  }
}

bool Process::has_ended() {
  if (id_ != 0 && waitpid(id_, &wait_status_, WNOHANG) == id_) id_ = 0;
  return id_ == 0;
}

void Process::stop() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(std::exchange(id_, 0), &wait_status_, 0));
}

void Process::report_end() const {
  if (!refusal_.empty()) throw device::Unavailable(refusal_);
  // A sandbox or a launcher passes on a signal as a shell would.
  constexpr int first_signal_status = 128;
  const int status = WIFEXITED(wait_status_) ? WEXITSTATUS(wait_status_)
                                             : first_signal_status + WTERMSIG(wait_status_);
  const int signal = status - first_signal_status;
  const bool was_signalled = signal > 0 && signal < NSIG;
  throw Ended(was_signalled ? death_by_signal(signal) : early_exit(status),
              !has_answered_ || signal == SIGKILL);
}

}  // namespace ladder::worker
