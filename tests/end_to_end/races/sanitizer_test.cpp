#include <fmt/format.h>
#include <gmock/gmock.h>

#include <ostream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "tests/end_to_end/races/recorded_run.h"

namespace rollscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

// The body is wrong where WRONG is true, and right where it is false. It runs in 4 workgroups, on 256 words.
struct Mistake {
  const char* name;
  const char* rule;
  int line;  // of one site, from 0
  const char* variable;
  const char* says;
  const char* body;
  const char* declarations = "";
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

const Mistake kMistakes[] = {
    {"SharedReadWithoutBarrier", "workgroup-race", 2, "tile", "race on 256 words",
     "tile[lane] = 0; barrier(); tile[lane] = id;\n if (!WRONG) barrier();\n dst[id] = tile[63 - lane];"},
    {"SharedReuseInALoop", "workgroup-race", 1, "tile", "In shared `tile`",
     "for (uint k = 0; k < src[2]; ++k) {\n tile[lane] = k;\n barrier(); dst[id] = tile[lane ^ 1]; if (!WRONG) "
     "barrier(); }"},
    {"SubgroupBarrier", "workgroup-race", 2, "tile", "race on 256 words",
     "uint me = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; tile[me] = id;\n if (WRONG) "
     "subgroupMemoryBarrier(); else subgroupBarrier();\n dst[id] = tile[me ^ 1];"},
    {"ImageNeighbour", "workgroup-race", 1, "picture", "race on texel (64, 0)",
     "imageStore(picture, ivec2(id, 0), uvec4(1));\n dst[id] = imageLoad(picture, ivec2((id + 1) % 256, WRONG ? 0 : "
     "1)).x;"},
    {"TexelsAgainstTheirBuffer", "workgroup-race", 0, "texels", "race on 256 words",
     "imageStore(texels, int(WRONG ? 255 - id : id), uvec4(1));\n dst[id] = 2;"},
    {"AddressAgainstItsBinding", "workgroup-race", 0, "at", "race on 256 words",
     "far.at[WRONG ? 255 - id : id] = id;\n dst[id] = 2;"},
    {"OneValue", "workgroup-race", 0, "dst", "The writes store the same value", "if (WRONG || id == 0) dst[0] = 7;"},
    {"HandOverBeforeTheWrite", "workgroup-race", 2, "parts", "workgroups race on 3 words",
     "if (lane != 0) return; parts[(WRONG ? 8 : 1) + group] = id; memoryBarrierBuffer();\n bool last = "
     "atomicAdd(parts[0], 1) == 3;\n"
     "parts[(WRONG ? 1 : 8) + group] = id; memoryBarrierBuffer();\n if (last) for (uint k = 1; k <= src[4]; ++k) "
     "src[0] += parts[k];",
     "layout(binding = 1) coherent buffer Parts { uint parts[]; };"},
    {"HandOverByTheAtomicItself", "workgroup-race", 0, "parts", "workgroups race on 3 words",
     "if (lane != 0) return; parts[1 + group] = id;\n if (atomicAdd(parts[0], 1u, gl_ScopeDevice, WRONG ? 0 : "
     "gl_StorageSemanticsBuffer, WRONG ? 0 : gl_SemanticsAcquireRelease) == 3)\n"
     "for (uint k = 1; k <= src[4]; ++k) src[0] += parts[k];",
     "#extension GL_KHR_memory_scope_semantics : require\nlayout(binding = 1) coherent buffer Parts { uint parts[]; "
     "};"},
    {"SeveralRangesInOneElement", "workgroup-race", 0, "pairs", "on element 0; invocations of workgroup 1 race",
     "if (WRONG || lane == 0) pairs[0].xz = uvec2(id);", "shared uvec4 pairs[2];"},
    {"AmongManyAccessesInLoopsAndCalls", "workgroup-race", 2, "tile", "race on 256 words",
     "tile[lane] = 0; bump(); meet();\n for (uint k = 0; k < 50 + src[id] % 2; ++k) { ++dst[id]; if (k == 45)\n "
     "tile[lane] = k; }\n bump(); bump(); if (!WRONG) meet();\n bump(); dst[id] = tile[63 - lane];",
     "#define FOUR ++src[id]; ++src[id]; ++src[id]; ++src[id];\n"
     "void bump() { FOUR FOUR FOUR } void meet() { ++dst[id]; barrier(); }"},
    {"SharedIndex", "out-of-bounds", 1, "tile", "reads element 64 of `tile`, which has 64 (4 invocations",
     "tile[lane] = id; barrier();\n dst[id] = tile[WRONG ? lane + 1 : lane];"},
    {"LocalIndex", "out-of-bounds", 1, "own", "writes element 4 of `own`",
     "uint own[4] = uint[](0, 0, 0, 0);\n own[id % (WRONG ? 5 : 4)] = 1; dst[id] = own[0];"},
    {"BufferEnd", "out-of-bounds", 0, "dst", "which has 256 (8 invocations", "dst[WRONG ? id + 8 : id] = 1;"},
    {"BufferUnderflow", "out-of-bounds", 0, "src", "4294967295 (that is, -1)",
     "dst[id] = src[WRONG ? max(id - 1, 0) : max(id, 1) - 1];"},
    {"ImageEdge", "out-of-bounds", 0, "picture", "coordinate 2, on an axis of 2 texels",
     "dst[id] = imageLoad(picture, ivec2(id, WRONG ? 2 : 1)).x;"},
    {"AddressPastItsBuffer", "out-of-bounds", 0, "at", "lies in no buffer",
     "if (id == 0) src[0] = far.at[WRONG ? 8192 : 8191];"},
    {"SharedNeverCleared", "uninitialised-read", 1, "tile", "before anything has written it",
     "if (!WRONG) tile[lane] = 0; barrier();\n atomicAdd(tile[lane / 4], 1);"},
    {"ReturnBeforeBarrier", "divergent-barrier", 1, "", "6 of the 64 invocations of workgroup 3 miss",
     "if (WRONG && id >= 250) return;\n barrier(); dst[id] = 1;"},
};

class Sanitizer : public testing::TestWithParam<Mistake> {};

TEST_P(Sanitizer, FindsTheMistakeAtItsLineAndPassesItsTwin) {
  const Mistake& mistake = GetParam();
  const TempFolder folder;
  std::vector<std::string> steps{"more-memory b"};
  for (const bool wrong : {false, true}) {
    const std::string declarations = fmt::format("#define WRONG {}\n{}", wrong, mistake.declarations);
    steps.insert(steps.end(),
                 {fmt::format("dispatch {} 4 a:0:1024 b:0:1024",
                              kernelWithBody(folder, wrong ? "wrong" : "twin", mistake.body, declarations)),
                  "barrier compute transfer", "copy c b", "barrier transfer compute", "barrier compute compute"});
  }
  const RecordedRun run = recordAndReport({"--check"}, kernelRunner(steps));
  EXPECT_THAT(run.unchecked(), testing::Each("the host's accesses"));
  for (const Json& finding : run.report["findings"]) {
    EXPECT_TRUE(finding["severity"] == "info" || (finding["id"] == mistake.rule && finding["subject"] == "wrong"))
        << finding;
  }
  ASSERT_EQ(run.count(mistake.rule), 1);
  const Json finding = run.findings(mistake.rule)[0];
  EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr(mistake.says));
  std::vector<Json> places;
  for (const Json& site : finding["sites"]) {
    EXPECT_THAT(mistake.body, HasSubstr(site["text"].get<std::string>()));
    places.push_back({site["line"], site["variable"].is_null() ? "" : site["variable"]});
  }
  EXPECT_THAT(places, Contains(Json{100 + mistake.line, mistake.variable}));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Sanitizer, testing::ValuesIn(kMistakes),
                         [](const auto& each) { return each.param.name; });

