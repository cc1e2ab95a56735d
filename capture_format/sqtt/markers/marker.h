// What AMD's and Mesa's drivers write to SQ_THREAD_TRACE_USERDATA_2 and _3 to tie packets to API calls.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace rollscope::markers {

// Precedes the packets of one draw, dispatch, copy or clear. That call's state writes come before it.
struct Event {
  std::uint32_t type = 0;  // see eventName()
  std::uint32_t command_buffer = 0;
  std::uint32_t command = 0;
  std::optional<std::array<std::uint32_t, 3>> groups;  // present for a direct dispatch
  bool operator==(const Event&) const = default;
};

struct CommandBufferStart {
  std::uint32_t command_buffer = 0;
  std::uint32_t queue_family = 0;
  bool operator==(const CommandBufferStart&) const = default;
};

struct CommandBufferEnd {
  std::uint32_t command_buffer = 0;
  bool operator==(const CommandBufferEnd&) const = default;
};

struct BarrierStart {
  std::uint32_t reason = 0;  // see barrierName()
  bool operator==(const BarrierStart&) const = default;
};

struct BarrierEnd {
  bool waits_for_idle = false;  // for the end of the pipe or for pixel shaders, as pm4::waitsForIdle() has it
  std::uint32_t layout_transitions = 0;
  bool operator==(const BarrierEnd&) const = default;
};

struct Label {
  enum class Action : std::uint8_t { kInsert, kPop, kPush, kObjectName };
  Action action = Action::kInsert;
  std::string text;  // as the program gave it: it may be invalid UTF-8
  bool operator==(const Label&) const = default;
};

struct ApiCall {
  std::uint32_t call = 0;  // see apiCallName()
  bool exit = false;
  bool operator==(const ApiCall&) const = default;
};

struct Present {
  bool operator==(const Present&) const = default;
};

struct LayoutTransition {
  std::uint32_t operations = 0;  // a bit each
  bool operator==(const LayoutTransition&) const = default;
};

struct PipelineBind {
  bool compute = false;
  std::uint64_t hash = 0;
  bool operator==(const PipelineBind&) const = default;
};

// A word that starts no marker of known length. Those that follow may be out of step.
struct Unknown {
  std::uint32_t word = 0;
  bool operator==(const Unknown&) const = default;
};

using Marker = std::variant<Event, CommandBufferStart, CommandBufferEnd, BarrierStart, BarrierEnd, Label, ApiCall,
                            Present, LayoutTransition, PipelineBind, Unknown>;

}  // namespace rollscope::markers
