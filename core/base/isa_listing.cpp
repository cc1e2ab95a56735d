#include "core/base/isa_listing.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

// The first that fits counts.
constexpr std::pair<std::string_view, IsaWord> kMnemonicStarts[] = {
    {"s_branch", IsaWord::kBranch},       {"s_cbranch", IsaWord::kBranch},     {"s_setpc", IsaWord::kBranch},
    {"s_swappc", IsaWord::kBranch},       {"s_call", IsaWord::kBranch},        {"s_endpgm", IsaWord::kBranch},
    {"s_wait", IsaWord::kWait},           {"s_barrier", IsaWord::kWait},       {"s_nop", IsaWord::kWait},
    {"s_delay", IsaWord::kWait},          {"s_sleep", IsaWord::kWait},         {"s_load", IsaWord::kScalarMemory},
    {"s_buffer", IsaWord::kScalarMemory}, {"s_store", IsaWord::kScalarMemory}, {"s_dcache", IsaWord::kScalarMemory},
    {"s_", IsaWord::kScalarAlu},          {"v_", IsaWord::kVectorAlu},         {"ds_", IsaWord::kLdsOrExport},
    {"lds_", IsaWord::kLdsOrExport},      {"buffer_", IsaWord::kVectorMemory}, {"tbuffer_", IsaWord::kVectorMemory},
    {"global_", IsaWord::kVectorMemory},  {"flat_", IsaWord::kVectorMemory},   {"scratch_", IsaWord::kVectorMemory},
    {"image_", IsaWord::kVectorMemory},
};

bool isDigitOfIsa(char c) { return c >= '0' && c <= '9'; }
bool isInIsaWord(char c) { return isAlphanumeric(c) || c == '_' || c == '.'; }

IsaWord classOfMnemonic(std::string_view word) {
  const auto* found = std::find_if(std::begin(kMnemonicStarts), std::end(kMnemonicStarts),
                                   [word](const auto& entry) { return word.starts_with(entry.first); });
  if (found != std::end(kMnemonicStarts)) {
    return found->second;
  }
  return word == "exp" || word == "export" ? IsaWord::kLdsOrExport : IsaWord::kOther;
}

bool isIsaRegister(std::string_view word) {
  const bool numbered = (word[0] == 'v' || word[0] == 's' || word[0] == 'a') &&
                        (word.size() > 1 && (isDigitOfIsa(word[1]) || word[1] == '['));
  return numbered || word.starts_with("vcc") || word.starts_with("exec") || word == "scc" || word == "m0";
}

std::string_view withoutBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

}  // namespace

std::string_view isaClassName(IsaWord word) {
  constexpr std::array<std::string_view, kIsaClasses> kNames{
      "vector ALU", "scalar ALU", "vector memory", "scalar memory", "LDS or export", "branch", "wait"};
  return kNames.at(static_cast<std::size_t>(word));
}

std::vector<IsaSpan> isaSpans(std::string_view code) {
  if (code.starts_with(';')) {
    return {{code}};
  }
  std::vector<IsaSpan> spans;
  IsaWord mnemonic = IsaWord::kOther;
  while (!code.empty()) {
    const bool is_word = isInIsaWord(code[0]);
    std::size_t size =
        std::find_if(code.begin(), code.end(), [=](char c) { return isInIsaWord(c) != is_word; }) - code.begin();
    if (is_word && size == 1 && code.substr(1).starts_with('[')) {
      size = std::min(code.find(']'), code.size() - 1) + 1;
    }
    IsaSpan span{code.substr(0, size)};
    if (is_word && isIsaRegister(span.text)) {
      span.word = IsaWord::kRegister;
    } else if (is_word && mnemonic == IsaWord::kOther) {
      span.word = mnemonic = classOfMnemonic(span.text);
    } else if (is_word && mnemonic == IsaWord::kBranch && !code.substr(size).starts_with(':')) {
      span.word = IsaWord::kLabel;
    }
    spans.push_back(span);
    code.remove_prefix(size);
  }
  return spans;
}

std::optional<IsaWord> ListingLine::instructionClass() const {
  for (const IsaSpan& span : is_label ? std::vector<IsaSpan>() : isaSpans(code)) {
    if (span.word < IsaWord::kRegister) {
      return span.word;
    }
  }
  return std::nullopt;
}

std::array<std::size_t, kIsaClasses> countByClass(const Listing& listing) {
  std::array<std::size_t, kIsaClasses> counts{};
  for (const ListingLine& line : listing) {
    if (const std::optional<IsaWord> word = line.instructionClass()) {
      ++counts.at(static_cast<std::size_t>(*word));
    }
  }
  return counts;
}

Listing parseListing(std::string_view text) {
  Listing lines;
  std::map<std::string, std::size_t, std::less<>> labels;
  while (!text.empty()) {
    std::string_view comment = takeUntil(text, '\n');
    const std::string_view code = withoutBlanks(takeUntil(comment, ';'));
    // Where LLVM does not know the chip, Mesa prints its own listing, with bare labels.
    const std::string_view name = code.substr(0, code.size() - (code.ends_with(':') ? 1 : 0));
    const bool is_label =
        !name.empty() && (name != code || name.starts_with("BB")) && std::all_of(name.begin(), name.end(), isInIsaWord);
    if (is_label) {
      labels.emplace(name, lines.size());
    }
    if (!code.empty()) {
      lines.push_back({std::string(code), std::string(withoutBlanks(comment)), is_label});
    } else if (!withoutBlanks(comment).empty()) {
      lines.push_back({';' + std::string(comment)});
    }
  }
  for (ListingLine& line : lines) {
    for (const IsaSpan& span : isaSpans(line.code)) {
      if (const auto found = span.word == IsaWord::kLabel ? labels.find(span.text) : labels.end();
          found != labels.end() && !line.target) {
        line.target = found->second;
      }
    }
  }
  return lines;
}

}  // namespace rollscope
