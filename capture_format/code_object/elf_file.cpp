#include "capture_format/code_object/elf_file.h"

#include <algorithm>
#include <cstring>

namespace rollscope::code {

ElfFile::ElfFile(std::vector<std::uint8_t>& image) {
  static const bool ready = elf_version(EV_CURRENT) != EV_NONE;
  auto whole = loadAt<Elf64_Ehdr>(image, 0);
  if (!ready || whole.e_shnum == 0) {
    return;
  }
  std::memcpy(whole.e_ident, ELFMAG, SELFMAG);
  whole.e_ident[EI_CLASS] = ELFCLASS64;
  whole.e_ident[EI_DATA] = ELFDATA2LSB;
  whole.e_version = whole.e_ident[EI_VERSION] = EV_CURRENT;
  whole.e_shentsize = sizeof(Elf64_Shdr);
  std::memcpy(image.data(), &whole, sizeof whole);
  elf_.reset(elf_memory(reinterpret_cast<char*>(image.data()), image.size()));
  if (!elf_ || gelf_getehdr(handle(), &header_) == nullptr) {
    elf_.reset();
    return;
  }
  // A relocatable file has no addresses: its sections are loaded one after another.
  std::uint64_t next = 0;
  for (std::size_t index = 0; index < header_.e_shnum; ++index) {
    Section& section = sections_.emplace_back(Section{.handle = elf_getscn(handle(), index)});
    const GElf_Shdr& own = section.header;
    if (gelf_getshdr(section.handle, &section.header) == nullptr) {
      continue;
    }
    if (own.sh_type != SHT_NOBITS && fits(image, own.sh_offset, own.sh_size)) {
      section.contents = Bytes(image).subspan(own.sh_offset, own.sh_size);
    }
    if (header_.e_type != ET_REL) {
      section.address = own.sh_addr;
    } else if ((own.sh_flags & SHF_ALLOC) != 0) {
      const std::uint64_t step = std::max<std::uint64_t>(own.sh_addralign, 1);
      section.address = (next + step - 1) / step * step;
      next = section.address + own.sh_size;
    }
  }
}

std::vector<GElf_Sym> ElfFile::symbolsIn(const Section& table) const {
  std::vector<GElf_Sym> symbols;
  Elf_Data* const data = elf_getdata(table.handle, nullptr);
  for (GElf_Sym symbol; gelf_getsym(data, static_cast<int>(symbols.size()), &symbol) != nullptr;) {
    if (header_.e_type == ET_REL && symbol.st_shndx < sections_.size()) {
      symbol.st_value += sections_[symbol.st_shndx].address;
    }
    symbols.push_back(symbol);
  }
  return symbols;
}

std::string_view ElfFile::nameOf(const GElf_Sym& symbol, const Section& table) const {
  constexpr std::size_t kMaxNameBytes = 1024;
  const Bytes names = table.header.sh_link < sections_.size() ? sections_[table.header.sh_link].contents : Bytes();
  const std::string_view name =
      asText(names).substr(std::min<std::size_t>(symbol.st_name, names.size()), kMaxNameBytes);
  return name.substr(0, name.find('\0'));
}

}  // namespace rollscope::code
