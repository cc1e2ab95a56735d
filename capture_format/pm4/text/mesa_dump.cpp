#include "capture_format/pm4/text/mesa_dump.h"

#include <fmt/format.h>

#include <algorithm>

#include "capture_format/pm4/packet.h"
#include "capture_format/support/text.h"

namespace rollscope::pm4 {
namespace {

constexpr auto kNowhere = std::string_view::npos;

std::string_view withoutIndent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

// "---- Main IB begin - GFX ----" or "---- GFX end (dw = 2982) ----", in lower case; else empty.
std::string bannerOf(std::string_view line, std::string_view word) {
  if (!withoutIndent(line).starts_with("----")) {
    return {};
  }
  const std::string banner = lowerCase(line);
  return banner.find(word) != kNowhere ? banner : std::string();
}

std::optional<std::size_t> declaredWords(std::string_view banner) {
  const std::size_t at = banner.find("(dw = ");
  if (at == kNowhere) {
    return std::nullopt;
  }
  banner.remove_prefix(at + 6);
  return parseInteger<std::size_t>(takeUntil(banner, ')'));
}

std::optional<std::uint32_t> leadingWord(std::string_view line) {
  line = withoutIndent(line);
  const bool eight_long = line.size() == 8 || (line.size() > 8 && line[8] == ' ');
  return eight_long ? parseInteger<std::uint32_t>(line.substr(0, 8), 16) : std::nullopt;
}

class DumpParser {
 public:
  void take(std::string_view line, std::size_t number) {
    if (const std::string begin = bannerOf(line, " begin"); !begin.empty()) {
      beginBlock(begin, number);
    } else if (const std::string end = bannerOf(line, " end"); !end.empty()) {
      endBlock(end, number);
    } else if (const auto word = leadingWord(line); word && inside_) {
      addWord(*word, number);
    }
  }

  ParsedText finish(std::size_t last_line) {
    if (inside_) {
      damage(last_line, "the dump is cut short inside a block");
    }
    if (other_queue_blocks_ > 0) {
      out_.notes.push_back(
          {false, fmt::format("blocks of queues other than graphics were left out: {}", other_queue_blocks_)});
    }
    return std::move(out_);
  }

 private:
  void beginBlock(std::string_view banner, std::size_t number) {
    if (inside_) {
      damage(number, "a block begins inside another, as happens when two threads dump at once");
    }
    constexpr std::string_view kOtherQueues[] = {" compute", " sdma", " dma", " vcn", " uvd", " vce", " vpe", " ace "};
    const bool other = std::any_of(std::begin(kOtherQueues), std::end(kOtherQueues),
                                   [&](auto name) { return banner.find(name) != kNowhere; });
    other_queue_blocks_ += static_cast<std::size_t>(other);
    inside_ = !other;
    block_start_ = out_.words.size();
    declared_start_ = declaredWords(banner).value_or(0);
  }

  void endBlock(std::string_view banner, std::size_t number) {
    if (!inside_) {
      return;
    }
    // A block that goes on through chained chunks declares the words of them all.
    const std::size_t found = out_.words.size() - block_start_;
    const auto declared = declaredWords(banner);
    if (packet_end_ > out_.words.size()) {
      damage(number, "the block ends inside a packet");
    } else if (declared && *declared - declared_start_ != found) {
      damage(number, fmt::format("the block declares {} words but holds {}", *declared - declared_start_, found));
    }
    inside_ = false;
  }

  void addWord(std::uint32_t word, std::size_t number) {
    if (out_.words.size() == packet_end_) {
      if (packetWords(word) == 0) {
        damage(number, fmt::format("{:08x} is not a packet header", word));
        return;
      }
      packet_start_ = packet_end_;
      packet_end_ += packetWords(word);
    }
    out_.words.push_back(word);
  }

  // Drops the unfinished packet, and the rest of the block.
  void damage(std::size_t number, std::string_view cause) {
    if (packet_end_ > out_.words.size()) {
      out_.words.resize(packet_start_);
      packet_end_ = packet_start_;
    }
    inside_ = false;
    out_.notes.push_back({true, fmt::format("line {}: {}", number, cause)});
  }

  ParsedText out_;
  bool inside_ = false;
  std::size_t block_start_ = 0;
  std::size_t declared_start_ = 0;
  std::size_t packet_start_ = 0;
  std::size_t packet_end_ = 0;
  std::size_t other_queue_blocks_ = 0;
};

template <typename Predicate>
bool anyLine(Bytes bytes, std::size_t limit, Predicate matches) {
  if (!isText(bytes)) {
    return false;
  }
  TextLines lines(bytes);
  for (auto line = lines.next(); line && lines.lineNumber() <= limit; line = lines.next()) {
    if (matches(*line)) {
      return true;
    }
  }
  return false;
}

}  // namespace

// A program's own output may come first, since Mesa dumps to standard error.
bool isMesaDump(Bytes bytes) {
  return anyLine(bytes, 100'000, [](std::string_view line) { return !bannerOf(line, " begin").empty(); });
}

bool isMesaRollLog(Bytes bytes) {
  return anyLine(bytes, 3, [](std::string_view line) {
    const std::string_view first = takeUntil(line, ' ');
    return first.find("(0x") != kNowhere && first.find(')') != kNowhere && first[0] >= 'A' && first[0] <= 'Z';
  });
}

ParsedText parseMesaDump(TextLines lines) {
  DumpParser parser;
  while (const auto line = lines.next()) {
    parser.take(*line, lines.lineNumber());
  }
  return parser.finish(lines.lineNumber());
}

}  // namespace rollscope::pm4
