// A code object's sections and symbols, through libelf.
#pragma once

#include <gelf.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "capture_format/support/bytes.h"

namespace rollscope::code {

class ElfFile {
 public:
  struct Section {
    GElf_Shdr header{};
    std::uint64_t address = 0;  // once loaded
    Bytes contents;             // empty unless all of them are in the file
    Elf_Scn* handle = nullptr;
  };

  // Fills in what a hand-written assembler leaves out of the header. `image` must outlive this.
  explicit ElfFile(std::vector<std::uint8_t>& image);

  Elf* handle() const { return elf_.get(); }  // null if libelf refuses the file
  const GElf_Ehdr& header() const { return header_; }
  const std::vector<Section>& sections() const { return sections_; }

  // The table's symbols, with their values made addresses.
  std::vector<GElf_Sym> symbolsIn(const Section& table) const;
  std::string_view nameOf(const GElf_Sym& symbol, const Section& table) const;

 private:
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  std::vector<Section> sections_;
};

}  // namespace rollscope::code
