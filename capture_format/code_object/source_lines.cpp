#include "capture_format/code_object/source_lines.h"

#include <elfutils/libdw.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>

#include "capture_format/code_object/elf_file.h"

namespace rollscope::code {
namespace {

// In a file that was not linked, the debug sections still lack their addresses and their offsets into each other.
void relocateDebugSections(const ElfFile& elf, std::vector<std::uint8_t>& image) {
  constexpr std::uint32_t kAbsolute64 = 3;
  constexpr std::uint32_t kAbsolute32 = 6;
  const std::vector<ElfFile::Section>& sections = elf.sections();
  std::vector<GElf_Sym> symbols;
  for (const ElfFile::Section& table : sections) {
    if (table.header.sh_type != SHT_RELA || std::max(table.header.sh_info, table.header.sh_link) >= sections.size()) {
      continue;
    }
    const ElfFile::Section& target = sections[table.header.sh_info];
    if (target.header.sh_type != SHT_PROGBITS || (target.header.sh_flags & (SHF_ALLOC | SHF_COMPRESSED)) != 0) {
      continue;
    }
    if (symbols.empty()) {
      symbols = elf.symbolsIn(sections[table.header.sh_link]);
    }
    Elf_Data* const data = elf_getdata(table.handle, nullptr);
    GElf_Rela entry;
    for (int index = 0; gelf_getrela(data, index, &entry) != nullptr; ++index) {
      const std::uint32_t type = GELF_R_TYPE(entry.r_info);
      const std::size_t width = type == kAbsolute64 ? 8 : 4;
      if ((type == kAbsolute64 || type == kAbsolute32) && GELF_R_SYM(entry.r_info) < symbols.size() &&
          fits(target.contents, entry.r_offset, width)) {
        const std::uint64_t value = symbols[GELF_R_SYM(entry.r_info)].st_value + entry.r_addend;
        std::memcpy(&image[target.header.sh_offset + entry.r_offset], &value, width);
      }
    }
  }
}

// libelf reads section headers in place, so relocations are worked out on one copy and applied to another.
std::vector<std::uint8_t> linkedImage(const CodeObject& object) {
  std::vector<std::uint8_t> original(object.image.begin(), object.image.end());
  std::vector<std::uint8_t> linked = original;
  if (const ElfFile elf(original); elf.header().e_type == ET_REL) {
    relocateDebugSections(elf, linked);
  }
  return linked;
}

void addRows(Dwarf_Lines* table, std::size_t count, std::map<std::string, std::uint32_t>& file_numbers,
             SourceLines& lines) {
  for (std::size_t index = 0; index < count; ++index) {
    Dwarf_Line* const line = dwarf_onesrcline(table, index);
    const char* const file = dwarf_linesrc(line, nullptr, nullptr);
    Dwarf_Addr address = 0;
    int number = 0;
    bool ends = false;
    if (file != nullptr && dwarf_lineaddr(line, &address) == 0 && dwarf_lineno(line, &number) == 0 &&
        dwarf_lineendsequence(line, &ends) == 0) {
      const auto [entry, is_new] = file_numbers.try_emplace(file, lines.files.size());
      if (is_new) {
        lines.files.emplace_back(file);
      }
      lines.rows.push_back({address, entry->second, ends || number < 0 ? 0 : static_cast<std::uint32_t>(number)});
    }
  }
}

}  // namespace

const SourceLines::Row* SourceLines::at(std::uint64_t address) const {
  const auto after =
      std::partition_point(rows.begin(), rows.end(), [&](const Row& row) { return row.address <= address; });
  return after != rows.begin() && after[-1].line != 0 ? &after[-1] : nullptr;
}

SourceLines readSourceLines(const CodeObject& object) {
  std::vector<std::uint8_t> image = linkedImage(object);
  const ElfFile elf(image);
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      elf.handle() != nullptr ? dwarf_begin_elf(elf.handle(), DWARF_C_READ, nullptr) : nullptr, dwarf_end);
  SourceLines lines;
  std::map<std::string, std::uint32_t> file_numbers;
  Dwarf_CU* unit = nullptr;
  Dwarf_Lines* table = nullptr;
  std::size_t count = 0;
  for (Dwarf_Off at = 0, next = 0;
       dwarf && dwarf_next_lines(dwarf.get(), at, &next, &unit, nullptr, nullptr, &table, &count) == 0 && next > at;
       at = next) {
    addRows(table, count, file_numbers, lines);
  }
  // Where one unit's code ends and the next one's begins, the beginning counts.
  std::stable_sort(lines.rows.begin(), lines.rows.end(), [](const SourceLines::Row& a, const SourceLines::Row& b) {
    return std::tuple(a.address, a.line != 0) < std::tuple(b.address, b.line != 0);
  });
  return lines;
}

}  // namespace rollscope::code
