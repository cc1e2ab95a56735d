#include "tests/support/trace/expected.h"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "capture_format/sqtt/markers/parser.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using nlohmann::json;
using WaveKey = std::array<std::uint64_t, 5>;
using InstructionCounts = std::map<std::string, std::uint64_t>;

WaveKey keyOf(const sqtt::Wave& wave) { return {wave.cu, wave.simd, wave.slot, wave.start_cycles, wave.end_cycles}; }

void expectSameWaves(const sqtt::EngineTrace& trace, const json& expected) {
  std::multiset<WaveKey> wanted;
  for (const json& wave : expected["waves"]) {
    wanted.insert(WaveKey{wave[1], wave[2], wave[3], wave[4], wave[5]});
  }
  std::multiset<WaveKey> found;
  for (const sqtt::Wave& wave : trace.waves) {
    found.insert(keyOf(wave));
  }
  EXPECT_EQ(found, wanted);
}

void expectSameInstructions(const sqtt::EngineTrace& trace, const json& expected) {
  std::map<WaveKey, InstructionCounts> wanted;
  for (const json& wave : expected["detailed_waves"]) {
    if (!wave["instructions"].empty()) {
      wanted[WaveKey{wave["cu"], wave["simd"], wave["slot"], wave["start"], wave["end"]}] =
          wave["instructions"].get<InstructionCounts>();
    }
  }
  std::map<WaveKey, InstructionCounts> found;
  InstructionCounts totals;
  for (const sqtt::TracedWave& traced : trace.traced_waves) {
    for (std::size_t category = 0; category < sqtt::kCategoryCount; ++category) {
      if (const std::uint32_t count = traced.instructions[category]; count != 0) {
        const std::string name(sqtt::categoryName(static_cast<sqtt::Category>(category)));
        found[keyOf(trace.waves[traced.wave])][name] = count;
        totals[name] += count;
      }
    }
  }
  EXPECT_EQ(found, wanted);
  EXPECT_EQ(totals, expected["instruction_totals"].get<InstructionCounts>());
}

json markersOf(const sqtt::EngineTrace& trace) {
  json found = json::array();
  markers::Parser parser;
  for (const sqtt::Token& token : trace.tokens) {
    const auto marker = token.isMarkerWord() ? parser.feed(token.value) : std::nullopt;
    if (!marker) {
      continue;
    }
    if (const auto* bind = std::get_if<markers::PipelineBind>(&*marker)) {
      found.push_back({{"type", "pipeline_bind"},
                       {"bind_point", bind->compute ? 1 : 0},
                       {"hash", fmt::format("{:#018x}", bind->hash)}});
    } else {
      const auto& event = std::get<markers::Event>(*marker);
      found.push_back({{"type", "event"},
                       {"api_type", event.type},
                       {"cmd_id", event.command},
                       {"groups", event.groups.value_or(std::array<std::uint32_t, 3>{})}});
    }
  }
  return found;
}

}  // namespace

json expectedValuesOf(std::filesystem::path file) {
  return json::parse(readFile(file.replace_extension(".expected.json")));
}

void expectSameAsOracle(const sqtt::EngineTrace& trace, const json& expected) {
  EXPECT_EQ(sqtt::generationName(trace.generation), "gfx" + expected["gfxip"].dump());
  expectSameWaves(trace, expected);
  expectSameInstructions(trace, expected);
  EXPECT_EQ(markersOf(trace), expected["markers"]);
  const json& first_sample = expected["realtime"]["first"];
  ASSERT_EQ(trace.clock_samples.empty(), first_sample.empty());
  if (!first_sample.empty()) {
    EXPECT_EQ(trace.clock_samples[0], (sqtt::ClockSample{first_sample[0], first_sample[1]}));
  }
  // In the corpus, that decoder reports a loss only where joined captures meet inside a token.
  EXPECT_EQ(trace.rough_joins.count != 0, !expected["decoder_info"].empty());
  EXPECT_EQ(trace.lost_packets.count + trace.bad_tokens.count, 0);
}

}  // namespace rollscope::test
