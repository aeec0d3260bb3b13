#include "tools/toolchain/job.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <thread>

#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::toolchain {
namespace {

/// An empty cache, and jobs that count how often they really run.
class CountedJobs {
 public:
  CountedJobs() { setenv("LADDER_CACHE", (folder_.path() / "the cache").c_str(), 1); }

  std::filesystem::path file(const std::string& name) const { return folder_.path() / name; }

  Job job(const std::string& script) const {
    const std::string counted =
        "cd=" + folder_.path().string() + "; printf x >> \"$cd/runs\"; " + script;
    return {.product = "result", .commands = {{"sh", "-c", counted}}};
  }

  std::size_t runs() const { return read_file(file("runs")).size(); }

 private:
  ScratchFolder folder_;
};

TEST_CASE_FIXTURE(CountedJobs, "a job runs once, and its log is kept with its product") {
  const Job greeting = job("echo hello > result; echo careful");
  const JobResult first = run_job(greeting);
  const JobResult second = run_job(greeting);
  CHECK(runs() == 1);
  CHECK(second.product == first.product);
  CHECK(read_file(second.product) == "hello\n");
  CHECK(second.log == "careful\n");
}

TEST_CASE_FIXTURE(CountedJobs, "a damaged entry is made again, once") {
  const Job greeting = job("echo hello > result; chmod +x result; echo careful");
  for (const char* damage :
       {": > result", "truncate -s 2 result", "echo jello > result", "rm result", "chmod -x result",
        "rm log", ": > log", ": > seal", "rm ./*"}) {
    const std::string entry = run_job(greeting).product.parent_path();
    const std::size_t runs_before = runs();
    output_of({"sh", "-c", std::string("cd \"$0\" && ") + damage, entry});
    CHECK_MESSAGE(read_file(run_job(greeting).product) == "hello\n", damage);
    CHECK_MESSAGE(run_job(greeting).log == "careful\n", damage);
    CHECK_MESSAGE(runs() == runs_before + 1, damage);
  }
}

TEST_CASE_FIXTURE(CountedJobs, "a changed byte shows in a file that is too large to read") {
  const Job large = job("truncate -s 5M result");
  const std::string product = run_job(large).product;
  run_job(large);
  CHECK(runs() == 1);
  output_of({"sh", "-c", "sleep 0.02; printf x 1<> \"$0\"", product});
  run_job(large);
  CHECK(runs() == 2);
}

TEST_CASE_FIXTURE(CountedJobs, "a failure is not kept") {
  CHECK(run_job(job("false")).product.empty());
  CHECK(run_job(job("false")).product.empty());
  CHECK(runs() == 2);
}

TEST_CASE_FIXTURE(CountedJobs, "another text is another job") {
  Job copy = job("cp input result");
  for (const char* text : {"one", "two", "one"}) {
    copy.texts["input"] = text;
    CHECK(read_file(run_job(copy).product) == text);
  }
  CHECK(runs() == 2);
}

TEST_CASE_FIXTURE(CountedJobs, "a file that a command names is watched") {
  const Job copy = {.product = "result", .commands = {{"cp", file("library"), "result"}}};
  for (const char* text : {"old", "newer"}) {
    write_file(file("library"), text);
    CHECK(read_file(run_job(copy).product) == text);
  }
}

TEST_CASE_FIXTURE(CountedJobs, "a file that a compiler says it read is watched") {
  const Job copy =
      job(R"(cp "$cd/a #1.h" result; printf 'r: \\\n %s\n' "$cd/a\ \#1.h" > inputs.d)");
  for (const char* text : {"old", "newer"}) {
    write_file(file("a #1.h"), text);
    CHECK(read_file(run_job(copy).product) == text);
  }
}

TEST_CASE_FIXTURE(CountedJobs, "a result is not reused if its input changed while it was made") {
  write_file(file("a.h"), "old\n");
  const Job copy =
      job(R"(cp "$cd/a.h" result; sleep 0.05; echo new > "$cd/a.h"; echo "r: $cd/a.h" > inputs.d)");
  CHECK(read_file(run_job(copy).product) == "old\n");
  CHECK(read_file(run_job(copy).product) == "new\n");
}

TEST_CASE_FIXTURE(CountedJobs, "threads that want the same product share one run") {
  const Job slow = job("sleep 0.1; echo done > result");
  std::vector<std::string> products(8);
  std::vector<std::thread> threads;
  threads.reserve(products.size());
  for (std::string& product : products) {
    threads.emplace_back([&] { product = read_file(run_job(slow).product); });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(products == std::vector<std::string>(8, "done\n"));
  CHECK(runs() == 1);
}

TEST_CASE_FIXTURE(CountedJobs, "a missing tool is the machine's fault") {
  CHECK_THROWS_AS(run_job({.product = "result", .commands = {{"no-such-compiler"}}}), SetupError);
}

}  // namespace
}  // namespace ladder::toolchain
