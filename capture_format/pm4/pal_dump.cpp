#include "capture_format/pm4/pal_dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "capture_format/pm4/packet.h"

namespace rollscope::pm4 {
namespace {

// Each header opens with its own size. A list's gives the number of chunks that follow; a chunk's gives its
// bytes, its engine and, if it is a called buffer, its address.
constexpr std::uint32_t kPalFileHeaderBytes = 20;
constexpr std::uint32_t kPalHeaderBytes = 12;
constexpr std::uint32_t kPalCalledHeaderBytes = 24;

// The kernel's family numbers, and the first revision of a kind of chip.
std::string_view palChip(std::uint32_t family, std::uint32_t revision) {
  struct Chip {
    std::uint32_t family;
    std::uint32_t revision;
    std::string_view name;
  };
  constexpr Chip kChips[] = {
      {130, 0, "gfx8"},     {135, 0, "gfx8"},       {141, 0, "gfx9"},    {142, 0, "raven"},   {142, 0x91, "renoir"},
      {143, 0, "gfx10"},    {143, 0x28, "gfx10.3"}, {144, 0, "vangogh"}, {145, 0, "gfx11"},   {145, 0x10, "navi33"},
      {145, 0x20, "gfx11"}, {146, 0, "rembrandt"},  {148, 0, "phoenix"}, {149, 0, "gfx10.3"}, {150, 0, "gfx11.5"},
      {151, 0, "gfx10.3"},  {152, 0, "gfx12"}};
  std::string_view name;
  for (const Chip& chip : kChips) {
    name = chip.family == family && chip.revision <= revision ? chip.name : name;
  }
  return name;
}

void addPalChunk(Bytes file, std::uint64_t offset, Dump& dump) {
  const auto header_bytes = loadAt<std::uint32_t>(file, offset);
  const auto declared = loadAt<std::uint32_t>(file, offset + 4);
  const Bytes rest = file.subspan(offset + header_bytes);
  if (declared > rest.size()) {
    dump.damage(fmt::format("byte {}: a chunk declares {} bytes but {} remain", offset, declared, rest.size()));
  }
  if (loadAt<std::uint32_t>(file, offset + 8) != 0) {
    ++dump.other_queue_blocks;
    return;
  }
  Dump::Buffer& buffer = dump.buffers.emplace_back();
  if (header_bytes == kPalCalledHeaderBytes) {
    buffer.address = loadAt<std::uint64_t>(file, offset + 16);
  }
  while (4 * (buffer.words.size() + 1) <= std::min<std::size_t>(declared, rest.size())) {
    buffer.words.push_back(loadAt<std::uint32_t>(rest, 4 * buffer.words.size()));
  }
  buffer.words.resize(forEachPacket(buffer.words, [](const Packet&) {}));
  if (declared <= rest.size() && 4 * buffer.words.size() < declared) {
    dump.damage(fmt::format("byte {}: no whole packet starts here, so the rest of the chunk is left out",
                            offset + header_bytes + 4 * buffer.words.size()));
  }
}

}  // namespace

bool isPalDump(Bytes file) {
  return loadAt<std::uint32_t>(file, 0) == kPalFileHeaderBytes && loadAt<std::uint32_t>(file, 4) == 1 &&
         (file.size() < kPalFileHeaderBytes + 4 || loadAt<std::uint32_t>(file, kPalFileHeaderBytes) == kPalHeaderBytes);
}

ParsedPackets parsePalDump(Bytes file) {
  Dump dump{.chip = std::string(palChip(loadAt<std::uint32_t>(file, 8), loadAt<std::uint32_t>(file, 12))),
            .chains_are_inline = true};
  std::uint64_t offset = kPalFileHeaderBytes;
  std::uint32_t chunks_left = 0;
  do {
    const auto header_bytes = loadAt<std::uint32_t>(file, offset);
    if (!fits(file, offset, std::max(header_bytes, kPalHeaderBytes)) ||
        (header_bytes != kPalHeaderBytes && header_bytes != kPalCalledHeaderBytes)) {
      dump.damage(fmt::format("byte {}: a header is missing, so the dump is cut short or damaged", offset));
      break;
    }
    if (chunks_left == 0 && header_bytes == kPalHeaderBytes) {
      chunks_left = loadAt<std::uint32_t>(file, offset + 8);
    } else {
      addPalChunk(file, offset, dump);
      chunks_left -= std::min(chunks_left, 1U);
      offset += loadAt<std::uint32_t>(file, offset + 4);
    }
    offset += header_bytes;
  } while (offset < file.size() || (offset == file.size() && chunks_left > 0));
  return std::move(dump).join();
}

}  // namespace rollscope::pm4
