#include "core/analysis/rolls/api_values.h"

#include <gmock/gmock.h>

#include "core/analysis/rolls/state_table.h"
#include "tests/support/captures.h"
#include "tests/support/tables.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

std::string summaryAtSecondDraw(const std::string& first, const std::string& second, const char* name = "a.gfx9") {
  return csvOf(stateSummaryTable(
      loadContents("SET_CONTEXT_REG " + first + "\nDRAW_INDEX_AUTO\nSET_CONTEXT_REG " + second + "\nDRAW_INDEX_AUTO\n",
                   name),
      1));
}

TEST(ApiValues, WhatChangedComesFirstWithItsOldValue) {
  const std::string csv = summaryAtSecondDraw("DB_DEPTH_CONTROL=0x36 PA_SU_SC_MODE_CNTL=0", "PA_SU_SC_MODE_CNTL=2");
  EXPECT_THAT(csv, testing::StartsWith("state,value,before,group,call\ncullMode,BACK,NONE,"));
  EXPECT_THAT(csv, HasSubstr("\ndepthCompareOp,LESS_OR_EQUAL,,"));
  EXPECT_THAT(csv, HasSubstr("\npolygonMode,FILL,,"));
  EXPECT_THAT(csv, testing::Not(HasSubstr("viewports")));  // unknown is not zero
}

TEST(ApiValues, AScissorsFarCornerLiesInsideItOnGfx12) {
  const std::string corner = "PA_SC_VPORT_SCISSOR_0_TL=0x00020001";
  const std::string far = "PA_SC_VPORT_SCISSOR_0_BR=0x00200010";
  EXPECT_THAT(summaryAtSecondDraw(corner, far), HasSubstr("first: 1, 2, 15 x 30\",unknown,"));
  EXPECT_THAT(summaryAtSecondDraw(corner, far, "a.gfx12"), HasSubstr("first: 1, 2, 16 x 31"));
}

TEST(ApiValues, AChangeWithNoPlainReadingIsStillListed) {
  EXPECT_THAT(summaryAtSecondDraw("SPI_VS_OUT_CONFIG=2", "SPI_VS_OUT_CONFIG=4"),
              HasSubstr("vertexOutputs,see its registers,different,"));
}

}  // namespace
}  // namespace rollscope::test
