// AMD shader assembly as text, from Mesa or from LLVM: its lines, their parts, and where its branches lead.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rollscope {

// The first seven are classes of instruction, and mark the mnemonic.
enum class IsaWord : std::uint8_t {
  kVectorAlu,
  kScalarAlu,
  kVectorMemory,
  kScalarMemory,
  kLdsOrExport,
  kBranch,
  kWait,
  kRegister,
  kLabel,
  kOther
};
inline constexpr std::size_t kIsaClasses = static_cast<std::size_t>(IsaWord::kRegister);
std::string_view isaClassName(IsaWord word);

struct IsaSpan {
  std::string_view text;
  IsaWord word = IsaWord::kOther;
};
// They cover all of `code`, in order. What follows a branch's mnemonic is its label.
std::vector<IsaSpan> isaSpans(std::string_view code);

struct ListingLine {
  std::string code;
  std::string comment;                // from Mesa, the encoded words
  bool is_label = false;              // it heads a block, which lasts until the next
  std::optional<std::size_t> target;  // the line that a branch leads to

  std::optional<IsaWord> instructionClass() const;
};
using Listing = std::vector<ListingLine>;

// Its instructions as written, not as run.
std::array<std::size_t, kIsaClasses> countByClass(const Listing& listing);

// Any text gives a listing; empty lines are left out.
Listing parseListing(std::string_view text);

}  // namespace rollscope
