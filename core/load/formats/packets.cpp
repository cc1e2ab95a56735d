#include <fmt/format.h>

#include <utility>

#include "capture_format/pm4/raw_stream.h"
#include "capture_format/pm4/text/listing.h"
#include "capture_format/pm4/text/mesa_dump.h"
#include "core/hardware/registers.h"
#include "core/load/format.h"

namespace rollscope {
namespace {

// Packets do not name their GPU.
rscap::Info packetInfo(const Input& input, const LoadOptions& options) {
  const Gpu* const gpu = options.gpu != nullptr ? options.gpu : gpuFromFileName(input.name);
  return {.gpu = std::string((gpu != nullptr ? *gpu : typicalGpu(Family::kGfx9)).name), .gpu_assumed = gpu == nullptr};
}

pm4::TextLines linesOf(const Input& input, LoadSink& sink) {
  return pm4::TextLines(input.bytes, [&sink](double fraction_done) { return sink.proceed(fraction_done); });
}

Status sendParsed(pm4::ParsedText parsed, rscap::Info info, LoadSink& sink) {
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

Status readDump(const Input& input, const LoadOptions& options, LoadSink& sink) {
  return sendParsed(pm4::parseMesaDump(linesOf(input, sink)), packetInfo(input, options), sink);
}

Status refuseRollLog(const Input& /*input*/, const LoadOptions& /*options*/, LoadSink& /*sink*/) {
  return fail(
      "line 1: this is Mesa's context-roll log, which holds no packets; record the program with `rollscope record`, "
      "or dump them with RADV_DEBUG=dumpibs");
}

pm4::ListingNames listingNames(Family family) {
  const RegisterTable& registers = RegisterTable::of(family);
  pm4::ListingNames names{[&registers, family](std::string_view name) -> Result<RegisterId> {
    if (const auto reg = registers.find(name)) {
      return *reg;
    }
    return fail(fmt::format("{} has no context register of that name", familyName(family)));
  }};
  const Register& initiator = registers[pm4::kVgtEventInitiator];
  for (std::uint32_t type = 0; type < names.events.size(); ++type) {
    names.events[type] = initiator.describe(initiator.fields.front(), type);
  }
  return names;
}

Status readListing(const Input& input, const LoadOptions& options, LoadSink& sink) {
  rscap::Info info = packetInfo(input, options);
  info.typed = true;
  pm4::ParsedText parsed = pm4::parseListing(linesOf(input, sink), listingNames(findGpu(info.gpu).value()->family));
  if (parsed.words.empty() && !parsed.notes.empty()) {
    return fail("not a capture, nor a listing that can be read: " + parsed.notes[0].text);
  }
  return sendParsed(std::move(parsed), std::move(info), sink);
}

}  // namespace

extern const Format kPm4Format{"pm4", "PM4 streams", pm4::isRawStream, readStream};
extern const Format kDumpFormat{"pm4-dump", "Mesa's packet dumps", pm4::isMesaDump, readDump};
extern const Format kRollLogFormat{"roll-log", "", pm4::isMesaRollLog, refuseRollLog};
extern const Format kListingFormat{"listing", "listings", pm4::isText, readListing};

}  // namespace rollscope
