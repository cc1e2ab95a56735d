// What the readers of dumps and listings make of a file, and how a dump's buffers become one stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/pm4/context_state.h"
#include "capture_format/rscap/records.h"
#include "capture_format/support/result.h"

namespace rollscope::pm4 {

// Takes an upper-case name. The error says why there is no such context register.
using FindRegister = std::function<Result<RegisterId>(std::string_view name)>;

struct ParsedPackets {
  std::vector<std::uint32_t> words;  // whole packets
  std::vector<rscap::Note> notes;    // each names its line or byte
  std::string chip;                  // whatever the file calls its GPU; often empty
};

// A dump while it is being read: the graphics queue's command buffers in the order of the file.
struct Dump {
  struct Buffer {
    std::optional<std::uint64_t> address;  // by which another may call it
    std::vector<std::uint32_t> words;      // whole packets
  };

  std::vector<Buffer> buffers;
  std::vector<rscap::Note> notes;
  std::string chip;
  std::size_t other_queue_blocks = 0;
  bool chains_are_inline = false;  // what a buffer chains to simply follows it

  void damage(std::string text);

  // Puts each buffer that another calls in the place of that call.
  ParsedPackets join() &&;
};

inline constexpr std::string_view kPieceNote =
    "this is a piece of a dump with no banner, so whatever came before and after it is not counted";

}  // namespace rollscope::pm4
