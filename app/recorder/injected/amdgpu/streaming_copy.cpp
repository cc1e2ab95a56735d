#include "app/recorder/injected/amdgpu/streaming_copy.h"

#include <algorithm>
#include <array>

#if defined(__x86_64__) || defined(__i386__)
#include <smmintrin.h>
#endif

namespace rollscope::recorder {
namespace {

#if defined(__x86_64__) || defined(__i386__)
// Gives the words that are left after the last whole line. They pass through a buffer that stays in the nearest cache.
__attribute__((target("sse4.1"))) Words appendLines(Words from, std::vector<std::uint32_t>& words) {
  constexpr std::size_t kLineWords = 16;
  const std::size_t before_line = (0 - reinterpret_cast<std::uintptr_t>(from.data()) / 4) % kLineWords;
  const Words head = from.first(std::min(before_line, from.size()));
  words.insert(words.end(), head.begin(), head.end());
  alignas(64) std::array<std::uint32_t, 1024> staged;
  for (from = from.subspan(head.size()); from.size() >= kLineWords;) {
    const std::size_t count = std::min(from.size() / kLineWords * kLineWords, staged.size());
    auto* source = reinterpret_cast<__m128i*>(const_cast<std::uint32_t*>(from.data()));
    auto* target = reinterpret_cast<__m128i*>(staged.data());
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count / 4; ++i) {
      target[i] = _mm_stream_load_si128(source + i);
    }
    words.insert(words.end(), staged.data(), staged.data() + count);
    from = from.subspan(count);
  }
  return from;
}
#endif

}  // namespace

void appendFromGpuMemory(Words from, std::vector<std::uint32_t>& words) {
#if defined(__x86_64__) || defined(__i386__)
  from = __builtin_cpu_supports("sse4.1") ? appendLines(from, words) : from;
#endif
  words.insert(words.end(), from.begin(), from.end());
}

}  // namespace rollscope::recorder
