#include <fmt/format.h>

#include <utility>

#include "capture_format/pm4/pal_dump.h"
#include "capture_format/pm4/raw_stream.h"
#include "capture_format/pm4/text/listing.h"
#include "capture_format/pm4/text/umr_dump.h"
#include "capture_format/pm4/text/word_dump.h"
#include "core/hardware/registers.h"
#include "core/load/format.h"

namespace rollscope {
namespace {

// Packets do not name their GPU, but a dump's header may, or the file's name, or its archive's.
rscap::Info packetInfo(const Input& input, const LoadOptions& options, std::string_view chip = {}) {
  const Gpu* named = gpuFromFileName(input.name());
  named = named != nullptr ? named : gpuFromFileName(input.path);
  const Gpu* gpu = gpuOfChip(chip, named);
  gpu = gpu != nullptr ? gpu : (options.gpu != nullptr ? options.gpu : named);
  return {.gpu = std::string((gpu != nullptr ? *gpu : typicalGpu(Family::kGfx9)).name), .gpu_assumed = gpu == nullptr};
}

Family familyOf(const rscap::Info& info) { return findGpu(info.gpu).value()->family; }

pm4::TextLines linesOf(const Input& input, LoadSink& sink) {
  return pm4::TextLines(input.bytes, [&sink](double fraction_done) { return sink.proceed(fraction_done); });
}

Status sendParsed(pm4::ParsedPackets parsed, rscap::Info info, LoadSink& sink) {
  if (parsed.words.empty()) {
    return fail(parsed.notes.empty() ? "it holds no packets" : parsed.notes[0].text);
  }
  sink.add(std::move(info));
  return pm4::readWords(SharedWords(std::move(parsed.words)), sink).map([&] {
    for (rscap::Note& note : parsed.notes) {
      sink.add(std::move(note));
    }
  });
}

Status readStream(const Input& input, const LoadOptions& options, LoadSink& sink) {
  sink.add(packetInfo(input, options));
  return pm4::readRawStream(input.bytes, sink);
}

Status readWordDump(const Input& input, const LoadOptions& options, LoadSink& sink) {
  pm4::ParsedPackets parsed = pm4::parseWordDump(linesOf(input, sink));
  rscap::Info info = packetInfo(input, options, parsed.chip);
  return sendParsed(std::move(parsed), std::move(info), sink);
}

Status readPalDump(const Input& input, const LoadOptions& options, LoadSink& sink) {
  pm4::ParsedPackets parsed = pm4::parsePalDump(input.bytes);
  rscap::Info info = packetInfo(input, options, parsed.chip);
  return sendParsed(std::move(parsed), std::move(info), sink);
}

pm4::FindRegister registerFinder(Family family) {
  return [&registers = RegisterTable::of(family), family](std::string_view name) -> Result<RegisterId> {
    if (const auto reg = registers.find(name)) {
      return *reg;
    }
    return fail(fmt::format("{} has no context register of that name", familyName(family)));
  };
}

Status readUmrDump(const Input& input, const LoadOptions& options, LoadSink& sink) {
  const rscap::Info info = packetInfo(input, options, pm4::umrChip(input.bytes));
  return sendParsed(pm4::parseUmrDump(linesOf(input, sink), registerFinder(familyOf(info))), info, sink);
}

pm4::ListingNames listingNames(Family family) {
  pm4::ListingNames names{registerFinder(family)};
  const Register& initiator = RegisterTable::of(family)[pm4::kVgtEventInitiator];
  for (std::uint32_t type = 0; type < names.events.size(); ++type) {
    names.events[type] = initiator.describe(initiator.fields.front(), type);
  }
  return names;
}

Status readListing(const Input& input, const LoadOptions& options, LoadSink& sink) {
  rscap::Info info = packetInfo(input, options);
  info.typed = true;
  pm4::ParsedPackets parsed = pm4::parseListing(linesOf(input, sink), listingNames(familyOf(info)));
  if (parsed.words.empty() && !parsed.notes.empty()) {
    return fail("not a capture, nor a listing that can be read: " + parsed.notes[0].text);
  }
  return sendParsed(std::move(parsed), std::move(info), sink);
}

}  // namespace

extern const Format kPm4Format{"pm4", "PM4 streams", pm4::isRawStream, readStream};
extern const Format kPalFormat{"pm4-dump", "PAL's dumps", pm4::isPalDump, readPalDump};
extern const Format kWordDumpFormat{"pm4-dump", "Mesa's packet dumps", pm4::isWordDump, readWordDump};
extern const Format kBareWordsFormat{"pm4-dump", "packets in hex", pm4::isBareWordDump, readWordDump};
extern const Format kUmrFormat{"pm4-dump", "umr's dumps", pm4::isUmrDump, readUmrDump};
extern const Format kListingFormat{"listing", "listings", pm4::isListing, readListing};
// Any other text may be a listing with a mistake at its start, and the listing's reader says what that is.
extern const Format kOtherTextFormat{"listing", "", pm4::isText, readListing};

}  // namespace rollscope
