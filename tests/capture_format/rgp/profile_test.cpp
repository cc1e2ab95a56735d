#include "capture_format/rgp/profile.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "capture_format/rgp/rdf.h"
#include "tests/support/files.h"
#include "tests/support/trace/expected.h"
#include "tests/support/trace/profile_builder.h"
#include "tests/support/trace/stream_builder.h"

namespace rollscope::rgp {
namespace {

using test::Container;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(RgpCorpus, EveryProfileMatchesAmdsDecoder) {
  REQUIRE_CORPUS();
  for (const auto& file : test::corpusFiles("rgp", ".rgp")) {
    SCOPED_TRACE(file);
    const auto expected = test::expectedValuesOf(file);
    const std::string bytes = test::readFile(file);
    const Profile profile = readProfile(asBytes(bytes)).value();
    const Device device = profile.device.value_or(Device{});
    EXPECT_EQ(device.name, expected["asic"]["name"]);
    EXPECT_EQ(device.shader_engines, expected["asic"]["shader_engines"]);
    EXPECT_EQ(device.timestamp_hz, expected["asic"]["timestamp_hz"]);
    EXPECT_EQ(profile.damage.empty(), expected.value("chunks_tile_file", true));
    ASSERT_EQ(profile.streams.size(), device.shader_engines);
    for (const auto& engine : expected.value("shader_engines", nlohmann::json::array())) {
      const Stream& stream = profile.streams.at(engine["se"]);
      EXPECT_EQ(stream.shader_engine, engine["se"]);
      test::expectSameAsOracle(sqtt::decodeStream(stream.tokens, hintFor(profile, stream)).value(), engine);
    }
    for (const auto& kernel : expected.value("kernels", nlohmann::json::array())) {
      if (profile.damage.empty()) {  // the damaged file's code object is no ELF file
        EXPECT_THAT(profile.kernels, Contains(testing::Field(&Kernel::name, kernel["name"].get<std::string>())));
      }
    }
  }
}

TEST(RgpCorpus, MissingPaddingIsNamedAndTheChunksAfterItAreRead) {
  REQUIRE_CORPUS();
  const std::string bytes = test::readFile(test::corpusPath("rgp/gfx1100_ops_MALFORMED.rgp"));
  const Profile profile = readProfile(asBytes(bytes)).value();
  EXPECT_THAT(profile.damage, Contains(HasSubstr("code object database chunk 0 at byte 33832")));
  EXPECT_EQ(profile.pipelines.size(), 1);
}

TEST(RgpCorpus, MesasFileGivesItsSystemQueuesAndPipelines) {
  REQUIRE_CORPUS();
  const std::string bytes = test::readFile(test::corpusPath("rgp/mesa-writer-synthetic.rgp"));
  const Profile profile = readProfile(asBytes(bytes)).value();
  const Device device = profile.device.value_or(Device{});
  EXPECT_EQ(std::tuple(device.ip_major, device.ip_minor, device.cus_per_engine, device.vram_bytes, device.memory_type),
            std::tuple(10, 3, 20, 17179869184, "GDDR6"));
  EXPECT_EQ(profile.api, Api::kVulkan);
  EXPECT_EQ(profile.host.ram_megabytes, 16384);
  EXPECT_EQ(profile.pipelines.at(1).name, "pipe1");
  EXPECT_EQ(profile.code_objects, 2);
  EXPECT_THAT(profile.kernels, IsEmpty());
  EXPECT_EQ(profile.queues.size(), 1);
  EXPECT_EQ(profile.queue_events.size(), 2);
  EXPECT_THAT(sqtt::decodeStream(profile.streams[3].tokens, hintFor(profile, profile.streams[3]))->waves, IsEmpty());
}

TEST(RdfCorpus, OtherToolsFilesListTheirChunksAndAreRefused) {
  REQUIRE_CORPUS();
  auto files = test::corpusFiles("rdf", ".rdf");
  files.push_back(test::corpusPath("rdf/rmv-sample_trace.rmv"));
  for (const auto& file : files) {
    SCOPED_TRACE(file);
    const std::string bytes = test::readFile(file);
    const auto expected = test::expectedValuesOf(file)["chunks"];
    std::vector<std::string> damage;
    const auto chunks = listRdfChunks(asBytes(bytes), damage).value();
    ASSERT_EQ(chunks.size(), expected.size());
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const RdfChunk& chunk = chunks[i];
      EXPECT_EQ((nlohmann::json{{"id", chunk.id},
                                {"version", chunk.version},
                                {"zstd", chunk.compressed},
                                {"header_size", chunk.header.size()},
                                {"stored_size", chunk.stored.size()},
                                {"size", chunk.compressed ? unpackRdfChunk(chunk).value().size() : chunk.size},
                                {"sha256", expected[i]["sha256"]}}),
                expected[i]);
    }
    EXPECT_THAT(damage, IsEmpty());
    const std::string refusal = readProfile(asBytes(bytes)).error().message;
    EXPECT_THAT(refusal,
                HasSubstr(file.extension() == ".rmv" ? "Radeon Memory Visualizer" : "RDF file from another tool"));
  }
}

test::ProfileSpec smallSpec() {
  const std::string stream =
      test::StreamBuilder(sqtt::Generation::kGfx11).dispatch().waveStart({}).at(50).waveEnd({}).build();
  return {.streams = {stream, stream + std::string(4096, '\0')},
          .pipelines = {{0xAB, "Sky"}},
          .queue_events = {{.command_buffer = 3, .gpu_start_ticks = 10, .gpu_end_ticks = 20}}};
}

class SyntheticProfile : public testing::TestWithParam<Container> {};
INSTANTIATE_TEST_SUITE_P(Containers, SyntheticProfile,
                         testing::Values(Container::kLegacy, Container::kRdf, Container::kRdfCompressed));

TEST_P(SyntheticProfile, GivesBackWhatWasWrittenAndNotesAnUnknownChunk) {
  test::ProfileSpec spec = smallSpec();
  spec.unknown_chunk = true;
  const std::string bytes = test::buildProfile(spec, GetParam());
  const Profile profile = readProfile(asBytes(bytes)).value();
  const Device device = profile.device.value_or(Device{});
  EXPECT_EQ(std::tuple(device.name, device.ip_major, device.slots_per_simd, device.shader_clock_hz, device.memory_type),
            std::tuple("Synthetic", 11, 16, test::kSyntheticClockHz, "GDDR6"));
  EXPECT_EQ(std::tuple(profile.api, profile.api_major, profile.api_minor), std::tuple(Api::kVulkan, 1, 3));
  EXPECT_EQ(asText(profile.streams.at(1).tokens), spec.streams[1]);
  EXPECT_EQ(profile.streams[1].shader_engine, 1);
  EXPECT_EQ(profile.pipelines.at(0).name, "Sky");
  EXPECT_EQ(profile.queues.at(0).type, Queue::Type::kUniversal);
  EXPECT_EQ(profile.queue_events.at(0).gpu_end_ticks, 20);
  EXPECT_THAT(profile.damage, IsEmpty());
  EXPECT_THAT(profile.notes, testing::ElementsAre(HasSubstr("unknown kind")));
}

TEST_P(SyntheticProfile, EveryCutIsRefusedOrReported) {
  const std::string bytes = test::buildProfile(smallSpec(), GetParam());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const std::vector<std::uint8_t> cut(bytes.begin(), bytes.begin() + size);
    const auto profile = readProfile(cut);
    // A chain that ends between two engines is sound by itself; the missing engine shows against the device.
    ASSERT_TRUE(!profile || !profile->damage.empty() || profile->streams.size() == 1) << size;
  }
}

