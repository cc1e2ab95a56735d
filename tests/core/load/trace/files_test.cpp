#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "capture_format/rgp/profile.h"
#include "core/analysis/analyzer.h"
#include "core/model/thread_trace.h"
#include "tests/core/load/trace/loading.h"
#include "tests/support/captures.h"
#include "tests/support/tables.h"
#include "tests/support/trace/expected.h"
#include "tests/support/trace/stream_builder.h"
#include "tests/support/trace/synthetic_frame.h"

namespace rollscope {
namespace {

using testing::HasSubstr;

std::string wavesCsv(const Capture& capture) { return test::csvOf("waves", capture); }

std::string oneKernel(std::uint32_t command, std::uint64_t origin) {
  test::StreamBuilder stream(sqtt::Generation::kGfx12);
  stream.at(origin).marker({1U << 31, 0, command, 4, 2, 1}, 4).at(origin + 100).dispatch();
  return stream.at(origin + 150)
      .waveStart({.unit = 3, .simd = 2, .slot = 1})
      .at(origin + 900)
      .waveEnd({.unit = 3, .simd = 2, .slot = 1})
      .build();
}

TEST(TraceCorpus, EveryFileOpensWithItsWavesAndDispatches) {
  REQUIRE_CORPUS();
  auto files = test::corpusFiles("sqtt", ".att");
  for (const auto& file : test::corpusFiles("rgp", ".rgp")) {
    files.push_back(file);
  }
  for (const auto& file : files) {
    SCOPED_TRACE(file);
    const auto expected = test::expectedValuesOf(file);
    const Capture capture = loadCapture(file).value();
    const Report report = analyze(capture);
    EXPECT_EQ(report.counts.waves, expected.value("wave_count", 0U));
    EXPECT_EQ(report.find("damaged-capture") != nullptr, file.stem().string().ends_with("MALFORMED"));
    std::vector<nlohmann::json> groups;
    for (const auto& marker :
         expected.value(capture.format == "rgp" ? "dispatch_markers" : "markers", nlohmann::json::array())) {
      if (marker["type"] == "event") {
        groups.push_back(marker["groups"]);
      }
    }
    const rscap::Commands& events = capture.blocks.at(0)->events;
    ASSERT_EQ(events.size(), groups.size());
    std::uint64_t attributed = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      EXPECT_EQ((nlohmann::json{events.size_x[i], events.size_y[i], events.size_z[i]}), groups[i]);
      EXPECT_EQ(capture.blocks[0]->isTimed(i), capture.trace->events[i].waves > 0);
      attributed += capture.trace->events[i].waves;
    }
    EXPECT_EQ(report.counts.waves, attributed);
  }
}

TEST(TraceCorpus, EnginesLineUpAndKernelsHaveTheirNames) {
  REQUIRE_CORPUS();
  for (const char* name : {"rgp/gfx1100_gemm.rgp", "rgp/gfx1201_gemm.rgp"}) {
    const Capture capture = loadCapture(test::corpusPath(name)).value();
    EXPECT_EQ(capture.names.text(capture.blocks[0]->events.name.at(0)), "r_32_32_16_2");
    // On their own clocks, the engines' first waves lie up to 2,254 cycles apart.
    const auto first_start = [](const trace::Engine& engine) {
      return engine.clock.timeOf(engine.stream.waves[0].start_cycles);
    };
    for (const trace::Engine& engine : capture.trace->engines) {
      EXPECT_NEAR(first_start(engine), first_start(capture.trace->engines[0]), 400) << name << engine.shader_engine;
    }
  }
}

TEST(TraceCorpus, AFolderGivesAFrameForEachRun) {
  REQUIRE_CORPUS();
  const Report report = analyze(loadCapture(test::corpusPath("sqtt/gfx950")).value());
  EXPECT_EQ(std::tuple(report.counts.frames, report.counts.dispatches, report.counts.waves), std::tuple(6U, 6U, 137U));
}

TEST(TraceFiles, NamesOrElseContentsTellWhichStreamsRanTogether) {
  const test::TempFolder folder;
  folder.write("run10_se0.att", oneKernel(10, 0));
  folder.write("run2_se3.att", oneKernel(2, 5000));
  folder.write("run2_se1.att", oneKernel(2, 70));
  folder.write("x ü.att", oneKernel(7, 0));
  folder.write("y.att", oneKernel(7, 30));
  folder.write("notes.txt", "ignored");
  const Capture capture = loadCapture(folder.path()).value();
  std::vector<std::array<std::int64_t, 3>> found;
  for (const trace::Engine& engine : capture.trace->engines) {
    found.push_back({engine.frame, engine.shader_engine, engine.clock.timeOf(engine.stream.waves.at(0).start_cycles)});
  }
  EXPECT_EQ(found, (decltype(found){{0, 1, 150}, {0, 3, 150}, {1, 0, 1050}, {2, 0, 1950}, {2, 1, 1950}}));
  EXPECT_EQ(capture.eventCount(), 3);
  EXPECT_FALSE(capture.trace->clock_measured);
  EXPECT_EQ(loadCapture(folder.path(), {.frame = 1}).value().trace->waveCount(), 1);
  EXPECT_THAT(loadCapture(folder.path(), {.frame = 3}).error().message, HasSubstr("no frame 3"));
}

TEST(TraceFiles, ARuinedSiblingIsDamageButAnotherFormatIsRefused) {
  const test::TempFolder folder;
  EXPECT_THAT(loadCapture(folder.path()).error().message, HasSubstr("holds no thread traces"));
  const std::vector paths = {folder.write("a_se0.att", oneKernel(0, 0)), folder.write("list.txt", "DRAW_INDEX_2")};
  EXPECT_THAT(loadCapture(paths).error().message, HasSubstr("list.txt is none"));
  folder.write("a_se1.att", "rubbish");
  const Capture capture = loadCapture(folder.path()).value();
  EXPECT_FALSE(capture.complete());
  EXPECT_THAT(capture.notes.at(0).text, HasSubstr("a_se1.att cannot be decoded"));
}

TEST(TraceFiles, TheWavesTableLeavesUnknownCellsEmpty) {
  test::StreamBuilder stream(sqtt::Generation::kGfx11);
  stream.clockSample(0)
      .dispatch()
      .at(20)
      .waveStart({})
      .instruction(0, 1)
      .at(40)
      .waveEnd({.array = 1, .unit = 2})
      .at(2000)
      .clockSample(100);
  EXPECT_EQ(wavesCsv(test::loadText(stream.build(), "k_se5.att").value()),
            "se,cu,simd,slot,start_cycles,end_cycles,start_ns,end_ns,frame,event,stage,lanes,"
            "SALU,SMEM,VALU,VMEM,FLAT,LDS,BVH,IMMED,JUMP,NEXT,MESSAGE,CONTEXT\n"
            "5,130,0,0,,40,,20,0,,,,,,,,,,,,,,,\n"
            "5,0,0,0,20,,10,,0,0,Async compute,32,0,1,0,0,0,0,0,0,0,0,0,0\n");
}

TEST(TraceFiles, TheNativeFormatCarriesEverything) {
  const test::TempFolder folder;
  test::ProfileSpec profile = test::simulateFrame({}).profile;
  profile.streams[1].append(5 << 20, '\0');  // more than one piece
  const auto path = folder.write("frame.rgp", test::buildProfile(profile, test::Container::kLegacy));
  const Capture original = loadCapture(path).value();
  std::string rscap = test::asRscap(path);
  const Capture copy = test::loadText(rscap).value();
  EXPECT_EQ(copy.format, "rscap");
  EXPECT_TRUE(copy.complete());
  EXPECT_EQ(wavesCsv(copy), wavesCsv(original));
  EXPECT_EQ(copy.blocks.at(0)->observed->totals, original.blocks.at(0)->observed->totals);
  EXPECT_EQ(copy.trace->system.size(), original.trace->system.size());

  rscap.resize(rscap.size() - 200);
  const Capture cut = test::loadText(rscap).value();
  EXPECT_FALSE(cut.complete());
  EXPECT_EQ(cut.trace->waveCount(), 800);
}

TEST(TraceFiles, WhatRadvWritesOpensWhole) {
  for (const auto& [name, code_objects] : {std::pair("vkcube-mesa22.gfx1030.rgp.zst", 9U),
                                           {"vkcube-mesa25.gfx1100.rgp.zst", 3U},
                                           {"compute-queue-only.rgp.zst", 3U}}) {
    const auto path = test::sourcePath("tests/fixtures/radv") / name;
    const Capture capture = loadCapture(path).value();
    for (const rscap::Note& note : capture.notes) {
      EXPECT_EQ(note.text, "the file's performance counters are not shown") << name;
    }
    const auto files = openCaptures(Paths(&path, 1)).value();
    const rgp::Profile profile = rgp::readProfile(files.at(0).inputs.at(0).bytes).value();
    EXPECT_EQ(profile.code_objects, code_objects);
    for (const rgp::QueueEvent& event : profile.queue_events) {
      EXPECT_EQ(profile.queues.at(event.queue).type,
                name[0] == 'c' ? rgp::Queue::Type::kCompute : rgp::Queue::Type::kUniversal);
    }
  }
}

TEST(TraceFiles, AGfx8ProfileShowsItsSystemAndListsWhatIsMissing) {
  const Capture capture =
      test::loadText(test::buildProfile({.streams = {"tokens"}, .ip_code = 3}, test::Container::kLegacy)).value();
  EXPECT_FALSE(capture.complete());
  EXPECT_THAT(capture.notes.at(0).text, HasSubstr("rolls, waves and times are missing"));
  EXPECT_EQ(capture.gpu->family, Family::kGfx8);
  EXPECT_EQ(capture.trace->system.size(), 2U);
  const Counts counts = analyze(capture).counts;
  EXPECT_FALSE(counts.draws || counts.rolls || counts.waves);
}

TEST(TraceFiles, AnEmptyOrCutStreamSaysSo) {
  const std::string running = test::StreamBuilder(sqtt::Generation::kGfx11).dispatch().at(9).waveStart({}).build();
  const std::string kernel = oneKernel(0, 0);
  EXPECT_TRUE(test::loadContents(kernel, "a.att").complete());
  EXPECT_THAT(test::loadError("", "a.att"), HasSubstr("empty"));
  EXPECT_THAT(test::loadError(std::string(64, '\0'), "a.att"), HasSubstr("nothing but zeros"));
  for (std::size_t size = 1; size < 8; ++size) {
    EXPECT_THAT(test::loadError(kernel.substr(0, size), "a.att"), HasSubstr("cut short"));
  }
  for (const std::string& cut : {kernel.substr(0, 8), kernel.substr(0, kernel.size() - 1), running}) {
    const Capture capture = test::loadContents(cut, "a.att");
    EXPECT_FALSE(capture.complete());
    EXPECT_THAT(capture.notes.at(0).text, HasSubstr("cut short"));
  }
}

// Each engine's stream takes several steps of progress.
std::vector<std::filesystem::path> longTraces(const test::TempFolder& folder) {
  test::ProfileSpec profile = test::simulateFrame({.draws = 12}).profile;
  for (std::string& stream : profile.streams) {
    stream.append(3 << 20, '\0');
  }
  const auto rgp = folder.write("a.rgp", test::buildProfile(profile, test::Container::kLegacy));
  const std::string gfx9 = std::string("\x11\x80", 2) + std::string(3 << 20, '\0');
  return {rgp, folder.write("a.rscap", test::asRscap(rgp)), folder.write("a.att", profile.streams[0]),
          folder.write("gfx9.att", gfx9)};
}

TEST(TraceFiles, TellTheirProgressWhileTheyAreDecodedAndCanBeCancelled) {
  const test::TempFolder folder;
  for (const auto& path : longTraces(folder)) {
    SCOPED_TRACE(path);
    std::vector<double> seen;
    double cancel_from = 2;
    bool shown = false;
    const LoadOptions options{.on_block = [&](const Capture&, const Block&) { shown = true; },
                              .on_progress =
                                  [&, thread = std::this_thread::get_id()](double fraction_done) {
                                    EXPECT_EQ(std::this_thread::get_id(), thread);
                                    seen.push_back(fraction_done);
                                    return fraction_done < cancel_from;
                                  }};
    ASSERT_TRUE(loadCapture(path, options));
    EXPECT_TRUE(std::is_sorted(seen.begin(), seen.end()));
    EXPECT_EQ(seen.back(), 1);

    cancel_from = 0.15;
    shown = false;
    EXPECT_THAT(loadCapture(path, options).error().message, HasSubstr("cancelled"));
    EXPECT_FALSE(shown);
    if (path.extension() == ".att") {  // other threads may be any distance ahead
      EXPECT_LT(seen.back(), 0.5);
    }
  }
}

TEST(TraceFiles, CutAndFlippedProfilesKeepTheirEventsInOrder) {
  const std::string whole = test::buildProfile(test::simulateFrame({.draws = 12}).profile, test::Container::kLegacy);
  for (std::size_t offset = 0; offset < whole.size(); offset += 7) {
    std::string flipped = whole;
    flipped[offset] = static_cast<char>(flipped[offset] ^ 0xFF >> offset % 8);
    for (const std::string& bytes : {whole.substr(0, offset), flipped}) {
      const auto capture = test::loadText(bytes);
      for (std::size_t i = 0; capture && capture->trace && i < capture->trace->events.size(); ++i) {
        const auto& events = capture->trace->events;
        ASSERT_LE(events[i].work.begin, events[i].work.end) << offset;
        ASSERT_LE(events[i].work.end, capture->trace->end) << offset;
        ASSERT_LE(events[i > 0 ? i - 1 : 0].issue, events[i].issue) << offset;
      }
    }
  }
}

}  // namespace
}  // namespace rollscope
