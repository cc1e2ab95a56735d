#include <gmock/gmock.h>

#include "capture_format/rscap/table_builder.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/read_back.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

// Three frames of 60 rolling draws: 20 under Scene / Opaque, 20 under Scene / Sky and 20 under UI / Sky.
Capture labelledFrames() {
  return loadContents(nativeFile([](rscap::RecordSink& sink) {
    rscap::TableBuilder tables;
    const auto label = [&](const char* outer, const char* inner) {
      return tables.label(tables.label(0, tables.string(outer)), tables.string(inner));
    };
    const std::array labels{label("Scene", "Opaque"), label("Scene", "Sky"), label("UI", "Sky")};
    const std::array pipelines{tables.pipeline({.name = tables.string("even")}), tables.pipeline({.hash = 0xAB})};
    const std::string pair =
        "SET_CONTEXT_REG DB_EQAA=1; DRAW_INDEX_AUTO vertices=3; SET_CONTEXT_REG DB_EQAA=2; DRAW_INDEX_AUTO "
        "vertices=3\n";
    const auto words = static_cast<std::uint32_t>(packetsOf(pair).size() / 2);
    rscap::Batch batch{.packets = packetsOf(repeated(pair, 30))};
    for (std::uint32_t draw = 0; draw < 60; ++draw) {
      batch.commands.kind.push_back(EventKind::kDraw);
      batch.commands.label.push_back(labels[draw / 20]);
      batch.commands.pipeline.push_back(pipelines[draw % 2]);
      batch.commands.first_word.push_back(draw * words);
      batch.commands.end_word.push_back((draw + 1) * words);
    }
    sink.add(rscap::Info{.gpu = "vega10"});
    sink.add(tables.takeNew());
    for (; batch.frame < 3; ++batch.frame) {
      sink.add(batch);
    }
  }));
}

TEST(Scopes, NarrowWhatIsCountedButNotHowItWasDecoded) {
  const Capture capture = labelledFrames();
  const auto counts = [&](const Scope& scope) {
    const Counts found = analyze(capture, {}, scope).counts;
    return std::pair(found.draws.value(), found.rolls.value());
  };
  EXPECT_EQ(counts({.frames = {{1, 1}}}), std::pair(60UL, 60UL));
  EXPECT_EQ(counts({.label = "Scene"}), std::pair(120UL, 119UL));
  EXPECT_EQ(counts({.label = "Sky"}), std::pair(120UL, 120UL));
  EXPECT_EQ(counts({.label = "UI / Sky"}), std::pair(60UL, 60UL));
  EXPECT_EQ(counts({.frames = {{0, 1}}, .label = "Opaque", .pipeline = "even"}), std::pair(20UL, 19UL));
  EXPECT_EQ(counts({.pipeline = "00000000000000ab"}), std::pair(90UL, 90UL));
  const Scope nothing{.label = "Sea"};
  EXPECT_FALSE(checkScope(nothing, analyze(capture, {}, nothing)));
}

TEST(Scopes, PartsAddUpToTheWholeAndAgreeWithTheirEvents) {
  const Capture capture = labelledFrames();
  const std::int64_t middle_ns = 4000;
  for (const auto& parts :
       {std::vector<Scope>{{.label = "Scene"}, {.label = "UI"}}, {{.frames = {{0, 0}}}, {.frames = {{1, 9}}}}}) {
    RunTotals sum;
    for (const Scope& scope : parts) {
      sum += analyze(capture, {}, scope).starvation.value().light;
    }
    EXPECT_EQ(sum, analyze(capture).starvation.value().light);
  }
  for (const Scope& scope :
       {Scope{.label = "Sky"}, Scope{.pipeline = "even"}, Scope{.time_ns = {{middle_ns, 4 * middle_ns}}}}) {
    TableSource source = sourceOf(capture);
    source.scope = scope;
    const auto events = csvRecords(csvOf(makeTable("events", source).value()));
    const Report& report = *source.needReport();
    EXPECT_EQ(events.size(), report.counts.draws);
    EXPECT_LT(events.size(), 180U);
    EXPECT_EQ(
        std::count_if(events.begin(), events.end(), [](const auto& event) { return event.at("stall_ns") != "0"; }),
        report.starvation.value().light.stalls);
    EXPECT_EQ(makeTable("rolls", source).value().rows, report.counts.rolls);
  }
}

TEST(Scopes, NarrowKernelFindingsToo) {
  const Capture capture = loadCapture(sourcePath("resources/samples/wave-shader-loop-races.rscap")).value();
  EXPECT_THAT(analyze(capture, {}, {.frames = {{1, 1}}}).find("workgroup-race")->message,
              testing::HasSubstr("In 25 dispatches"));
  EXPECT_EQ(analyze(capture, {}, {.pipeline = "another"}).find("workgroup-race"), nullptr);
}

}  // namespace
}  // namespace rollscope::test
