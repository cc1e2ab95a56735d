#include "capture_format/rgp/code_object.h"

#include "capture_format/rgp/fields.h"

namespace rollscope::rgp {
namespace {

constexpr std::uint64_t kSectionBytes = 64;
constexpr std::uint64_t kSymbolBytes = 24;
constexpr std::uint32_t kSymbolTable = 2;
constexpr std::uint32_t kDynamicSymbolTable = 11;
constexpr unsigned kFunctionSymbol = 2;
constexpr std::size_t kMaxKernels = 1 << 16;
constexpr std::size_t kMaxKernelNameBytes = 256;

}  // namespace

void addKernels(Bytes elf, std::uint64_t address, std::vector<Kernel>& kernels) {
  if (!asText(elf).starts_with("\177ELF\2")) {
    return;
  }
  const Bytes sections = clippedRange(elf, u64At(elf, 40), loadAt<std::uint16_t>(elf, 60) * kSectionBytes);
  const auto contents = [&](std::uint64_t at) {
    return clippedRange(elf, u64At(sections, at + 24), u64At(sections, at + 32));
  };
  std::uint64_t table = 0;
  while (table < sections.size() && u32At(sections, table + 4) != kSymbolTable &&
         u32At(sections, table + 4) != kDynamicSymbolTable) {
    table += kSectionBytes;
  }
  const Bytes names = contents(u32At(sections, table + 40) * kSectionBytes);
  for (Bytes symbol = contents(table); symbol.size() >= kSymbolBytes && kernels.size() < kMaxKernels;
       symbol = symbol.subspan(kSymbolBytes)) {
    if ((symbol[4] & 15) != kFunctionSymbol) {
      continue;
    }
    std::string name = textAt(names, u32At(symbol, 0), kMaxKernelNameBytes);
    if (!name.empty() && !name.starts_with("_amdgpu_")) {
      kernels.push_back({address + u64At(symbol, 8), std::move(name)});
    }
  }
}

}  // namespace rollscope::rgp
