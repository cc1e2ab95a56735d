#include "capture_format/sqtt/markers/parser.h"

#include "capture_format/support/bytes.h"

namespace rollscope::markers {
namespace {

enum Kind : std::uint32_t {
  kEvent = 0,
  kCommandBufferStart = 1,
  kCommandBufferEnd = 2,
  kBarrierStart = 3,
  kBarrierEnd = 4,
  kLabel = 5,
  kApiCall = 6,
  kPresent = 8,
  kLayoutTransition = 9,
  kPipelineBind = 12,
};

constexpr std::size_t kNoLength = 0;

// In a barrier's end. Its second word has the waits for timestamps.
constexpr std::uint32_t kWaitsForEndOfPipe = 1U << 27;
constexpr std::uint32_t kDrainsPixels = 1U << 29;

std::size_t labelLength(Words words) {
  const std::uint32_t action = bitsOf(words[0], 19, 12);
  if (action > static_cast<std::uint32_t>(Label::Action::kObjectName)) {
    return kNoLength;
  }
  if (static_cast<Label::Action>(action) == Label::Action::kPop) {
    return 1;
  }
  if (words.size() < 2) {
    return 2;
  }
  return words[1] > kMaxLabelBytes ? kNoLength : 2 + (words[1] + 3) / 4;
}

// The marker's length in words, as far as those read so far tell it.
std::size_t markerLength(Words words) {
  const std::size_t extra = bitsOf(words[0], 6, 4);
  switch (bitsOf(words[0], 3, 0)) {
    case kEvent:
      return (bitsOf(words[0], 31, 31) != 0 ? 6 : 3) + extra;
    case kCommandBufferStart:
      return 4 + extra;
    case kCommandBufferEnd:
    case kPipelineBind:
      return 3 + extra;
    case kBarrierStart:
    case kBarrierEnd:
    case kLayoutTransition:
      return 2 + extra;
    case kApiCall:
    case kPresent:
      return 1 + extra;
    case kLabel:
      return labelLength(words);
    default:
      return kNoLength;
  }
}

Event decodeEvent(Words words) {
  Event event{.type = bitsOf(words[0], 30, 7), .command_buffer = bitsOf(words[1], 19, 0), .command = words[2]};
  if (bitsOf(words[0], 31, 31) != 0) {
    event.groups = {words[3], words[4], words[5]};
  }
  return event;
}

Label decodeLabel(Words words) {
  Label label{.action = static_cast<Label::Action>(bitsOf(words[0], 19, 12))};
  if (words.size() > 2) {
    // Mesa rounds the length up to whole words and pads with zeros.
    const std::string_view text = asText(asBytes(words.subspan(2))).substr(0, words[1]);
    label.text = text.substr(0, text.find('\0'));
  }
  return label;
}

Marker decodeMarker(Words words) {
  const std::uint32_t id = bitsOf(words[0], 26, 7);
  switch (bitsOf(words[0], 3, 0)) {
    case kEvent:
      return decodeEvent(words);
    case kCommandBufferStart:
      return CommandBufferStart{id, bitsOf(words[0], 31, 27)};
    case kCommandBufferEnd:
      return CommandBufferEnd{id};
    case kBarrierStart:
      return BarrierStart{words[1]};
    case kBarrierEnd:
      return BarrierEnd{(words[0] & (kWaitsForEndOfPipe | kDrainsPixels)) != 0 || bitsOf(words[1], 29, 27) != 0,
                        bitsOf(words[1], 25, 10)};
    case kLabel:
      return decodeLabel(words);
    case kApiCall:
      return ApiCall{id, bitsOf(words[0], 27, 27) != 0};
    case kLayoutTransition:
      return LayoutTransition{bitsOf(words[0], 14, 7)};
    case kPipelineBind:
      return PipelineBind{bitsOf(words[0], 7, 7) != 0, std::uint64_t{words[2]} << 32 | words[1]};
    default:
      return Present{};
  }
}

}  // namespace

std::optional<Marker> Parser::feed(std::uint32_t word) {
  words_.push_back(word);
  const std::size_t length = markerLength(words_);
  if (words_.size() < length) {
    return std::nullopt;
  }
  Marker marker = length == kNoLength ? Marker(Unknown{words_[0]}) : decodeMarker(words_);
  words_.clear();
  return marker;
}

}  // namespace rollscope::markers
