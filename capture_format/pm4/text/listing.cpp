#include "capture_format/pm4/text/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "capture_format/pm4/annotation.h"
#include "capture_format/support/text.h"

namespace rollscope::pm4 {
namespace {

struct Argument {
  std::string key;    // upper case
  std::string value;  // empty if there was no '='
};
using Arguments = std::vector<Argument>;

std::string quotedWord(std::string_view word) {
  constexpr std::size_t kLongest = 48;
  return fmt::format("'{}{}'", word.substr(0, kLongest), word.size() > kLongest ? "..." : "");
}

// Splits at spaces, but not at those around '=' or inside a list of numbers.
std::vector<std::string> splitWords(std::string_view statement) {
  std::vector<std::string> words;
  while (!statement.empty()) {
    const std::string_view word = takeUntil(statement, ' ');
    if (word.empty()) {
      continue;
    }
    const bool number = word[0] >= '0' && word[0] <= '9' && word.find('=') == std::string_view::npos;
    if (words.size() > 1 &&
        (word[0] == '=' || word[0] == ',' || words.back().back() == '=' || (words.back().back() == ',' && number))) {
      words.back() += word;
    } else {
      words.emplace_back(word);
    }
  }
  for (std::string& word : words) {
    if (word.size() > 1 && word.back() == ',') {
      word.pop_back();
    }
  }
  return words;
}

std::optional<std::uint32_t> parseNumber(std::string_view text) {
  return text.starts_with("0X") ? parseInteger<std::uint32_t>(text.substr(2), 16) : parseInteger<std::uint32_t>(text);
}

Result<std::uint32_t> countOf(const Argument& argument) {
  if (const auto number = parseNumber(argument.value)) {
    return *number;
  }
  return fail(fmt::format("{} needs a whole number from 0 to 4294967295, not {}", lowerCase(argument.key),
                          quotedWord(lowerCase(argument.value))));
}

// A register takes a whole number, or a float if there is a point.
Result<std::uint32_t> registerValueOf(const Argument& argument) {
  const std::string& text = argument.value;
  float real = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), real);
  if (text.find('.') != std::string::npos && parsed.ec == std::errc() && parsed.ptr == text.data() + text.size()) {
    return std::bit_cast<std::uint32_t>(real);
  }
  if (const auto number = parseNumber(text)) {
    return *number;
  }
  return fail(
      fmt::format("{} needs a 32-bit value such as 0x76 or 1.5, not {}", argument.key, quotedWord(lowerCase(text))));
}

tl::unexpected<Error> unknownArgument(const Argument& argument, std::string_view choices) {
  return fail(fmt::format("unknown word {}; this packet takes {}", quotedWord(lowerCase(argument.key)), choices));
}

// Without its comment, or the marks that quote it in an e-mail.
std::string_view statementsOf(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("> "), line.size()));
  return line.substr(0, std::min(line.find('#'), line.find("//")));
}

std::optional<Opcode> packetNamed(std::string_view word) {
  const std::string name = upperCase(word);
  return findOpcode(std::string_view(name).substr(name.starts_with("IT_") ? 3 : (name.starts_with("PKT3_") ? 5 : 0)));
}

// The registers outside the context have no table here, so they are known by the blocks that they belong to.
bool namesOtherRegister(std::string_view word) {
  constexpr std::string_view kBlocks[] = {"COMPUTE", "CP",  "DB",  "GDS", "GE", "GRBM", "IA",
                                          "PA",      "RLC", "SPI", "SQ",  "TA", "VGT",  "WD"};
  return std::find(std::begin(kBlocks), std::end(kBlocks), word.substr(0, word.find('_'))) != std::end(kBlocks);
}

class Assembler {
 public:
  explicit Assembler(const ListingNames& names) : names_(names) {}

  std::vector<std::uint32_t>& words() { return words_; }

  Status assembleLine(std::string_view line) {
    line = statementsOf(line);
    while (!line.empty()) {
      const std::vector<std::string> statement = splitWords(takeUntil(line, ';'));
      const std::size_t before = words_.size();
      if (Status status = statement.empty() ? Status() : assemble(statement); !status) {
        words_.resize(before);
        return status;
      }
    }
    return {};
  }

