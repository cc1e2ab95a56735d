// When each engine saw the draws and dispatches from which waves can come.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "capture_format/sqtt/engine_trace.h"

namespace rollscope::trace {

// A launcher is what waves of one origin can come from: a queue's dispatches, or the draws.
inline constexpr std::size_t kDrawLauncher = sqtt::kQueueCount;
inline constexpr std::size_t kLauncherCount = sqtt::kQueueCount + 1;

inline bool isLaunch(const sqtt::Token& token) {
  return token.kind == sqtt::Token::Kind::kDispatch || token.kind == sqtt::Token::Kind::kDraw;
}

inline std::size_t launcherOf(const sqtt::Token& launch) {
  return launch.kind == sqtt::Token::Kind::kDraw ? kDrawLauncher : launch.queue;
}

inline std::size_t launcherOf(const sqtt::Origin& origin) {
  return origin.stage == sqtt::Stage::kCompute || origin.stage == sqtt::Stage::kAsyncCompute ? origin.queue
                                                                                             : kDrawLauncher;
}

// When an engine saw each launch, in its own cycles.
using LaunchCycles = std::array<std::vector<std::uint64_t>, kLauncherCount>;

inline LaunchCycles launchCycles(const sqtt::EngineTrace& stream) {
  LaunchCycles cycles;
  for (const sqtt::Token& token : stream.tokens) {
    if (isLaunch(token)) {
      cycles[launcherOf(token)].push_back(token.cycles);
    }
  }
  return cycles;
}

}  // namespace rollscope::trace
