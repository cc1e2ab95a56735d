// Instruction timing on the command line, with LLVM's text and without.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/read_back.h"
#include "tests/support/trace/bare_code.h"
#include "tests/support/trace/sum_trace.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

class InstructionsCli : public testing::Test {
 protected:
  static CommandResult exportLines(const std::string& trace, const std::string& code) {
    return runRollscope({"export", "--code-object", code, trace, "--to", "csv", "--table", "instructions", "-o", "-"});
  }

  TempFolder folder_;
  const std::string trace_ = folder_.write("sum.att", sumTrace({.dropped = 3}).build());
  const std::string code_ = sourcePath("tests/fixtures/code/sum.co");
};

// Mesa's drivers, which the tests need anyway, bring an LLVM that knows gfx10.
TEST_F(InstructionsCli, ExportHasTextSourceAndAWarningOfUnsoundWaves) {
  const CommandResult result = exportLines(trace_, code_);
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("1 wave is left out as unsound"));
  EXPECT_THAT(result.out, testing::StartsWith("address,hits,taken,gap,latency,stall,idle,"));
  auto rows = csvRecords(result.out);
  ASSERT_EQ(rows.size(), 29);
  EXPECT_EQ(rows[15]["address"] + " " + rows[15]["hits"] + " " + rows[15]["instruction"],
            "0x1658 11 s_waitcnt vmcnt(0)");
  EXPECT_EQ(rows[15]["source"] + " " + rows[15]["waits_for"], "sum.cl:9 0x1638");
  EXPECT_EQ(rows[17]["instruction"], "s_cbranch_scc0 L1638");
}

TEST_F(InstructionsCli, WithoutLlvmTheReportShowsClassesAndNamesThePackage) {
  const CommandResult result = runCommand({"env", "ROLLSCOPE_LLVM=" + (folder_ / "none.so").string(),
                                           buildPath("bin/rollscope"), "report", trace_, "--code-object", code_});
  EXPECT_THAT(result.out,
              testing::AllOf(HasSubstr("Memory waits bound it"), HasSubstr("wait (bf8c3f70)"), HasSubstr("libllvm19")));
  const auto json = nlohmann::json::parse(
      runRollscope({"report", "--json", trace_, "--code-object", code_}).out)["instruction_timing"];
  EXPECT_EQ(json["unsound_waves"], 1);
  EXPECT_EQ(json["kernels"][0]["bound"], "memory");
  EXPECT_EQ(json["hottest"][0]["address"], "0x1658");
}

TEST_F(InstructionsCli, WhatIsNoCodeOrTheWrongCodeIsAnError) {
  EXPECT_THAT(exportLines(trace_, trace_).err, HasSubstr("not a code object"));
  const CommandResult wrong = exportLines(trace_, folder_.write("other.co", bareCode({0xBF810000})));
  EXPECT_EQ(wrong.status, 2);
  EXPECT_EQ(wrong.out, "");
}

TEST_F(InstructionsCli, RadvsProfilesListTheirShadersAndHoldNoTiming) {
  const std::string file = sourcePath("tests/fixtures/radv/vkcube-mesa25.gfx1100.rgp.zst");
  const auto table = [&](const char* name) {
    return runRollscope({"export", file, "--to", "csv", "--table", name, "-o", "-"});
  };
  std::string shaders;
  for (auto& row : csvRecords(table("shaders").out)) {
    shaders += row["stage"] + " " + row["vgprs"] + " " + row["code_bytes"] + " " + row["waves_per_simd"] + ", ";
  }
  EXPECT_EQ(shaders, "vertex 24 384 16, fragment 24 412 16, compute 12 76 16, vertex 12 148 16, fragment 12 56 16, ");
  EXPECT_THAT(table("isa").out, testing::AllOf(HasSubstr("image_sample"), HasSubstr("exec, ")));
  EXPECT_THAT(table("instructions").err, HasSubstr("holds no instruction timing: the trace holds no wave"));
  // It drew a cube, which the trace did not see.
  EXPECT_EQ(csvRecords(table("shaders").out).front()["uses"], "");
  for (const char* gate : {"--max-rolls=5", "--fail-on=context-starvation", "--fail-on=workgroup-race"}) {
    EXPECT_EQ(runRollscope({"report", file, gate}).status, 2) << gate;
  }
}

TEST_F(InstructionsCli, BytesThatEndLlvmCostOnlyTheirOwnLines) {
  const std::string input = folder_.write("input",
                                          "gfx900 64 f920a10a7ae745b1\ngfx900 64 000081bf\n"
                                          "gfx1100 32 0401e16fff000000\ngfx7777 32 000081bf\ngfx1100 32 0000b0bf\n");
  const CommandResult result =
      runCommand({"sh", "-c", "\"$0\" <\"$1\"", buildPath("lib/rollscope/rollscope-disassembler"), input});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::MatchesRegex("[^\n]*\ns_endpgm\n[^\n]*\n\\?\ns_endpgm\n"));
}

}  // namespace
}  // namespace rollscope::test
