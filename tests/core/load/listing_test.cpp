#include <gmock/gmock.h>

#include <map>

#include "capture_format/pm4/event_type.h"
#include "capture_format/support/text.h"
#include "core/analysis/rolls/draw_state.h"
#include "core/output/json_report.h"
#include "tests/support/captures.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kListing =
    "IT_SET_CONTEXT_REG;                       # a state change\n"
    "IT_DRAW_INDEX_2;\n"
    "SET_CONTEXT_REG DB_DEPTH_CONTROL=0x76\n"
    "DRAW_INDEX_2 indices=36 instances=4\n"
    "PKT3_SET_CONTEXT_REG DB_DEPTH_CONTROL=0x76 // again\n"
    "DRAW_INDEX_AUTO cycles=100\n"
    "EVENT_WRITE PS_PARTIAL_FLUSH\n"
    "DISPATCH_DIRECT groups=16,1,1\n";

std::string listingJson(std::string_view contents) {
  const Capture capture = loadContents(contents);
  return reportJson(capture, analyze(capture));
}

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string out;
  for (const char c : text) {
    out += c == from ? std::string(to) : std::string(1, c);
  }
  return out;
}

std::string widened(std::string_view text, std::size_t unit, bool big_endian, std::string out) {
  for (const char c : text) {
    std::string character(unit, '\0');
    character[big_endian ? unit - 1 : 0] = c;
    out += character;
  }
  return out;
}

TEST(Listing, GivesItsEvents) {
  const Capture capture = loadContents(kListing);
  const Block& block = *capture.blocks.at(0);
  using enum rscap::CommandKind;
  EXPECT_EQ(block.events.kind, (std::vector{kDraw, kDraw, kDraw, kBarrier, kDispatch}));
  EXPECT_EQ(block.events.primitives, (std::vector<std::uint64_t>{1, 48, 1, 0, 0}));
  EXPECT_EQ(block.events.size_x[4], 16U);
  EXPECT_EQ(block.rolls->cycles[2], 100U);
  const Report report = analyze(capture);
  EXPECT_EQ(report.counts.rolls, 2U);
  EXPECT_EQ(report.counts.redundant_rolls, 1U);
}

TEST(Listing, ReadsTheSameHoweverItWasSaved) {
  const std::string crlf = replaced(kListing, '\n', "\r\n");
  for (const std::string& variant :
       {crlf, replaced(kListing, '\n', "\r"), "\xEF\xBB\xBF" + crlf, widened(crlf, 2, false, "\xFF\xFE"),
        widened(crlf, 2, true, "\xFE\xFF"), widened(crlf, 2, false, ""), widened(crlf, 2, true, ""),
        widened(crlf, 4, false, ""), widened(crlf, 4, true, ""), widened(crlf, 4, true, std::string("\0\0\xFE\xFF", 4)),
        widened(crlf, 4, false, std::string("\xFF\xFE\0\0", 4)), replaced(kListing, ' ', "\t"),
        replaced(kListing, ' ', "\xC2\xA0"), "\n\n" + replaced(kListing, '\n', "  \n\n \t"), lowerCase(kListing),
        replaced(kListing, '=', " = "), replaced(kListing, ',', ", "), "# caf\xE9\n" + crlf + "\x1A",
        std::string(kListing.substr(0, kListing.size() - 1))}) {
    EXPECT_EQ(listingJson(variant), listingJson(kListing)) << variant;
  }
}

TEST(Listing, NamesEventsAsTheRegisterTablesDo) {
  using enum pm4::EventType;
  for (const auto& [name, type] :
       std::map<std::string, pm4::EventType>{{"SAMPLE_STREAMOUTSTATS1", kSampleStreamoutStats1},
                                             {"SAMPLE_STREAMOUTSTATS", kSampleStreamoutStats},
                                             {"CONTEXT_DONE", kContextDone},
                                             {"CS_PARTIAL_FLUSH", kCsPartialFlush},
                                             {"ZPASS_DONE", kZpassDone},
                                             {"CACHE_FLUSH_AND_INV_EVENT", kCacheFlushAndInvEvent},
                                             {"DB_CACHE_FLUSH_AND_INV", kDbCacheFlushAndInv},
                                             {"FLUSH_AND_INV_CB_META", kFlushAndInvCbMeta},
                                             {"THREAD_TRACE_MARKER", kThreadTraceMarker},
                                             {"PIXEL_PIPE_STAT_DUMP", kPixelPipeStatDump}}) {
    EXPECT_EQ(packetsOf("EVENT_WRITE " + name)[1], type) << name;
  }
}

