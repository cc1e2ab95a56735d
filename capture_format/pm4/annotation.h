// Marks by which a listing tells more about a draw than its packets can.
#pragma once

#include <cstdint>

namespace rollscope::pm4 {

// A typed listing can say things that no packet can. They travel in the stream as a NOP with the
// body {kAnnotationSignature, Annotation, value} and describe the next draw or dispatch.
inline constexpr std::uint32_t kAnnotationSignature = 0x4C4C4F52;  // "ROLL"

enum class Annotation : std::uint32_t {
  kCycles = 1,       // it takes `value` cycles
  kUnknownSize = 2,  // its size was not given
};

}  // namespace rollscope::pm4
