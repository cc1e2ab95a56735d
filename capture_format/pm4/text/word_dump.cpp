#include "capture_format/pm4/text/word_dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "capture_format/pm4/packet.h"
#include "capture_format/support/text.h"

namespace rollscope::pm4 {
namespace {

struct Banner {
  enum class Kind : std::uint8_t { kBegin, kEnd, kNested, kPal };
  Kind kind = Kind::kBegin;
  bool other_queue = false;
  std::optional<std::size_t> words;  // Mesa's count the words so far, and PAL's those that follow
  std::optional<std::uint64_t> address;
};

bool namesOtherQueue(std::string_view title) {
  constexpr std::string_view kQueues[] = {" compute", " sdma", " dma", " vcn", " uvd", " vce", " vpe", " ace ", " ce "};
  return std::any_of(std::begin(kQueues), std::end(kQueues), [&](auto name) { return contains(title, name); });
}

// "---- Main IB begin - GFX ----" or "---- GFX end (dw = 2982) ----". Programs print such lines too.
std::optional<Banner> mesaBanner(std::string_view line) {
  if (!contains(line, "---- ")) {
    return std::nullopt;
  }
  const std::string text = lowerCase(line);
  for (std::string_view rest = textAfter(text, "---- "); !rest.empty(); rest = textAfter(rest, "---- ")) {
    const std::string title =
        fmt::format(" {} ", rest.substr(0, std::min(rest.substr(0, 80).find("--"), std::size_t{80})));
    const std::size_t verb = std::min(title.find(" begin "), title.find(" end "));
    if (verb == std::string::npos) {
      continue;
    }
    const std::string name = title.substr(0, verb + 1);
    const std::string_view queue = textAfter(title, " -");
    if (name == " nested ") {
      return Banner{Banner::Kind::kNested};
    }
    if (contains(name, " ib ") || contains(name, " ib2") || name == " gfx " || contains(title, "(dw = ") ||
        queue.starts_with(" gfx") || namesOtherQueue(queue)) {
      return Banner{title[verb + 1] == 'b' ? Banner::Kind::kBegin : Banner::Kind::kEnd, namesOtherQueue(title),
                    leadingInteger<std::size_t>(textAfter(title, "(dw = "))};
    }
  }
  return std::nullopt;
}

// "# Universal Queue - DE Command length = 18" or "# IB2 - Command Length: 6 - IB2 GPU VA: 00000001000A0000".
std::optional<Banner> palBanner(std::string_view line) {
  const std::size_t at = line.find(" Command ");
  const std::size_t start = at == std::string_view::npos ? at : line.rfind('#', at);
  if (start == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string title = lowerCase(line.substr(start));
  const std::string_view count = textAfter(title, title.starts_with("# ib2") ? " length: " : " length = ");
  const auto words = leadingInteger<std::size_t>(count);
  return words ? std::optional(Banner{Banner::Kind::kPal, namesOtherQueue(title), words,
                                      leadingInteger<std::uint64_t>(textAfter(count, " va: "), 16)})
               : std::nullopt;
}

std::optional<Banner> bannerIn(std::string_view line) {
  const auto banner = mesaBanner(line);
  return banner ? banner : palBanner(line);
}

// A log's prefix changes from line to line, but it keeps its number of fields (runs of letters and
// digits) and the punctuation that it ends in.
struct WordPlace {
  std::size_t field = 0;
  char punctuation = 0;
  bool with_0x = false;
  bool operator==(const WordPlace&) const = default;
};

struct HexWord {
  std::uint32_t value = 0;
  WordPlace place;
  std::string_view rest;

  std::string_view name() const { return packetWords(value) > 1 ? opcodeName(opcodeOf(value)) : ""; }
  // A log may have spelt out the colour escape before the name.
  bool isNamedHeader() const { return !name().empty() && contains(rest.substr(0, name().size() + 12), name()); }
  bool isBareHeader() const { return rest.empty() && !name().empty(); }
};

// The fields of eight hex digits that stand alone, before the values that Mesa decodes.
void findHexWords(std::string_view line, std::vector<HexWord>& found) {
  found.clear();
  std::size_t field = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::size_t first = at;
    while (at < line.size() && (isAlphanumeric(line[at]) || line[at] == '_')) {
      ++at;
    }
    if (at == first) {
      continue;
    }
    const std::string_view text = line.substr(first, at - first);
    const bool with_0x = text.size() == 10 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const std::string_view before = line.substr(0, first);
    if ((text.size() == 8 || with_0x) && (at == line.size() || line[at] == ' ') &&
        (first == 0 || contains(" >|:]", before.substr(first - 1))) && !before.ends_with(" = ") &&
        !before.ends_with("<- ")) {
      if (const auto value = parseInteger<std::uint32_t>(text.substr(text.size() - 8), 16)) {
        const std::size_t last = before.find_last_not_of(" >");
        const char punctuation = last == std::string_view::npos || isAlphanumeric(before[last]) ? '\0' : before[last];
        found.push_back({*value,
                         {field, punctuation, with_0x},
                         line.substr(std::min(line.find_first_not_of(' ', at), line.size()))});
      }
    }
    ++field;
  }
}

class WordDumpParser {
 public:
  void take(std::string_view line) {
    ++line_;
    findHexWords(line, found_);
    const auto banner = bannerIn(line);
    // Other output without a line end may stand before a banner, and so may a block's last word.
    if (!found_.empty() && state_ != State::kSkipping && (!banner || insidePacket())) {
      takeWords();
    }
    if (banner) {
      takeBanner(*banner);
    } else if (dump_.chip.empty() && state_ == State::kOutside) {
      dump_.chip = textAfter(line, "Device name: ");
    }
  }