TEST(SanitizerChoice, AGateDoesNotPassOnACheckThatWasLeftOut) {
  const TempFolder folder;
  const RecordedRun run =
      recordAndReport({"--check=out-of-bounds,divergent-barrier"},
                      kernelRunner({"dispatch " + kernelWithBody(folder, "racy", "dst[0] = id;") + " 4 a b"}));
  EXPECT_EQ(run.count("workgroup-race"), 0);
  EXPECT_EQ(run.coverage("workgroup-race"), "no");
  EXPECT_EQ(run.coverage("host-race"), "no");
  EXPECT_EQ(run.coverage("out-of-bounds"), "yes");
  EXPECT_THAT(runRollscope({"record", "--check=races", "-o", folder / "x", "--", "true"}).err,
              HasSubstr("choose from workgroup-race"));
}

TEST(SanitizerBounds, AStorePastASharedArrayIsDropped) {
  const TempFolder folder;
  const std::string kernel =
      kernelWithBody(folder, "past", "tile[lane] = 5; barrier(); tile[lane + 63] = 9; barrier(); dst[id] = tile[0];");
  const RecordedRun run =
      recordAndReport({"--check=out-of-bounds"}, kernelRunner({"dispatch " + kernel + " 1 a b", "idle", "peek b"}));
  EXPECT_EQ(run.count("out-of-bounds"), 1);
  EXPECT_THAT(run.program.out, testing::StartsWith("5\n"));
}

