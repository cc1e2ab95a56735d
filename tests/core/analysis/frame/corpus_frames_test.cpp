// Passes, targets and barriers of real frames, against what another decoder found in them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/table_rows.h"

namespace rollscope::test {
namespace {

using Json = nlohmann::json;

std::string spaced(const Json& words) {
  return fmt::format("{}", fmt::join(words.get<std::vector<std::string>>(), " "));
}

void expectTarget(const Json& row, const Json& target) {
  for (const char* key : {"width", "height", "samples", "mip", "layer"}) {
    EXPECT_EQ(row[key], target[key]) << key;
  }
  const bool is_depth = target["slot"] == "depth";
  EXPECT_EQ(row["slot"], is_depth ? "depth" : target["slot"].dump());
  EXPECT_EQ(row["address"], target["address"]);
  EXPECT_EQ(row["linear"], target.value("linear", false));
  EXPECT_EQ(row["format"], target["format"].get<std::string>() + (is_depth ? (target["stencil"] == true ? " S8" : "")
                                                                           : " " + target["number"].get<std::string>() +
                                                                                 (target["swap"] == 1 ? " BGRA" : "")));
  const Json& compression = target["compression"];
  EXPECT_EQ(row["compression"],
            compression.is_null() ? Json() : Json(compression.empty() ? "none" : spaced(compression)));
}

Json kindsIn(const Capture& capture, std::uint32_t number) {
  Json kinds = Json::object();
  for (const auto& block : capture.blocks) {
    for (std::size_t row = 0; row < block->size(); ++row) {
      if (block->isDraw(row) && block->passOf(row)->number == number) {
        const std::string name(drawKindName(block->parts->draw_kind[row]));
        kinds[name] = kinds.value(name, 0) + 1;
      }
    }
  }
  return kinds;
}

TEST(CorpusFrames, PassesTargetsAndBarriersAreThoseExpected) {
  REQUIRE_CORPUS();
  const Json all = Json::parse(readFile(corpusPath("pm4/passes-and-barriers.json")));
  std::size_t pass_count = 0;
  std::size_t barrier_count = 0;
  for (const auto& [file, expected] : all["frames"].items()) {
    SCOPED_TRACE(file);
    const Capture capture = loadCapture(corpusPath("pm4") / file).value();
    EXPECT_EQ(analyze(capture).counts.barriers, expected["idle_waits"].get<std::uint64_t>());

    const Json passes = rowsOf("passes", sourceOf(capture));
    const Json targets = rowsOf("targets", sourceOf(capture));
    ASSERT_EQ(passes.size(), expected["passes"].size());
    std::size_t next_target = 0;
    for (std::uint32_t number = 0; number < passes.size(); ++number, ++pass_count) {
      SCOPED_TRACE(number);
      const Json& pass = expected["passes"][number];
      int driver_draws = 0;
      for (const Json& count : pass["driver_draws"]) {
        driver_draws += count.get<int>();
      }
      EXPECT_EQ(passes[number]["draws"], pass["draws"]);
      EXPECT_EQ(passes[number]["driver_draws"], driver_draws);
      Json kinds = pass["driver_draws"];
      kinds.update(pass["z_modes"]);
      EXPECT_EQ(kindsIn(capture, number), kinds);
      for (const Json& target : pass["targets"]) {
        EXPECT_EQ(targets.at(next_target)["pass"], number);
        expectTarget(targets.at(next_target++), target);
      }
    }
    EXPECT_EQ(next_target, targets.size());

    const Json barriers = rowsOf("barriers", sourceOf(capture));
    ASSERT_EQ(barriers.size(), expected["barriers"].size());
    for (std::size_t index = 0; index < barriers.size(); ++index, ++barrier_count) {
      const Json& barrier = expected["barriers"][index];
      EXPECT_EQ(barriers[index]["after_draws"], barrier["after_draws"]);
      EXPECT_EQ(barriers[index]["after_dispatches"], barrier["after_dispatches"]);
      EXPECT_EQ(barriers[index]["actions"], spaced(barrier["actions"])) << index;
    }
  }
  EXPECT_GE(pass_count, 78U);
  EXPECT_GE(barrier_count, 136U);
}

}  // namespace
}  // namespace rollscope::test
