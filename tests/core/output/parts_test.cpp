#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "capture_format/rscap/table_builder.h"
#include "core/output/export_formats.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

// Four frames of three blocks, under labels that span blocks.
std::string labelledPackets() {
  return nativeFile([](rscap::RecordSink& sink) {
    std::mt19937 random(3);
    rscap::TableBuilder tables;
    sink.add(rscap::Info{.gpu = "vega10"});
    for (std::uint32_t index = 0; index < 12; ++index) {
      const LabelId outer = tables.label(0, tables.string(index % 4 < 2 ? "Scene" : "Post"));
      const LabelId inner = tables.label(outer, tables.string("Step " + std::to_string(index / 2)));
      rscap::Batch batch{.frame = index / 3,
                         .packets = packetsOf("WAIT_REG_MEM\n" + randomListing(random) + "\nWAIT_REG_MEM")};
      batch.commands = {.kind = {EventKind::kDraw},
                        .label = {index % 5 == 0 ? outer : inner},
                        .first_word = {0},
                        .end_word = {99999}};
      sink.add(tables.takeNew());
      sink.add(batch);
    }
  });
}

std::string exportOf(const ExportRequest& request, const CaptureFiles& files, EventIndex part_events) {
  std::string out;
  const Status status =
      writeExport(request, partsOf(files, {.part_events = part_events}), [&](std::string_view piece) { out += piece; });
  return status ? out : "error: " + status.error().message;
}

CaptureFiles filesOf(std::string_view contents) {
  return findCaptures(bytesOf(contents), "test.rscap", [] { return true; }).value().at(0);
}

void expectPartsEqualWhole(const CaptureFiles& files, const Scope& scope, const std::vector<ExportRequest>& requests) {
  std::size_t parts = 0;
  ASSERT_TRUE(partsOf(files, {.part_events = 1})([&](const Capture&, bool) { return ++parts < 2; }));
  ASSERT_EQ(parts, 2U);
  for (ExportRequest request : requests) {
    request.options.scope = scope;
    EXPECT_TRUE(exportOf(request, files, 1) == exportOf(request, files, ~EventIndex{0}))
        << request.format << " " << request.table << " " << scope.text();
  }
}

std::vector<ExportRequest> exportsByPart() {
  std::vector<ExportRequest> requests{{"perfetto"}, {"html"}, {"jsonl"}};
  for (const TableType& type : tableTypes()) {
    if (type.made_from == MadeFrom::kEachPart) {
      requests.insert(requests.end(), {{"csv", type.id}, {"html", type.id}});
    }
  }
  return requests;
}

TEST(Parts, OfPacketsExportAsTheWholeDoes) {
  const CaptureFiles files = filesOf(labelledPackets());
  expectPartsEqualWhole(files, {}, exportsByPart());
  expectPartsEqualWhole(files, {.frames = Scope::Frames{1, 2}, .label = "Scene"}, exportsByPart());
}

TEST(Parts, OfARecordingGiveEveryTableAsTheWholeDoes) {
  std::vector<ExportRequest> requests{{"perfetto"}, {"html"}, {"sarif"}, {"html", "events"}};
  for (const TableType& type : tableTypes()) {
    requests.push_back({"csv", type.id});
  }
  expectPartsEqualWhole(filesOf(readFile(sourcePath("resources/samples/wave-shader-loop-races.rscap"))), {}, requests);
  expectPartsEqualWhole(filesOf(readFile(sourcePath("tests/fixtures/scenes/deferred-mixed.rscap"))), {},
                        {{"html"}, {"csv", "passes"}, {"csv", "barriers"}, {"csv", "shaders"}});
}

TEST(Parts, HoldFewBlocksAtATimeAndAllOfThemInTheEnd) {
  const std::string contents = labelledPackets();
  const CaptureFiles files = filesOf(contents);
  std::size_t most_blocks = 0;
  EventIndex events = 0;
  ASSERT_TRUE(partsOf(files, {.part_events = 1})([&](const Capture& part, bool /*is_last*/) {
    most_blocks = std::max(most_blocks, part.blocks.size());
    EXPECT_EQ(part.firstEvent(), events);
    events = part.eventCount();
    return true;
  }));
  EXPECT_EQ(most_blocks, 1U);
  EXPECT_EQ(events, loadContents(contents).eventCount());
}

TEST(Parts, AScopeIsCheckedUpToItsFirstEvent) {
  const CaptureFiles files = filesOf(labelledPackets());
  const ReadParts read = partsOf(files, {.part_events = 1});
  EXPECT_TRUE(checkScope({.label = "Step 5"}, read));
  EXPECT_THAT(checkScope({.label = "Step 6"}, read).error().message, testing::HasSubstr("no event lies in"));
}

}  // namespace
}  // namespace rollscope::test
