#include "capture_format/code_object/code_object.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "capture_format/code_object/elf_file.h"
#include "capture_format/code_object/metadata.h"

namespace rollscope::code {
namespace {

constexpr std::size_t kMaxFunctions = 1 << 16;
constexpr std::uint32_t kMetadataNote = 32;

// By the low byte of the header's flags.
constexpr auto kProcessors = std::to_array<std::pair<std::uint8_t, std::string_view>>(
    {{0x28, "gfx801"},  {0x29, "gfx802"},  {0x2A, "gfx803"},  {0x2B, "gfx810"},  {0x2C, "gfx900"},  {0x2D, "gfx902"},
     {0x2E, "gfx904"},  {0x2F, "gfx906"},  {0x30, "gfx908"},  {0x31, "gfx909"},  {0x32, "gfx90c"},  {0x33, "gfx1010"},
     {0x34, "gfx1011"}, {0x35, "gfx1012"}, {0x36, "gfx1030"}, {0x37, "gfx1031"}, {0x38, "gfx1032"}, {0x39, "gfx1033"},
     {0x3D, "gfx1035"}, {0x3E, "gfx1034"}, {0x3F, "gfx90a"},  {0x40, "gfx940"},  {0x41, "gfx1100"}, {0x42, "gfx1013"},
     {0x43, "gfx1150"}, {0x44, "gfx1103"}, {0x45, "gfx1036"}, {0x46, "gfx1101"}, {0x47, "gfx1102"}, {0x48, "gfx1200"},
     {0x4A, "gfx1151"}, {0x4B, "gfx941"},  {0x4C, "gfx942"},  {0x4E, "gfx1201"}, {0x4F, "gfx950"},  {0x55, "gfx1152"},
     {0x58, "gfx1153"}});

void nameProcessor(std::uint32_t flags, CodeObject& object) {
  using enum sqtt::Generation;
  const auto* const known = std::find_if(kProcessors.begin(), kProcessors.end(),
                                         [&](const auto& each) { return each.first == (flags & 0xFF); });
  object.processor = known != kProcessors.end() ? known->second : "";
  for (const sqtt::Generation generation : {kGfx8, kGfx9, kGfx10, kGfx11, kGfx12}) {
    if (object.processor.starts_with(sqtt::generationName(generation))) {
      object.generation = generation;
    }
  }
}

bool holdsCode(const ElfFile::Section& section) {
  return (section.header.sh_flags & SHF_EXECINSTR) != 0 && !section.contents.empty();
}

const ElfFile::Section* firstOfType(const ElfFile& elf, std::uint32_t type) {
  const auto found = std::find_if(elf.sections().begin(), elf.sections().end(),
                                  [&](const ElfFile::Section& each) { return each.header.sh_type == type; });
  return found != elf.sections().end() ? &*found : nullptr;
}

void addSymbols(const ElfFile& elf, const ElfFile::Section& table, std::map<std::uint64_t, Function>& found) {
  for (const GElf_Sym& symbol : elf.symbolsIn(table)) {
    if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx >= elf.sections().size() ||
        found.size() == kMaxFunctions) {
      continue;
    }
    const ElfFile::Section& section = elf.sections()[symbol.st_shndx];
    const std::uint64_t offset = symbol.st_value - section.address;
    if (holdsCode(section) && offset < section.contents.size()) {
      const Bytes rest = section.contents.subspan(offset);
      found.try_emplace(
          symbol.st_value,
          Function{std::string(elf.nameOf(symbol, table)), symbol.st_value,
                   symbol.st_size != 0 && symbol.st_size < rest.size() ? rest.first(symbol.st_size) : rest});
    }
  }
}

std::vector<Function> listFunctions(const ElfFile& elf, std::size_t file_bytes) {
  std::map<std::uint64_t, Function> found;
  for (const std::uint32_t type : {SHT_SYMTAB, SHT_DYNSYM}) {
    if (const ElfFile::Section* const table = firstOfType(elf, type)) {
      addSymbols(elf, *table, found);
    }
  }
  const auto text = std::find_if(elf.sections().begin(), elf.sections().end(), holdsCode);
  if (found.empty() && text != elf.sections().end()) {
    found[text->address] = {.address = text->address, .code = text->contents};
  }
  std::vector<Function> functions;
  // Sections may name the same bytes, but there cannot be more code than file.
  std::size_t room = file_bytes;
  for (auto entry = found.begin(); entry != found.end() && room > 0; ++entry) {
    Function& function = functions.emplace_back(std::move(entry->second));
    const auto next = std::next(entry);
    const std::uint64_t to_next = next != found.end() ? next->first - entry->first : room;
    function.code = function.code.first(std::min<std::uint64_t>({function.code.size(), to_next, room}));
    room -= function.code.size();
  }
  return functions;
}

Bytes metadataIn(const ElfFile::Section& notes) {
  Elf_Data* const data = elf_getdata(notes.handle, nullptr);
  GElf_Nhdr note;
  std::size_t name_at = 0;
  std::size_t description_at = 0;
  for (std::size_t at = 0; (at = gelf_getnote(data, at, &note, &name_at, &description_at)) != 0;) {
    if (note.n_type == kMetadataNote) {
      return {static_cast<const std::uint8_t*>(data->d_buf) + description_at, note.n_descsz};
    }
  }
  return {};
}

}  // namespace

const Function* CodeObject::functionAt(std::uint64_t address) const {
  const auto after = std::partition_point(functions.begin(), functions.end(),
                                          [&](const Function& each) { return each.address <= address; });
  return after != functions.begin() && address - after[-1].address < after[-1].code.size() ? &after[-1] : nullptr;
}

bool looksLikeCodeObject(Bytes bytes) {
  const auto header = loadAt<Elf64_Ehdr>(bytes, 0);
  const bool signed_as_elf = asText(bytes).starts_with(ELFMAG "\2");
  if (signed_as_elf && header.e_machine == EM_AMDGPU) {
    return true;
  }
  return (signed_as_elf || loadAt<std::uint64_t>(bytes, 0) == 0) && header.e_type == ET_NONE &&
         header.e_machine == EM_NONE && header.e_shstrndx < header.e_shnum && header.e_shoff >= sizeof header &&
         fits(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
}

Result<CodeObject> readCodeObject(Bytes bytes) {
  if (!looksLikeCodeObject(bytes)) {
    return fail(asText(bytes).starts_with("__CLANG_OFFLOAD_BUNDLE__") || asText(bytes).starts_with("CCOB")
                    ? "it is a bundle of code objects; take one out with `clang-offload-bundler --unbundle`"
                    : "it is not a code object: an ELF file for an AMD GPU");
  }
  const auto image = std::make_shared<std::vector<std::uint8_t>>(bytes.begin(), bytes.end());
  const ElfFile elf(*image);
  CodeObject object{.image = {image, *image}, .functions = listFunctions(elf, bytes.size())};
  if (object.functions.empty()) {
    return fail(elf.sections().empty() ? "the code object is damaged: its section headers cannot be read"
                                       : "the code object is damaged or empty: no section holds code");
  }
  nameProcessor(elf.header().e_flags, object);
  if (const ElfFile::Section* const notes = firstOfType(elf, SHT_NOTE)) {
    readMetadata(metadataIn(*notes), object);
  }
  return object;
}

}  // namespace rollscope::code