TEST_P(SyntheticProfile, NoFlippedByteMakesAStreamReachOutsideItsStorage) {
  const std::string bytes = test::buildProfile(smallSpec(), GetParam());
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    std::vector<std::uint8_t> flipped(bytes.begin(), bytes.end());
    flipped[offset] ^= 0xFF;
    const auto profile = readProfile(flipped);
    for (std::size_t i = 0; profile && i < profile->streams.size(); ++i) {
      const Bytes tokens = profile->streams[i].tokens;
      ASSERT_TRUE(!profile->unpacked.empty() || tokens.empty() ||
                  fits(flipped, tokens.data() - flipped.data(), tokens.size()))
          << offset;
    }
  }
}

TEST(SyntheticLegacyProfile, ReadingResumesAfterARuinedChunk) {
  std::string bytes = test::buildProfile(smallSpec(), Container::kLegacy);
  bytes.replace(56 + 768, 16, 16, '\xFF');
  const Profile profile = readProfile(asBytes(bytes)).value();
  EXPECT_THAT(profile.damage,
              testing::ElementsAre(HasSubstr("at byte 824, but none does; reading resumes at byte 1384")));
  EXPECT_EQ(profile.streams.size(), 2);
}

TEST(SyntheticRdfProfile, OfSeveralGpusTheTracedOneIsDescribed) {
  test::ProfileSpec spec = smallSpec();
  spec.idle_gpus = true;
  const std::string bytes = test::buildProfile(spec, Container::kRdf);
  EXPECT_EQ(readProfile(asBytes(bytes)).value().device.value_or(Device{}).name, "Synthetic");
}

TEST(SyntheticRdfProfile, AHugeUnpackedSizeIsRefusedAndTheOtherEngineOpens) {
  std::string bytes = test::buildProfile(smallSpec(), Container::kRdfCompressed);
  bytes[bytes.size() - 3] = 1;
  const Profile profile = readProfile(asBytes(bytes)).value();
  EXPECT_THAT(profile.damage, testing::ElementsAre(HasSubstr("the limit is 200 times")));
  EXPECT_EQ(profile.streams.size(), 1);
}

}  // namespace
}  // namespace rollscope::rgp
