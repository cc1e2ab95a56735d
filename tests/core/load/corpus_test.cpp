#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/hardware/registers.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using Json = nlohmann::json;
using pm4::Opcode;

void expectCounts(const Report& report, const Json& expected) {
  EXPECT_EQ(report.counts.draws, expected["draws"].get<std::uint64_t>());
  EXPECT_EQ(report.counts.dispatches, expected["dispatches"].get<std::uint64_t>());
  EXPECT_EQ(report.counts.rolls, expected["context_rolls"].get<std::uint64_t>());
  EXPECT_EQ(report.counts.redundant_rolls, expected["redundant_rolls"].get<std::uint64_t>());
}

Json registersJson(const std::vector<RegisterCount>& counts) {
  Json list = Json::array();
  for (const RegisterCount& count : counts) {
    list.push_back({{"register", count.name}, {"count", count.rolls}});
  }
  return list;
}

template <typename Check>
void forEachFrame(Check check) {
  const auto files = corpusFiles("pm4", ".expected.json");
  ASSERT_FALSE(files.empty());
  for (const auto& path : files) {
    const Json expected = Json::parse(readFile(path));
    SCOPED_TRACE(path.filename().string());
    check(loadCapture(path.parent_path() / expected["file"].get<std::string>()).value(), expected);
  }
}

// Mesa's own roll log follows another rule than ours (docs/context-rolls.md). Applying that rule to
// our decoded packets must give Mesa's counts.
class MesaRule {
 public:
  explicit MesaRule(Family family)
      : registers_(RegisterTable::of(family)), has_pipeline_waits_(family >= Family::kGfx11) {}

  void take(const pm4::Packet& packet) {
    const pm4::Role role = pm4::roleOf(packet.opcode);
    const bool ignored = packet.opcode == Opcode::kLoadContextReg || packet.opcode == Opcode::kLoadContextRegIndex ||
                         packet.opcode == Opcode::kSetContextRegIndex;
    if (role == pm4::Role::kDraw) {
      busy_ = true;
    } else if (pm4::waitsForIdle(packet, has_pipeline_waits_)) {
      busy_ = listed_ = false;
      changed_.clear();
    } else if (packet.opcode == Opcode::kAcquireMem) {
      roll();
    } else if (packet.opcode == Opcode::kClearState) {
      roll();
      loadDefaults();
    } else if (role == pm4::Role::kContext && !ignored) {
      roll();
      pm4::ContextState decoded;
      decoded.apply(packet);
      decoded.draw([&](const pm4::RegisterWrite& write) { set(write.reg, write.after); });
    }
  }

  void roll() {
    if (!busy_) {
      return;
    }
    if (listed_) {
      ++rolls;
      redundant += static_cast<int>(changed_.empty());
      for (const RegisterId reg : changed_) {
        ++changes[registers_[reg].name];
      }
    }
    busy_ = false;
    listed_ = true;
    changed_.clear();
  }

  int rolls = 0;
  int redundant = 0;
  std::map<std::string, int> changes;

 private:
  void set(RegisterId reg, std::uint32_t value) {
    if (std::exchange(values_[reg], value) != value) {
      changed_.insert(reg);
    }
  }

  void loadDefaults() {
    constexpr std::uint32_t kOne = 0x3F800000;
    const std::map<std::string, std::uint32_t> defaults = {{"PA_SC_LINE_CNTL", 0x1000},
                                                           {"PA_SU_VTX_CNTL", 5},
                                                           {"PA_CL_GB_VERT_CLIP_ADJ", kOne},
                                                           {"PA_CL_GB_VERT_DISC_ADJ", kOne},
                                                           {"PA_CL_GB_HORZ_CLIP_ADJ", kOne},
                                                           {"PA_CL_GB_HORZ_DISC_ADJ", kOne},
                                                           {"CB_SHADER_MASK", ~0U},
                                                           {"CB_TARGET_MASK", ~0U},
                                                           {"PA_CL_CLIP_CNTL", 0x90000},
                                                           {"PA_SC_CLIPRECT_RULE", 0xFFFF},
                                                           {"SPI_PS_IN_CONTROL", 2},
                                                           {"PA_SC_BINNER_CNTL_0", 3},
                                                           {"VGT_VERTEX_REUSE_BLOCK_CNTL", 0x1E}};
    for (const auto& [name, value] : defaults) {
      if (const auto reg = registers_.find(name)) {
        set(*reg, value);
      }
    }
  }

