#include "capture_format/pm4/text/text_lines.h"
#include "capture_format/support/text.h"
#include "core/load/format.h"

namespace rollscope {
namespace {

bool isRollLog(Bytes bytes) {
  return pm4::anyLine(bytes, 3, [](std::string_view line) {
    const std::string_view first = takeUntil(line, ' ');
    return contains(first, "(0x") && contains(first, ")") && first[0] >= 'A' && first[0] <= 'Z';
  });
}

Status refuseRollLog(const Input& /*input*/, const LoadOptions& /*options*/, LoadSink& /*sink*/) {
  return fail(
      "line 1: this is Mesa's context-roll log, which holds no packets; record the program with `rollscope record`, "
      "or dump them with RADV_DEBUG=dumpibs");
}

bool isDevcoredump(Bytes bytes) {
  return pm4::anyLine(bytes, pm4::kLinesOfOtherOutput,
                      [](std::string_view line) { return contains(line, "AMDGPU Device Coredump"); });
}

Status refuseDevcoredump(const Input& /*input*/, const LoadOptions& /*options*/, LoadSink& /*sink*/) {
  return fail(
      "this is the kernel's devcoredump of a GPU hang, which holds registers and rings but no draws; run the program "
      "with RADV_DEBUG=hang or GALLIUM_DDEBUG and open that log, or record it with `rollscope record`");
}

}  // namespace

extern const Format kRollLogFormat{"roll-log", "", isRollLog, refuseRollLog};
extern const Format kDevcoredumpFormat{"devcoredump", "", isDevcoredump, refuseDevcoredump};

}  // namespace rollscope
