#include "core/analysis/instructions/walk.h"

namespace rollscope::isa {

// It has one only if more IMMED tokens come next than instructions that need one.
bool takesOptionalToken(const std::vector<Line>& lines, std::uint32_t line, const sqtt::Step* step,
                        const sqtt::Step* end) {
  constexpr int kFarthest = 256;
  const auto is_immediate = [&] { return step != end && step->is(sqtt::Category::kImmediate); };
  std::uint32_t at = lines[line].next;
  for (int passed = 0; at != kNoLine && passed < kFarthest && is_immediate(); ++passed, at = lines[at].next) {
    if (lines[at].instruction.is_plain) {
      ++step;
    } else if (lines[at].instruction.traced == code::Traced::kAlways) {
      break;
    }
  }
  return is_immediate();
}

}  // namespace rollscope::isa
