#include "common/worker/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "common/worker/requests.hpp"

namespace ladder::worker {
namespace {

constexpr std::size_t most_message_bytes = std::size_t{1} << 28;

void write_all(int pipe, const std::string& bytes, const Wait& wait) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = write(pipe, &bytes[done], bytes.size() - done);
    if (count > 0) done += count;
    if (count <= 0) wait(pipe, POLLOUT);
  }
}

std::string read_exactly(int pipe, std::size_t size, const Wait& wait) {
  std::string bytes(size, '\0');
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = read(pipe, &bytes[done], size - done);
    if (count > 0) done += count;
    if (count <= 0) wait(pipe, POLLIN);
  }
  return bytes;
}

}  // namespace

void send_message(int pipe, const std::string& message, const Wait& wait) {
  write_all(pipe, pack(message.size()), wait);
  write_all(pipe, message, wait);
}

std::string receive_message(int pipe, const Wait& wait) {
  const auto size = unpack<std::size_t>(read_exactly(pipe, sizeof(std::size_t), wait));
  if (size > most_message_bytes) throw Garbled();
  return read_exactly(pipe, size, wait);
}

char* tray() {
  static void* const memory =
      mmap(nullptr, tray_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
           open((std::string(std::getenv(folder_variable)) + tray_file).c_str(), O_RDWR), 0);
  return static_cast<char*>(memory);
}

int serve_judge() {
  const std::string folder = std::getenv(folder_variable);
  const int requests = open((folder + requests_pipe).c_str(), O_RDONLY | O_CLOEXEC);
  const int replies = open((folder + replies_pipe).c_str(), O_WRONLY | O_CLOEXEC);
  // These pipes block, so they move nothing only after a signal, or once the judge has gone.
  const Wait wait = [](int /*pipe*/, short /*events*/) {
    if (errno != EINTR) _exit(1);
    errno = 0;
  };
  while (true) {
    const std::string request = receive_message(requests, wait);
    if (request.empty()) return 0;
    const std::string reply = reply_to(request);
    std::fflush(stdout);  // What the step printed must outlive a later crash.
    send_message(replies, reply, wait);
  }
}

}  // namespace ladder::worker