  const RegisterTable& registers_;
  bool has_pipeline_waits_;
  std::map<RegisterId, std::uint32_t> values_;
  std::set<RegisterId> changed_;
  bool busy_ = false;
  bool listed_ = false;
};

TEST(Corpus, FramesGiveTheExpectedCountsAndRegisters) {
  REQUIRE_CORPUS();
  forEachFrame([](const Capture& capture, const Json& expected) {
    const Report report = analyze(capture);
    EXPECT_TRUE(capture.notes.empty());
    EXPECT_EQ(capture.gpu->name, expected["gpu"].get<std::string>());
    expectCounts(report, expected["stream"]);
    EXPECT_EQ(registersJson(report.top_changed_registers), expected["stream"]["top_changed_registers"]);
    EXPECT_EQ(registersJson(report.top_written_registers), expected["stream"]["top_written_registers"]);
  });
}

TEST(Corpus, DumpsGiveTheExpectedCounts) {
  REQUIRE_CORPUS();
  const Json all = Json::parse(readFile(corpusPath("pm4-dumps/expected.json")));
  ASSERT_FALSE(all.empty());
  for (const auto& [name, expected] : all.items()) {
    SCOPED_TRACE(name);
    const Capture capture = loadCapture(corpusPath("pm4-dumps") / name).value();
    EXPECT_TRUE(capture.complete());
    EXPECT_EQ(capture.blocks.at(0)->rolls->packets.size(), expected["dwords"].get<std::size_t>());
    expectCounts(analyze(capture), expected);
  }
}

TEST(Corpus, MesasRuleOnOurPacketsGivesMesasOwnLog) {
  REQUIRE_CORPUS();
  int logs = 0;
  forEachFrame([&](const Capture& capture, const Json& expected) {
    const Json log = expected.value("mesa_log", Json());
    if (!log.contains("ranges")) {
      return;
    }
    ++logs;
    std::vector<std::uint32_t> words;
    for (const auto& block : capture.blocks) {
      words.insert(words.end(), block->rolls->packets.begin(), block->rolls->packets.end());
    }
    int rolls = 0;
    int redundant = 0;
    std::map<std::string, int> changes;
    for (const Json& range : log["ranges"]) {
      MesaRule rule(capture.gpu->family);
      const auto start = range["start"].get<std::size_t>();
      pm4::forEachPacket(Words(words).subspan(start, range["end"].get<std::size_t>() - start),
                         [&](const pm4::Packet& packet) { rule.take(packet); });
      rule.roll();
      EXPECT_EQ(rule.rolls, range["rolls"].get<int>());
      rolls += rule.rolls;
      redundant += rule.redundant;
      for (const auto& [name, count] : rule.changes) {
        changes[name] += count;
      }
    }
    EXPECT_EQ(rolls, log["context_rolls"].get<int>());
    EXPECT_EQ(redundant, log["redundant_rolls"].get<int>());
    for (const Json& top : log["top_changed_registers"]) {
      EXPECT_EQ(changes[top["register"].get<std::string>()], top["count"].get<int>()) << top;
    }
  });
  EXPECT_GE(logs, 11);
}

TEST(Corpus, DriverMarkersNameCallsAndPipelines) {
  REQUIRE_CORPUS();
  const Capture capture = loadCapture(corpusPath("pm4/openarena-markers-zink.gfx10.3.pm4.zst")).value();
  const rscap::Commands& events = capture.blocks.at(0)->events;
  EXPECT_EQ(analyze(capture).pipelines.size(), 5U);
  EXPECT_TRUE(std::any_of(events.calls.begin(), events.calls.end(), [&](StringId calls) {
    return capture.names.text(calls).find("vkCmdBindPipeline") != std::string_view::npos;
  }));
}

}  // namespace
}  // namespace rollscope::test
