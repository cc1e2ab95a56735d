#include <gmock/gmock.h>

#include <set>

#include "capture_format/rscap/table_builder.h"
#include "core/output/json_report.h"
#include "core/output/text_page.h"
#include "tests/support/captures.h"
#include "tests/support/read_back.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kTwoDraws =
    "SET_CONTEXT_REG DB_EQAA=1; DRAW_INDEX_2 cycles=1630; SET_CONTEXT_REG DB_EQAA=2 CB_TARGET_MASK=3; DRAW_INDEX_AUTO "
    "vertices=6 cycles=163; WAIT_REG_MEM";

Capture labelledCapture(std::string_view label) {
  return loadContents(nativeFile([&](rscap::RecordSink& sink) {
    rscap::TableBuilder tables;
    rscap::Batch batch{.packets = packetsOf(kTwoDraws)};
    batch.commands = {.kind = {EventKind::kDraw},
                      .label = {tables.label(0, tables.string(label))},
                      .first_word = {0},
                      .end_word = {9999}};
    sink.add(rscap::Info{.gpu = "vega10", .program = std::string(label)});
    sink.add(tables.takeNew());
    sink.add(batch);
  }));
}

TEST(Csv, EventsHaveIntegerTimesAndLeaveUnknownsEmpty) {
  EXPECT_EQ(
      csvOf("events", loadContents(kTwoDraws)),
      "index,frame,kind,name,label,context,start_ns,end_ns,stall_ns,basis,run,pipeline,rolled,redundant,size_x,"
      "size_y,size_z,duration_ns,cause,size,pass\n"
      "0,0,draw,DRAW_INDEX_2,,1,0,1000,0,modelled,light,,0,0,,,,1000,,,0\n"
      "1,0,draw,DRAW_INDEX_AUTO,,2,1000,1100,0,modelled,light,,1,0,6,1,,100,colour write mask and sample count,6,0\n"
      "2,0,barrier,WAIT_REG_MEM,,,61,2327,0,modelled,light,,,,,,,2266,,,\n");
}

TEST(Csv, RollsHaveARowPerRegister) {
  EXPECT_EQ(csvOf("rolls", loadContents(kTwoDraws)),
            "event,redundant,register,before,after,changed\n1,0,CB_TARGET_MASK,,0x00000003,1\n1,0,DB_EQAA,0x00000001,"
            "0x00000002,1\n");
}

TEST(Labels, CannotSteerATerminalOrTurnTheTextAround) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  const Capture capture = labelledCapture("\a=a\xC2\x9Bz\xE2\x80\xAEy\xE2\x81\xA6µ…");
  const Report report = analyze(capture);
  EXPECT_THAT(csvOf("events", capture), HasSubstr(",\"' =a z y µ…\","));
  EXPECT_THAT(exported(capture, "html"), HasSubstr(" =a z y µ…"));
  EXPECT_THAT(pageText(reportPage(capture, report), false), HasSubstr(" =a z y µ…"));
  EXPECT_THAT(reportJson(capture, report), testing::AllOf(HasSubstr(R"(\u0007=a\u009bz)"), HasSubstr("µ…")));
}

TEST(Text, CountsTheFirstContextAndSaysWhatDistortsTimes) {
  const auto text = [](const Capture& capture) { return pageText(reportPage(capture, analyze(capture)), false); };
  EXPECT_THAT(text(loadContents(kTwoDraws)), testing::ContainsRegex("Draws per context +1\\.00"));
  EXPECT_THAT(text(loadContents(nativeFile([](rscap::RecordSink& sink) {
                sink.add(rscap::Info{.timing = rscap::Timing::kFull, .distortion = "Each event runs alone."});
              }))),
              HasSubstr("Each event runs alone."));
}

TEST(Html, NamesNoFolders) {
  const std::string html = exported(loadContents("DRAW_INDEX_2\nDRAW_IN", "/home/me/cut.gfx9/"), "html");
  EXPECT_THAT(html,
              testing::AllOf(HasSubstr("<h1>cut.gfx9</h1>"), HasSubstr("cut.gfx9: line 2"), Not(HasSubstr("home"))));
}

TEST(Labels, StayTextEverywhere) {
  const Capture capture = labelledCapture("=1+1,\"<script>x</script>\"\n\x1B[31m&");
  EXPECT_THAT(csvOf("events", capture), HasSubstr(",\"'=1+1,\"\"<script>x</script>\"\"\n [31m&\","));
  const std::string html = exported(capture, "html");
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, HasSubstr("<td class=t>=1+1,&#34;&#60;script&#62;x"));
  EXPECT_THAT(pageText(reportPage(capture, analyze(capture)), false),
              testing::AllOf(HasSubstr("</script>\"  [31m&"), Not(HasSubstr("\x1B"))));
}

TEST(Html, HoldsTheFindingAndAPictureAndNeedsNothingElse) {
  const std::string html = exported(loadContents(repeated("SET_CONTEXT_REG; DRAW_INDEX_2 cycles=100\n", 1000)), "html");
  EXPECT_THAT(
      html, testing::AllOf(HasSubstr("context-starvation"), HasSubstr("Context 7"), HasSubstr("modelled, light run")));
  EXPECT_THAT(html, testing::AllOf(Not(HasSubstr("http:")), Not(HasSubstr("https:")), Not(HasSubstr("src="))));
}

using Intervals = std::multiset<std::pair<std::int64_t, std::int64_t>>;

Intervals slicesNamed(const std::string& trace, const std::string& wanted) {
  Intervals found;
  for (const PerfettoSlice& slice : perfettoSlices(trace)) {
    if (slice.name == wanted) {
      found.emplace(slice.start_ns, slice.end_ns);
    }
  }
  return found;
}

TEST(Perfetto, OverlappingDrawsReadBackEqual) {
  std::mt19937 random(5);
  Intervals expected;
  const Capture capture = loadContents(nativeFile([&](rscap::RecordSink& sink) {
    rscap::TableBuilder tables;
    rscap::Batch batch;
    for (std::int64_t i = 0; i < 500; ++i) {
      batch.commands.kind.push_back(EventKind::kDraw);
      batch.commands.name.push_back(tables.string("vkCmdDraw"));
      batch.commands.start_ns.push_back(1000 + (i == 0 ? 0 : i * 10 + random() % 30));
      batch.commands.duration_ns.push_back(random() % 60);
      expected.emplace(batch.commands.start_ns.back() - 1000,
                       batch.commands.start_ns.back() - 1000 + batch.commands.duration_ns.back());
    }
    sink.add(tables.takeNew());
    sink.add(batch);
  }));
  EXPECT_EQ(slicesNamed(exported(capture, "perfetto"), "vkCmdDraw"), expected);
}

TEST(Perfetto, HoldsStallsLabelsAndTheCounter) {
  const std::string trace =
      exported(loadContents(repeated("SET_CONTEXT_REG; DRAW_INDEX_2 cycles=100\n", 8)), "perfetto");
  EXPECT_EQ(slicesNamed(trace, "Context stall"), (Intervals{{215, 1288}}));
  EXPECT_THAT(trace, testing::AllOf(HasSubstr("Context 7"), HasSubstr("Busy contexts")));
  EXPECT_EQ(slicesNamed(exported(labelledCapture("Opaque"), "perfetto"), "Opaque"), (Intervals{{0, 2327}}));
}

}  // namespace
}  // namespace rollscope::test
