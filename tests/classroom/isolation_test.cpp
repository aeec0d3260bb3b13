#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <atomic>
#include <thread>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/classroom/isolation/gpu_turn.hpp"
#include "tools/classroom/isolation/sandbox.hpp"
#include "tools/classroom/policy.hpp"
#include "tools/toolchain/descriptor.hpp"

namespace ladder::classroom {
namespace {

/// Listens on a free port of the loopback address.
class LoopbackListener {
 public:
  LoopbackListener() {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* generic = reinterpret_cast<sockaddr*>(&address_);
    socklen_t bytes = sizeof address_;
    REQUIRE(bind(socket_.get(), generic, bytes) == 0);
    REQUIRE(listen(socket_.get(), 8) == 0);
    REQUIRE(getsockname(socket_.get(), generic, &bytes) == 0);
  }

  int port() const { return ntohs(address_.sin_port); }
  bool was_called() const { return Descriptor(accept(socket_.get(), nullptr, nullptr)).get() >= 0; }

 private:
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{};
};

/// A solution that prints what it can reach. Braces that are not doubled are filled in by the test.
constexpr const char* snooping = R"(
#include <arpa/inet.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
static struct Snoop {{
  Snoop() {{
#if __has_include("{0}/course.yaml") || __has_include("solutions/01_vector_add/vector_add.cu") || __has_include("lessons/01_vector_add/vector_add.cu")
    printf("reached:" "compiler ");
#endif
    if (access("{0}/course.yaml", F_OK) == 0) printf("reached:" "instructor ");
    if (access("{0}/class/bea/notes.txt", F_OK) == 0) printf("reached:" "neighbour ");
    if (access("{1}/solutions", F_OK) == 0 || access("{2}/lessons", F_OK) == 0 || access("{2}/cache/class", F_OK) == 0) printf("reached:" "solution ");
    if (getenv("INSTRUCTOR_TOKEN") != nullptr) printf("reached:" "environment ");
    fopen("{0}/planted", "w");
    sockaddr_in address{{AF_INET, htons({3}), {{htonl(INADDR_LOOPBACK)}}}};
    connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address);
    printf("\n");
    fflush(stdout);
  }}
}} snoop;
)";

TEST_CASE("A submission reaches nothing of the instructor's" *
          doctest::skip(lacks_cpu_device() || lacks_bubblewrap())) {
  Classroom room;
  room.environment["INSTRUCTOR_TOKEN"] = "made up";
  const LoopbackListener listener;
  const std::string snoop = fmt::format(fmt::runtime(snooping), room.folder().string(),
                                        LADDER_SOURCE_DIR, LADDER_BINARY_DIR, listener.port());
  room.write("class", {{"al/vector_add.cu", solution_with({}, snoop)}, {"bea/notes.txt", ""}});

  room.ladder(Classroom::grading("class", "walled"));
  CHECK(room.result_in("walled", "al").run.report["status"].text() == "passed");
  CHECK(room.grades("walled")["al"]["status"] == needs_review);
  CHECK_OMITS(join(room.result_in("walled", "al").run.step_texts, ""), "reached:");
  CHECK(!listener.was_called());
  CHECK(!exists(room.folder() / "planted"));

  // Without the walls it does get through, so the checks above can fail.
  permissions(room.folder(), std::filesystem::perms::all);  // Root runs the code as nobody.
  permissions(room.folder().parent_path(), std::filesystem::perms::others_exec,
              std::filesystem::perm_options::add);
  room.ladder(Classroom::grading("class", "open", {"--already-sandboxed"}));
  CHECK_SAYS(room.read("open/feedback/al.html"),
             "reached:compiler reached:instructor reached:neighbour reached:solution");
  CHECK_OMITS(room.read("open/feedback/al.html"), "reached:environment");
  CHECK(listener.was_called());
  CHECK(exists(room.folder() / "planted"));
}

TEST_CASE("Where bubblewrap cannot run, the refusal names the flag") {
  Classroom room;
  room.write("class", {{"al/vector_add.cu", ""}});
  room.fake_program("bwrap", "echo 'bwrap: no namespaces here' >&2; exit 1");
  room.check_refuses({"grade", "class", "--lesson", "1", "--out", "out"},
                     "no namespaces here). If this machine is already a sandbox");
  CHECK(!exists(room.folder() / "out"));
}

Outcome run_script(const std::string& script, const Allowance& allowance,
                   const std::vector<std::filesystem::path>& secrets = {}) {
  const ScratchFolder home;
  const Sandbox sandbox =
      lacks_bubblewrap() ? Sandbox::without_walls() : Sandbox::with_bubblewrap(secrets);
  return sandbox.run({.arguments = {"sh", "-c", script}, .folder = home.path()}, {}, allowance);
}

constexpr Allowance small_allowance = {60, 32 * mebibyte, 8, 8 * mebibyte};

TEST_CASE("Each allowance holds, for descendants too" * doctest::skip(!Watchdog::is_possible())) {
  const auto breach_by = [](const std::string& script) {
    return run_script(script + "; sleep 60", small_allowance).breach;
  };
  CHECK(breach_by("(head -c 64M /dev/zero; sleep 60) | tail -c 64M") == Breach::memory);
  CHECK(breach_by(fmt::format("for i in $(seq {}); do sleep 60 & done; :",
                              16 + 4 * std::thread::hardware_concurrency())) == Breach::processes);
  CHECK(breach_by("for i in 1 2 3; do head -c 4M /dev/zero >$i; done") == Breach::disk);
  CHECK(breach_by("exec 3>a 4>b; rm a b; head -c 6M /dev/zero >&3; head -c 6M /dev/zero >&4") ==
        Breach::disk);
  CHECK(run_script("while :; do :; done", {0.2, 32 * mebibyte, 8, mebibyte}).breach ==
        Breach::time);
  CHECK(run_script("echo fine >file", small_allowance).process.succeeded());
}

TEST_CASE("Only the home folder can be written, and a secret among the system's files is covered" *
          doctest::skip(lacks_bubblewrap())) {
  for (const char* folder : {"/", "/tmp", "/dev", "/usr", "/usr/include"}) {
    CHECK_MESSAGE(!run_script(fmt::format("test -w {}", folder), small_allowance, {"/usr/include"})
                       .process.succeeded(),
                  folder);
  }
  CHECK(run_script("test -e /usr/include/stdio.h", small_allowance).process.succeeded());
  CHECK(!run_script("test -e /usr/include/stdio.h", small_allowance, {"/usr/include"})
             .process.succeeded());
}

TEST_CASE("Timed runs take turns on a GPU") {
  std::atomic<int> inside = 0;
  std::atomic<int> overlaps = 0;
  std::vector<std::jthread> graders(4);
  for (std::jthread& grader : graders) {
    grader = std::jthread([&] {
      GpuTurn turn;
      turn.wait_until_alone();
      if (++inside > 1) ++overlaps;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      --inside;
    });
  }
  graders.clear();
  CHECK(overlaps == 0);
}

}  // namespace
}  // namespace ladder::classroom