TEST(SanitizerOrder, OnlyTheDescriptorThatWasPickedNeedsABarrier) {
  const TempFolder folder;
  const std::string second = "dispatch " +
                             kernelWithBody(folder, "pick", "both[gl_NumWorkGroups.x].word[id] = 1;",
                                            "layout(binding = 2) buffer Both { uint word[]; } both[2];") +
                             " 1 a ";
  const RecordedRun run =
      recordAndReport({"--check=out-of-bounds"}, kernelRunner({second + "b", second + "c", second + "c"}));
  EXPECT_EQ(run.findings("missing-barrier").at(0)["events"], Json({2}));
  EXPECT_EQ(run.coverage("missing-barrier"), "yes");
}

TEST(SanitizerOrder, ImagesAddressesAndDrawsNeedBarriers) {
  const TempFolder folder;
  const std::string to_image =
      "dispatch " + kernelWithBody(folder, "image", "imageStore(picture, ivec2(id, 0), uvec4(1));") + " 4 a b";
  const std::string by_address = "dispatch " + kernelWithBody(folder, "address", "far.at[id] = 1;") + " 4 a b";
  const std::string vertex = folder / "vertex.spv";
  runCommand({"glslangValidator", "-V", "-o", vertex, folder.write("read.vert", R"(#version 450
    layout(location = 0) in uint x;
    layout(binding = 0) readonly buffer Source { uint y; };
    void main() { gl_Position = vec4(x, y, 0, 1); })")});
  std::vector<std::string> steps;
  for (const auto& [first, barrier, second] :
       {std::tuple(to_image, "barrier compute compute", to_image),
        {by_address, "barrier compute transfer", "copy b c"},
        {by_address, "barrier compute vertex", fmt::format(R"(draw "{}" b a)", vertex)},
        {fmt::format(R"(draw "{}" a b)", vertex), "barrier vertex compute", by_address}}) {
    steps.insert(steps.end(),
                 {"more-memory b", first, barrier, second, "idle", "more-memory b", first, second, "idle"});
  }
  const RecordedRun run = recordAndReport({"--check=out-of-bounds"}, kernelRunner(steps));
  const Json finding = run.findings("missing-barrier").at(0);
  EXPECT_EQ(finding["count"], 4) << finding;
  std::vector<std::string> kinds;
  for (const Json& hazard : finding["hazards"]) {
    kinds.push_back(hazard["earlier"]["kind"].get<std::string>() + " " + hazard["later"]["kind"].get<std::string>());
  }
  EXPECT_THAT(kinds, testing::ElementsAre("dispatch dispatch", "dispatch transfer", "dispatch draw", "draw dispatch"));
  EXPECT_EQ(finding["sites"][0]["variable"], "picture");
}

TEST(SanitizerHost, SeesOnlyTouchesOfUsedBytesBeforeTheWait) {
  const TempFolder folder;
  const std::string copy = "dispatch " + kernelWithBody(folder, "copy", "dst[id] = src[id];") + " 4 a b";
  const std::string shifted = "dispatch " + kernelWithBody(folder, "shifted", "dst[id + 1] = src[id + 1];") + " 4 a b";
  const RecordedRun run = recordAndReport(
      {"--check=host-race"}, kernelRunner({copy,     "fence",  "peek b", "poke a", copy,     "submit", "peek a",
                                           "idle",   shifted,  "submit", "peek b", "poke a", "idle",   copy,
                                           "submit", "peek b", "idle",   copy,     "submit", "poke a", "idle"}));
  if (run.coverage("host-race") != "yes") {
    EXPECT_THAT(run.program.err, HasSubstr("watchpoints"));
    GTEST_SKIP() << "this system gives no hardware watchpoints";
  }
  const Json finding = run.findings("host-race").at(0);
  EXPECT_EQ(finding["events"], Json({3, 4}));
  EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr("buffer 'b'"));
}

TEST(SanitizerHost, ComparesAnyNumberOfUploadsUnlessTheDeviceWritesTheirMemory) {
  const TempFolder folder;
  std::vector<std::string> steps{"buffer u 0 transfer", "buffer e 0 transfer",
                                 "dispatch " + kernelWithBody(folder, "any", "dst[id] = 1;") + " 1 c d", "idle"};
  const auto upload = [&](const std::vector<std::string>& then) {
    for (int part = 0; part < 8; ++part) {
      steps.push_back(fmt::format("copy u:{}:64 a:0:64", part * 128));
      steps.emplace_back("barrier transfer transfer");
    }
    steps.insert(steps.end(), then.begin(), then.end());
  };
  upload({"fence", "poke u:4:4"});
  upload({"submit", "poke u:64:4", "idle"});
  upload({"submit", "poke u:904:4", "idle"});
  steps.insert(steps.end(), {"copy e:0:64 b:0:64", "submit", "barrier transfer transfer", "fill e:8:8", "idle"});
  const RecordedRun run = recordAndReport({"--check=host-race"}, kernelRunner(steps));
  const Json finding = run.findings("host-race").at(0);
  EXPECT_EQ(finding["count"], 1) << finding;
  EXPECT_EQ(finding["offset_bytes"], 904);
  EXPECT_THAT(finding["place"].get<std::string>(), HasSubstr("'u'"));
  EXPECT_THAT(run.program.err, testing::Not(HasSubstr("more mapped ranges")));
}

// A shadow of single bytes reaches its bound at 64 MiB. An indirect dispatch has room for 256 of these workgroups.
TEST(SanitizerShadow, PastItsBoundADispatchIsUncheckedAndPassesNoGate) {
  const TempFolder folder;
  const std::string bytes = kernelWithBody(
      folder, "bytes", "octets[id] = uint8_t(id);",
      "#extension GL_EXT_shader_8bit_storage : require\nlayout(binding = 1) buffer Bytes { uint8_t octets[]; };");
  const std::string wide = kernelWithBody(folder, "wide", "words[lane] = id;", "shared uint words[8192];");
  const auto record = [&](const std::vector<std::string>& steps) {
    std::vector<std::string> arguments{"record", "--check", "-o", folder / "run.rscap", "--"};
    for (const std::string& argument : kernelRunner(steps)) {
      arguments.push_back(argument);
    }
    const CommandResult recorded = runRollscope(arguments);
    EXPECT_EQ(recorded.status, 0) << recorded.err;
    return std::pair(recorded.err,
                     runRollscope({"report", folder / "run.rscap", "--fail-on", "workgroup-race"}).status);
  };
  const auto passes = testing::Pair(testing::Not(HasSubstr("shadow")), 0);
  EXPECT_THAT(record({"dispatch " + bytes + " 1 a b", "fill d 6", "idle", "indirect " + wide + " d a b"}), passes);
  EXPECT_THAT(record({"buffer h 67108868 storage", "dispatch " + bytes + " 1 a h:0:67108868"}),
              testing::Pair(HasSubstr("their shadow would take more than 2 GiB"), testing::Ne(0)));
  EXPECT_THAT(record({"fill d 7", "idle", "indirect " + wide + " d a b"}),
              testing::Pair(HasSubstr("the shadow has room for only 256 workgroups"), testing::Ne(0)));
}

TEST(SanitizerOutput, QuotesExportsAndSuppressesBySite) {
  const TempFolder folder;
  const std::string capture = folder / "run.rscap";
  const std::string kernel = kernelWithBody(folder, "two races", "dst[0] = id;\nsrc[0] = id; // <b>");
  ASSERT_EQ(
      runRollscope({"record", "--check", "-o", capture, "--", kernelRunner({})[0], "dispatch " + kernel + " 4 a b"})
          .status,
      0);
  EXPECT_THAT(
      runRollscope({"report", capture}).out,
      testing::ContainsRegex(
          "shader.comp:101: against the write of `src` by invocation [0-9]+ of workgroup [0-3]\n +101 \\| src"));
  EXPECT_THAT(runRollscope({"export", capture, "--to", "html", "-o", "-"}).out, HasSubstr("id; // &#60;b&#62;"));

  const std::string one = folder.write("one", "# known\nworkgroup-race shader.comp:100\nout-of-bounds shader.comp\n");
  const Json results = Json::parse(
      runRollscope({"export", capture, "--to", "sarif", "--suppress", one, "-o", "-"}).out)["runs"][0]["results"];
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0]["ruleId"], "workgroup-race");
  EXPECT_EQ(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"], 101);
  EXPECT_EQ(results[0]["relatedLocations"].size(), 1U);

  const auto gate = [&](const std::string& file) {
    return runRollscope({"report", capture, "--fail-on", "workgroup-race", "--suppress", file}).status;
  };
  EXPECT_EQ(gate(one), 1);
  EXPECT_EQ(gate(folder.write("file", "workgroup-race shader.comp")), 0);
  EXPECT_EQ(gate(folder.write("pipeline", "workgroup-race two races")), 0);
  EXPECT_EQ(gate(folder.write("part of a name", "workgroup-race der.comp")), 1);
  EXPECT_EQ(gate(folder.write("bad", "races shader.comp")), 2);
}

}  // namespace
}  // namespace rollscope::test