TEST(Listing, OtherPacketsTakeNumbersRegistersAndEvents) {
  const Capture capture = loadContents(
      "> SET_SH_REG SPI_SHADER_PGM_LO_PS=0x100 COMPUTE_PGM_LO\n> INDEX_TYPE 1; RELEASE_MEM BOTTOM_OF_PIPE_TS data=7\n"
      "> DRAW_INDEX_2; EVENT_WRITE type=PS_PARTIAL_FLUSH index=4; DRAW_INDEX_2; ACQUIRE_MEM size=0 pws=1",
      "a.gfx11");
  EXPECT_TRUE(capture.complete());
  EXPECT_EQ(analyze(capture).counts.barriers, 2U);
}

TEST(Listing, AStateChangeWithNoRegisterIsNeverRedundant) {
  const Report report = reportOn(repeated("SET_CONTEXT_REG; DRAW_INDEX_2;\n", 5));
  EXPECT_EQ(report.counts.rolls, 4U);
  EXPECT_EQ(report.counts.redundant_rolls, 0U);
}

TEST(Listing, ARollNamesItsFieldsOldAndNew) {
  const Capture capture = loadContents(
      "SET_CONTEXT_REG DB_DEPTH_CONTROL=0x16 PA_CL_VPORT_XSCALE=1.5\nDRAW_INDEX_2\n"
      "CONTEXT_REG_RMW 0x28800=0x30 mask=0x70\nSET_CONTEXT_REG PA_CL_VPORT_XSCALE=1.5\nDRAW_INDEX_2\n");
  const auto details = rollDetail(*capture.blocks[0], 1, Family::kGfx9);
  ASSERT_EQ(details.size(), 2U);
  std::string changed;
  for (const FieldValue& field : details[0].fields) {
    changed += field.changed ? field.name + " " + field.before + " " + field.after + " " +
                                   std::string(apiStates()[field.state].name)
                             : "";
  }
  EXPECT_EQ(changed, "ZFUNC FRAG_LESS FRAG_LEQUAL depthCompareOp");
  EXPECT_EQ(details[1].fields.at(0).after, "1.5");
  EXPECT_FALSE(details[1].values.changed());
}

TEST(Listing, KeepsWhatCameBeforeABadLine) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"DRAW_TEAPOT", "unknown word 'DRAW_TEAPOT'"},
           {"SET_CONTEXT_REG DB_NOPE=1", "gfx9 has no context register"},
           {"SET_SH_REG SET_CONTEXT_REG DRAW_INDEX_2", "'SET_CONTEXT_REG' starts another packet"},
           {"NOP it_draw_index_2 indices=3", "starts another packet"},
           {"SET_SH_REG DRAW_INDX_2", "unknown word 'draw_indx_2'"},
           {"EVENT_WRITE PS_PARTIAL_FLSH", "unknown word 'ps_partial_flsh'"},
           {"EVENT_WRITE CS_PARTIAL_FLUSH PS_PARTIAL_FLUSH", "takes one event"},
           {"ACQUIRE_MEM PSW", "takes PWS"},
           {"NUM_INSTANCES 2 3", "takes one number"},
           {"DRAW_INDEX_2 colour=3", "unknown word 'colour'"},
           {"DRAW_INDEX_2 indices=-3", "needs a whole number"},
           {"DRAW_INDEX_2 cycles=1,000", "needs a whole number"},
           {"DRAW_INDEX_2 cycles=99999999999", "needs a whole number"},
           {"DISPATCH_DIRECT groups=1,2,3,4", "up to three"},
           {"SET_CONTEXT_REG DB_EQAA=", "has no value"}}) {
    const Capture capture = loadContents("DRAW_INDEX_2\n\n" + line + "\nDRAW_INDEX_2\n");
    EXPECT_FALSE(capture.complete());
    EXPECT_EQ(capture.eventCount(), 1U);
    EXPECT_THAT(capture.notes.at(0).text, testing::AllOf(HasSubstr("line 3: "), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace rollscope::test