 private:
  Status assemble(const std::vector<std::string>& statement) {
    const auto opcode = packetNamed(statement[0]);
    if (!opcode) {
      return fail(
          fmt::format("unknown word {}; a line starts with a packet name such as SET_CONTEXT_REG or DRAW_INDEX_2",
                      quotedWord(statement[0])));
    }
    Arguments arguments;
    for (std::size_t i = 1; i < statement.size(); ++i) {
      std::string_view value = statement[i];
      const std::string_view key = takeUntil(value, '=');
      if (statement[i].ends_with('=')) {
        return fail(fmt::format("{} has no value", quotedWord(statement[i])));
      }
      if (packetNamed(key)) {
        return fail(fmt::format("{} starts another packet; put a ; or a new line before it", quotedWord(key)));
      }
      arguments.push_back({upperCase(key), upperCase(value)});
    }
    switch (roleOf(*opcode)) {
      case Role::kContext:
        return contextPacket(*opcode, arguments);
      case Role::kDraw:
        return draw(*opcode, arguments);
      case Role::kDispatch:
        return dispatch(*opcode, arguments);
      default:
        return otherPacket(*opcode, arguments);
    }
  }

  Result<RegisterId> registerOf(const std::string& name) const {
    const std::uint32_t offset = parseNumber(name).value_or(0) - kContextBaseBytes;
    if (offset % 4 == 0 && offset / 4 < kContextRegisters) {
      return static_cast<RegisterId>(offset / 4);
    }
    return names_.find_register(name).map_error(
        [&](const Error& why) { return Error{fmt::format("unknown word {}; {}", quotedWord(name), why.message)}; });
  }

  Status contextPacket(Opcode opcode, Arguments arguments) {
    if (opcode == Opcode::kClearState) {
      appendPacket(words_, opcode, {0});
      return arguments.empty() ? Status() : unknownArgument(arguments[0], "nothing more");
    }
    Result<std::uint32_t> mask = ~0U;
    if (opcode == Opcode::kContextRegRmw && !arguments.empty() && arguments.back().key == "MASK") {
      mask = countOf(arguments.back());
      arguments.pop_back();
    }
    if (!mask) {
      return fail(mask.error());
    }
    if (arguments.empty()) {
      appendPacket(words_, Opcode::kSetContextReg, {0});
    }
    for (const Argument& argument : arguments) {
      const auto reg = registerOf(argument.key);
      const auto value = argument.value.empty() ? Result<std::uint32_t>(0) : registerValueOf(argument);
      if (!reg || !value) {
        return fail(reg ? value.error() : reg.error());
      }
      if (argument.value.empty()) {
        appendPacket(words_, Opcode::kLoadContextRegIndex, {0, 0, *reg, 1});
      } else {
        appendPacket(words_, Opcode::kContextRegRmw, {*reg, *mask, *value});
      }
    }
    return {};
  }

  Status draw(Opcode opcode, const Arguments& arguments) {
    std::optional<std::uint32_t> count;
    std::uint32_t instances = instances_;
    for (const Argument& argument : arguments) {
      const bool is_count = argument.key == "INDICES" || argument.key == "VERTICES" || argument.key == "COUNT";
      if (!is_count && argument.key != "INSTANCES" && argument.key != "CYCLES") {
        return unknownArgument(argument, "indices=, vertices=, instances= and cycles=");
      }
      const auto number = countOf(argument);
      if (!number) {
        return fail(number.error());
      }
      if (is_count) {
        count = *number;
      } else if (argument.key == "INSTANCES") {
        instances = *number;
      } else {
        annotate(Annotation::kCycles, *number);
      }
    }
    if (!count) {
      annotate(Annotation::kUnknownSize, 0);
    }
    appendPacket(words_, Opcode::kNumInstances, {instances});
    // Each direct draw keeps its count in another word, so all of them get it.
    const std::uint32_t size = count.value_or(0);
    appendPacket(words_, opcode, {size, size, size, size, 0});
    return {};
  }

