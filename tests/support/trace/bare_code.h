// Makes up code objects as a hand-written assembler does: one section of code, and no symbol or note.
#pragma once

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "capture_format/support/bytes.h"

namespace rollscope::test {

inline constexpr std::uint64_t kBareEntry = 0x100;

// `processor` is the number in an ELF header's flags.
inline std::string bareCode(const std::vector<std::uint32_t>& words, std::uint32_t processor = 0) {
  const std::string_view code = asText(asBytes(words));
  const Elf64_Ehdr header{.e_shoff = sizeof(Elf64_Ehdr), .e_flags = processor, .e_shnum = 1};
  const Elf64_Shdr section{.sh_type = SHT_PROGBITS,
                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                           .sh_addr = kBareEntry,
                           .sh_offset = kBareEntry,
                           .sh_size = code.size()};
  std::string file(kBareEntry, '\0');
  std::memcpy(file.data(), &header, sizeof header);
  std::memcpy(file.data() + sizeof header, &section, sizeof section);
  return file.append(code);
}

}  // namespace rollscope::test