  bool hasPacket() const { return packet_start_ > 0 || (packet_end_ > 0 && !insidePacket()); }

  ParsedPackets finish() {
    if (state_ == State::kBlock && !pal_words_) {
      damage("the dump is cut short inside a block");
    }
    closeRun();
    if (first_loose_line_ != 0 && saw_banner_) {
      dump_.damage(fmt::format("line {}: these packets have no opening banner, so their block has lost its top",
                               first_loose_line_));
    } else if (first_loose_line_ != 0) {
      dump_.notes.push_back({false, std::string(kPieceNote)});
    }
    return std::move(dump_).join();
  }

 private:
  // Loose packets are those outside any block.
  enum class State : std::uint8_t { kOutside, kLoose, kBlock, kSkipping };

  bool insidePacket() const { return run_.words.size() < packet_end_; }

  void takeWords() {
    const auto last = [&](auto matches) {
      const auto found = std::find_if(found_.rbegin(), found_.rend(), matches);
      return found == found_.rend() ? nullptr : &*found;
    };
    const HexWord* word = last([](const HexWord& each) { return each.isNamedHeader(); });
    const bool named = word != nullptr;
    if (named && insidePacket()) {
      dropUnfinishedPacket();
      dump_.damage(fmt::format("line {}: the packet before this one has lost words", line_));
    }
    if (!named && !places_) {
      word = last([&](const HexWord& each) {
        return state_ == State::kOutside ? each.isBareHeader() : packetWords(each.value) != 0;
      });
    }
    if (word != nullptr) {
      learn(*word, named);
    } else if (!places_) {
      // Until the prefix is known, any such word may be the block's own.
      stray_line_ = stray_line_ != 0 && state_ != State::kOutside ? stray_line_ : line_;
      stray_ = {found_.back().value, found_.back().place};
      return;
    }
    for (const WordPlace& place : places_.value_or(Places{})) {
      word = word != nullptr ? word : last([&](const HexWord& each) { return each.place == place; });
    }
    if (word != nullptr) {
      addWord(word->value);
    }
  }

  void learn(const HexWord& header, bool named) {
    if (!places_ && stray_line_ != 0 && stray_.place == header.place && (named || state_ == State::kBlock)) {
      dump_.damage(fmt::format("line {}: {:08x} is not a packet header", stray_line_, stray_.value));
    }
    stray_line_ = 0;
    if (state_ == State::kOutside) {
      state_ = State::kLoose;
      run_line_ = line_;
    }
    sure_ |= named;
    // The place before is kept too, since one line may have had other output in front of it.
    if (!places_ || places_->front() != header.place) {
      places_ = Places{header.place, places_ ? places_->front() : header.place};
    }
  }

  void addWord(std::uint32_t word) {
    if (!insidePacket()) {
      if (packetWords(word) == 0) {
        damage(fmt::format("{:08x} is not a packet header", word));
        return;
      }
      packet_start_ = packet_end_;
      packet_end_ += packetWords(word);
    }
    run_.words.push_back(word);
    if (run_.words.size() == pal_words_) {
      closeRun();
    }
  }