  Status dispatch(Opcode opcode, const Arguments& arguments) {
    std::array<std::uint32_t, 4> body{1, 1, 1, 1};
    bool sized = false;
    for (const Argument& argument : arguments) {
      if (argument.key == "CYCLES") {
        if (Status status = countOf(argument).map([&](std::uint32_t cycles) { annotate(Annotation::kCycles, cycles); });
            !status) {
          return status;
        }
        continue;
      }
      if (argument.key != "GROUPS") {
        return unknownArgument(argument, "groups=X,Y,Z and cycles=");
      }
      std::string_view rest = argument.value;
      for (std::size_t axis = 0; axis == 0 || !rest.empty(); ++axis) {
        const auto groups = parseNumber(takeUntil(rest, ','));
        if (!groups || axis == 3) {
          return fail(
              fmt::format("groups needs up to three whole numbers such as 16,1,1, not {}", quotedWord(argument.value)));
        }
        body[axis] = *groups;
      }
      sized = true;
    }
    if (!sized) {
      annotate(Annotation::kUnknownSize, 0);
    }
    appendPacket(words_, opcode, body);
    return {};
  }

  std::optional<std::uint32_t> eventNamed(std::string_view word) const {
    const auto found = std::find(names_.events.begin(), names_.events.end(), word);
    return found == names_.events.end() ? parseNumber(word)
                                        : std::optional<std::uint32_t>(found - names_.events.begin());
  }

  // Only a first argument can matter to rolls or waits. The others must not look as though they could.
  Status otherPacket(Opcode opcode, const Arguments& arguments) {
    std::uint32_t first_word = 0;
    for (const Argument& argument : arguments) {
      const bool first = &argument == arguments.data();
      const std::string& word = argument.value.empty() ? argument.key : argument.value;
      if (opcode == Opcode::kNumInstances) {
        const auto count = first ? countOf({"NUM_INSTANCES", word}) : unknownArgument(argument, "one number");
        if (!count) {
          return fail(count.error());
        }
        instances_ = *count;
      } else if (opcode == Opcode::kEventWrite) {
        const auto event = first ? eventNamed(word) : parseNumber(word);
        if (!event) {
          return unknownArgument({word}, "one event, such as PS_PARTIAL_FLUSH");
        }
        first_word = first ? *event : first_word;
      } else if (opcode == Opcode::kAcquireMem && (argument.key == "PWS" || word == "PWS")) {
        first_word = word == "0" ? 0 : kPipelineWaitBit;
      } else if (argument.value.empty() && !eventNamed(word) && !namesOtherRegister(word)) {
        return unknownArgument(argument, opcode == Opcode::kAcquireMem ? "PWS, numbers and NAME=VALUE"
                                                                       : "numbers, registers, events and NAME=VALUE");
      }
    }
    if (opcode != Opcode::kNumInstances || arguments.empty()) {
      appendPacket(words_, opcode, {first_word});
    }
    return {};
  }

  void annotate(Annotation kind, std::uint32_t value) {
    appendPacket(words_, Opcode::kNop, {kAnnotationSignature, static_cast<std::uint32_t>(kind), value});
  }

  const ListingNames& names_;
  std::vector<std::uint32_t> words_;
  std::uint32_t instances_ = 1;
};

}  // namespace

bool isListing(Bytes bytes) {
  std::string first_word;
  anyLine(bytes, kLinesOfOtherOutput, [&](std::string_view line) {
    line = statementsOf(line);
    line.remove_prefix(std::min(line.find_first_not_of("; "), line.size()));
    first_word = line.substr(0, line.find_first_of(",; "));
    return !line.empty();
  });
  return packetNamed(first_word).has_value();
}

ParsedPackets parseListing(TextLines lines, const ListingNames& names) {
  Assembler assembler(names);
  ParsedPackets parsed;
  while (const auto line = lines.next()) {
    const Status status =
        lines.lineIsCut() ? fail("it is longer than the limit of 1 MiB") : assembler.assembleLine(*line);
    if (!status) {
      parsed.notes.push_back({true, fmt::format("line {}: {}", lines.lineNumber(), status.error().message)});
      break;
    }
  }
  parsed.words = std::move(assembler.words());
  return parsed;
}

}  // namespace rollscope::pm4
