#include "capture_format/pm4/text/umr_dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "capture_format/pm4/packet.h"
#include "capture_format/support/text.h"

namespace rollscope::pm4 {
namespace {

// "[1@0x00001000 + 0x0008] [ 0x00000001] |---> gfx1030.mmPA_SC_VPORT_SCISSOR_0_TL=0x1"
struct UmrLine {
  std::uint64_t address = 0;
  std::size_t index = 0;  // of the word in its buffer
  std::uint32_t word = 0;
  std::string_view text;

  bool opensPacket() const { return contains(text, " Opcode "); }
  std::string_view field() const { return textAfter(text, "> ").substr(0, textAfter(text, "> ").find('=')); }
};

std::optional<UmrLine> umrLine(std::string_view line) {
  const std::string_view address = textAfter(line, "@0x");
  const std::string_view offset = textAfter(address, " + 0x");
  const std::string_view word = textAfter(textAfter(offset, "["), "0x");
  const auto base = leadingInteger<std::uint64_t>(address, 16);
  const auto bytes = leadingInteger<std::uint32_t>(offset, 16);
  const auto value = leadingInteger<std::uint32_t>(word, 16);
  const std::string_view text = textAfter(word, "]");
  if (!base || !bytes || !value || !(contains(text, " Opcode ") || contains(text, "|--"))) {
    return std::nullopt;
  }
  return UmrLine{*base, *bytes / 4, *value, text};
}

class UmrParser {
 public:
  explicit UmrParser(const FindRegister& find_register) : find_register_(find_register) {}

  void take(std::string_view text) {
    ++line_;
    if (const std::string_view banner = textAfter(text, "Decoding IB at "); !banner.empty()) {
      closeBuffer();
      declared_words_ = leadingInteger<std::size_t>(textAfter(banner, " of ")).value_or(0);
      skipping_ = !contains(banner, "(type 4)");
      dump_.other_queue_blocks += skipping_ ? 1 : 0;
      saw_banner_ = true;
    } else if (contains(text, "Done decoding IB")) {
      if (!declared_words_) {
        damage("a buffer ends that has no opening banner, so it has lost its top");
      }
      closeBuffer(true);
      saw_banner_ = true;
    } else if (const auto line = umrLine(text); line && !skipping_) {
      if (line->opensPacket()) {
        openPacket(*line);
      } else {
        addField(*line);
      }
    }
  }

  ParsedPackets finish() {
    closeBuffer();
    if (first_loose_line_ != 0) {
      dump_.notes.push_back(
          {saw_banner_, saw_banner_ ? fmt::format("line {}: these packets have no opening banner", first_loose_line_)
                                    : std::string(kPieceNote)});
    }
    return std::move(dump_).join();
  }

 private:
  void openPacket(const UmrLine& line) {
    closePacket();
    if (!declared_words_ && first_loose_line_ == 0) {
      first_loose_line_ = line_;
    }
    if (line.index != end_index_ && (buffer_.address || declared_words_)) {
      damage(fmt::format("a packet was due at offset {:#x}, so lines are missing", 4 * end_index_));
    }
    // Words that umr does not print are zeros, so a few lines could ask for a great deal of memory.
    words_ += packetWords(line.word);
    if (packetWords(line.word) == 0 || words_ > kFreeWords + kWordsPerLine * line_) {
      damage(fmt::format("{:08x} is not a packet header that can be followed", line.word));
      skipping_ = true;
      return;
    }
    buffer_.address = line.address;
    packet_.assign(packetWords(line.word), 0);
    packet_[0] = line.word;
    end_index_ = line.index + packet_.size();
  }

  void addField(const UmrLine& line) {
    const std::size_t first_index = end_index_ - packet_.size();
    if (line.index < first_index || line.index >= end_index_) {
      damage("this word belongs to no packet, so lines are missing");
      return;
    }
    if (line.index <= first_index + last_shown_) {
      return;
    }
    last_shown_ = line.index - first_index;
    packet_[last_shown_] = line.word;
    ++words_shown_;
    if (roleOf(opcodeOf(packet_[0])) == Role::kContext && contains(line.field(), ".")) {
      // The name follows "mm" or, from gfx11, "reg".
      const std::string name = upperCase(textAfter(line.field(), "."));
      if (const auto reg =
              find_register_(name.substr(name.starts_with("MM") ? 2 : (name.starts_with("REG") ? 3 : 0)))) {
        appendPacket(named_writes_, Opcode::kSetContextReg, {*reg, line.word});
      }
    }
  }

  void closePacket() {
    const bool sets_context = packet_.size() > 1 && roleOf(opcodeOf(packet_[0])) == Role::kContext &&
                              opcodeOf(packet_[0]) != Opcode::kClearState;
    std::vector<std::uint32_t>& words = buffer_.words;
    if (sets_context && words_shown_ + 1 < packet_.size()) {
      words.insert(words.end(), named_writes_.begin(), named_writes_.end());
      if (named_writes_.empty() || named_writes_.size() / 3 + 2 < packet_.size()) {
        appendPacket(words, Opcode::kSetContextReg, {0});  // changes something unknown
      }
    } else {
      words.insert(words.end(), packet_.begin(), packet_.end());
    }
    packet_.clear();
    named_writes_.clear();
    words_shown_ = last_shown_ = 0;
  }

  void closeBuffer(bool by_banner = false) {
    closePacket();
    if (declared_words_ && !skipping_ && !by_banner) {
      damage("the dump is cut short inside a buffer");
    } else if (!skipping_ && end_index_ < declared_words_.value_or(0)) {
      damage(fmt::format("the buffer declares {} words but holds {}", declared_words_.value_or(0), end_index_));
    }
    dump_.buffers.push_back(std::exchange(buffer_, {}));
    declared_words_.reset();
    end_index_ = 0;
    skipping_ = false;
  }

  void damage(std::string_view cause) { dump_.damage(fmt::format("line {}: {}", line_, cause)); }

  static constexpr std::size_t kFreeWords = std::size_t{1} << 22;
  static constexpr std::size_t kWordsPerLine = 64;

  const FindRegister& find_register_;
  Dump dump_;
  std::size_t line_ = 0;
  std::size_t words_ = 0;
  std::size_t first_loose_line_ = 0;
  bool saw_banner_ = false;

  Dump::Buffer buffer_;
  std::optional<std::size_t> declared_words_;  // absent without a banner
  std::size_t end_index_ = 0;
  bool skipping_ = false;

  std::vector<std::uint32_t> packet_;
  std::vector<std::uint32_t> named_writes_;  // a packet of three words for each register that was found
  std::size_t words_shown_ = 0;
  std::size_t last_shown_ = 0;
};

}  // namespace

bool isUmrDump(Bytes bytes) {
  return anyLine(bytes, kLinesOfOtherOutput, [](std::string_view line) { return umrLine(line).has_value(); });
}

std::string umrChip(Bytes bytes) {
  std::string chip;
  anyLine(bytes, kLinesOfOtherOutput, [&](std::string_view text) {
    const std::string_view field = umrLine(text).value_or(UmrLine{}).field();
    chip = field.starts_with("gfx") && contains(field, ".") ? field.substr(0, field.find('.')) : "";
    return !chip.empty();
  });
  return chip;
}

ParsedPackets parseUmrDump(TextLines lines, const FindRegister& find_register) {
  UmrParser parser(find_register);
  while (const auto line = lines.next()) {
    parser.take(*line);
  }
  return parser.finish();
}

}  // namespace rollscope::pm4