  void takeBanner(const Banner& banner) {
    if (banner.kind == Banner::Kind::kNested) {
      // Mesa prints a called buffer in the place of its call, so nothing is missing.
      if (hasPacket() && !insidePacket() && opcodeOf(run_.words[packet_start_]) == Opcode::kIndirectBuffer) {
        run_.words[packet_start_] = (run_.words[packet_start_] & ~0xFF00U) | static_cast<unsigned>(Opcode::kNop) << 8;
      }
      return;
    }
    saw_banner_ = true;
    if (banner.kind == Banner::Kind::kEnd) {
      endBlock(banner);
      return;
    }
    if (state_ == State::kBlock && !pal_words_) {
      damage("a block begins inside another, as happens when two threads dump at once");
    } else if (state_ == State::kOutside && banner.kind == Banner::Kind::kPal && stray_line_ + 1 == line_ &&
               stray_line_ != 0 && stray_.place.with_0x) {
      dump_.damage(fmt::format("line {}: this word has no opening banner, so its block has lost its top", stray_line_));
    }
    closeRun();
    dump_.other_queue_blocks += banner.other_queue ? 1 : 0;
    state_ = banner.other_queue ? State::kSkipping : State::kBlock;
    declared_start_ = banner.words.value_or(0);
    if (banner.kind == Banner::Kind::kPal) {
      pal_words_ = banner.words;
      run_.address = banner.address;
      dump_.chains_are_inline = true;
    }
  }

  void endBlock(const Banner& banner) {
    if (state_ == State::kOutside || (state_ == State::kLoose && banner.other_queue)) {
      run_ = {};
      packet_start_ = packet_end_ = 0;
      damage("a block ends that has no opening banner, so it has lost its top");
    } else if (state_ == State::kBlock && banner.other_queue) {
      damage("another queue's block ends inside this one, as happens when two threads dump at once");
      return;
    } else if (state_ == State::kBlock && !insidePacket() && banner.words &&
               *banner.words - declared_start_ != run_.words.size()) {
      // A block that goes on through chained chunks declares the words of them all.
      damage(
          fmt::format("the block declares {} words but holds {}", *banner.words - declared_start_, run_.words.size()));
    }
    sure_ = true;
    closeRun();
  }

  void closeRun() {
    // One bare word that looked like a header was the program's own output.
    const bool mistaken = state_ == State::kLoose && !sure_ && !hasPacket();
    if (state_ == State::kLoose && !mistaken && first_loose_line_ == 0) {
      first_loose_line_ = run_line_;
    }
    if (state_ == State::kBlock && pal_words_.value_or(0) > run_.words.size()) {
      damage(fmt::format("the block declares {} words but holds {}", pal_words_.value_or(0), run_.words.size()));
    } else if (insidePacket() && !mistaken) {
      damage("the block ends inside a packet");
    } else if (state_ == State::kBlock && stray_line_ != 0) {
      dump_.damage(fmt::format("line {}: {:08x} is not a packet header", stray_line_, stray_.value));
    }
    dropUnfinishedPacket();
    if (!run_.words.empty()) {
      dump_.buffers.push_back(std::move(run_));
    }
    run_ = {};
    state_ = State::kOutside;
    places_.reset();
    pal_words_.reset();
    packet_start_ = packet_end_ = stray_line_ = 0;
    sure_ = false;
  }

  void dropUnfinishedPacket() {
    if (insidePacket()) {
      run_.words.resize(packet_start_);
      packet_end_ = packet_start_;
    }
  }

  // The rest of the block is left out.
  void damage(std::string_view cause) {
    dropUnfinishedPacket();
    state_ = State::kSkipping;
    dump_.damage(fmt::format("line {}: {}", line_, cause));
  }

  using Places = std::array<WordPlace, 2>;

  Dump dump_;
  std::vector<HexWord> found_;
  std::size_t line_ = 0;
  std::size_t first_loose_line_ = 0;
  bool saw_banner_ = false;

  // Of the block, or the loose packets, being read.
  State state_ = State::kOutside;
  Dump::Buffer run_;
  std::optional<Places> places_;
  std::optional<std::size_t> pal_words_;
  std::size_t declared_start_ = 0;
  std::size_t run_line_ = 0;
  std::size_t packet_start_ = 0;
  std::size_t packet_end_ = 0;
  std::size_t stray_line_ = 0;  // of a word before the first header
  HexWord stray_;
  bool sure_ = false;  // that these are packets
};

}  // namespace

bool isWordDump(Bytes bytes) {
  std::vector<HexWord> found;
  return anyLine(bytes, kLinesOfOtherOutput, [&](std::string_view line) {
    findHexWords(line, found);
    return bannerIn(line) || std::any_of(found.begin(), found.end(), std::mem_fn(&HexWord::isNamedHeader));
  });
}

bool isBareWordDump(Bytes bytes) {
  WordDumpParser parser;
  return anyLine(bytes, 1000, [&](std::string_view line) {
    parser.take(line);
    return parser.hasPacket();
  });
}

ParsedPackets parseWordDump(TextLines lines) {
  WordDumpParser parser;
  while (const auto line = lines.next()) {
    parser.take(*line);
  }
  return parser.finish();
}

}  // namespace rollscope::pm4
