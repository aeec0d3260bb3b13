#include <doctest/doctest.h>

#include "common/report/records.hpp"
#include "common/report/serialize.hpp"
#include "tools/toolchain/build_json.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {

TEST_CASE("a member that is missing or of another type is an error that names it and the file") {
  const ScratchFolder scratch;
  const std::string file = scratch.path() / "a.json";
  write_file(file, R"({"steps": [{"score": "7", "cases": 1.5, "seed": 4294967296}]})");
  const Json step = Json::load(file).value_or(Json())["steps"].items().at(0);
  CHECK_THROWS_WITH(step["scroe"], (file + ": `steps[0].scroe` is missing").c_str());
  CHECK_THROWS_WITH(step["score"].number(),
                    (file + R"(: `steps[0].score` must be a number, not "7")").c_str());
  CHECK_THROWS_AS(step["cases"].integer(), JsonError);
  CHECK_THROWS_AS(step["seed"].small_integer(), JsonError);
  CHECK_THROWS_AS(step["score"].flag(), JsonError);
  CHECK_THROWS_AS(step["cases"].text(), JsonError);
  CHECK_THROWS_AS(step["score"].one_of({"8", "9"}), JsonError);
  CHECK_THROWS_AS(step.items(), JsonError);
  CHECK_THROWS_AS(Json().members(), JsonError);
}

TEST_CASE("a member that may be missing is still held to its type") {
  const Json step = Json::object({{"optional", "yes"}});
  CHECK(step.member_or("cases", 3).integer() == 3);
  CHECK_THROWS_AS(step.member_or("optional", false).flag(), JsonError);
  CHECK_THROWS_AS(Json().member_or("cases", 3), JsonError);
}

TEST_CASE("a record with a mistyped key is a damaged line, and not one with a 0") {
  CHECK(parse_record(R"({"record":"finished","cases":3})").has_value());
  CHECK_FALSE(parse_record(R"({"record":"finished","case":3})").has_value());
  CHECK_FALSE(parse_record(R"({"record":"finished","cases":"3"})").has_value());
}

TEST_CASE("a measurement keeps its parameters, and the kinds of its baselines") {
  Measurement measurement;
  measurement.baselines = {{"tile", "a tile", Span::kernel, 1, BaselineKind::textbook}};
  measurement.parameters = {{"memory", 1, "pageable", true}};
  const Measurement read_back = measurement_from(to_json(measurement));
  CHECK(read_back.baselines.at(0).kind == BaselineKind::textbook);
  CHECK(to_json(read_back)["parameters"].line() ==
        R"([{"name":"memory","value":1.0,"text":"pageable","choice":true}])");
}

TEST_CASE("optional functions reach a sandboxed build, and omitted ones come back") {
  using namespace toolchain;
  const BuildRequest request{.functions = {"a", "b"}, .optional_functions = {"b"}};
  CHECK(request_from(request_json(request)).optional_functions == request.optional_functions);
  Build built;
  built.omitted_functions = {"b"};
  CHECK(build_from(build_json(built)).omitted_functions == built.omitted_functions);
}

}  // namespace ladder
