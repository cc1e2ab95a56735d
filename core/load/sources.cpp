#include "core/load/sources.h"

#include <fmt/format.h>

#include "capture_format/pm4/raw_stream.h"
#include "capture_format/pm4/text/listing.h"
#include "capture_format/pm4/text/mesa_dump.h"
#include "capture_format/rscap/reader.h"
#include "core/hardware/registers.h"
#include "core/load/read_ahead.h"
#include "core/load/trace/trace_file.h"
#include "core/load/unpack.h"

namespace rollscope {
namespace {

// Below this, a second thread costs more than it saves.
constexpr std::size_t kReadAheadFromBytes = std::size_t{1} << 20;

// Packets do not name their GPU.
rscap::Info packetInfo(const std::string& name, const LoadOptions& options) {
  const Gpu* const gpu =
      options.gpu != nullptr ? options.gpu : gpuFromFileName(std::filesystem::path(name).filename().string());
  return {.gpu = std::string((gpu != nullptr ? *gpu : typicalGpu(Family::kGfx9)).name), .gpu_assumed = gpu == nullptr};
}

Status sendParsed(pm4::ParsedText parsed, rscap::Info info, rscap::RecordSink& sink) {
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

Result<std::string> readText(pm4::TextLines& lines, rscap::Info info, rscap::RecordSink& sink) {
  if (pm4::isMesaDump(lines)) {
    return sendParsed(pm4::parseMesaDump(lines), std::move(info), sink).map([] { return std::string("pm4-dump"); });
  }
  if (pm4::isMesaRollLog(lines)) {
    return fail(
        "line 1: this is Mesa's context-roll log, which holds no packets; record the program with `rollscope record`, "
        "or dump them with RADV_DEBUG=dumpibs");
  }
  const Family family = findGpu(info.gpu).value()->family;
  pm4::ParsedText parsed = pm4::parseListing(lines, [&](std::string_view name) -> Result<RegisterId> {
    if (const auto reg = RegisterTable::of(family).find(name)) {
      return *reg;
    }
    return fail(fmt::format("{} has no context register of that name", familyName(family)));
  });
  if (parsed.words.empty() && !parsed.notes.empty()) {
    return fail("not a capture, nor a listing that can be read: " + parsed.notes[0].text);
  }
  info.typed = true;
  return sendParsed(std::move(parsed), std::move(info), sink).map([] { return std::string("listing"); });
}

Result<std::string> readUnpacked(const SharedBytes& bytes, const std::string& name, const LoadOptions& options,
                                 rscap::RecordSink& sink) {
  if (bytes.empty()) {
    return fail("byte 0: the file is empty");
  }
  if (rscap::isNative(bytes)) {
    return rscap::Reader::open(bytes, options.frame).map([&](rscap::Reader&& reader) {
      reader.readAll(sink);
      return std::string("rscap");
    });
  }
  if (pm4::isRawStream(bytes)) {
    sink.add(packetInfo(name, options));
    return pm4::readRawStream(bytes, sink).map([] { return std::string("pm4"); });
  }
  if (trace::isTraceFile(bytes)) {
    const trace::TraceFile file{std::filesystem::path(name).filename().string(), bytes};
    trace::addTraceFiles({&file, 1}, sink);
    return trace::formatOf(file);
  }
  if (pm4::TextLines(bytes.first(std::min<std::size_t>(bytes.size(), 2048))).isText()) {
    pm4::TextLines lines(bytes);
    return readText(lines, packetInfo(name, options), sink);
  }
  return fail(
      "byte 0: not a capture; Rollscope reads .rscap files, PM4 streams, Mesa's packet dumps, listings, .rgp files and "
      "thread traces");
}

}  // namespace

Result<std::string> readSource(const SharedBytes& file, const std::string& name, const LoadOptions& options,
                               rscap::RecordSink& sink) {
  const auto unpacked = unpack(file, [&] { return sink.proceed(0); });
  if (!unpacked) {
    return fail(unpacked.error());
  }
  Result<std::string> format;
  const auto read = [&](rscap::RecordSink& into) { format = readUnpacked(unpacked->bytes, name, options, into); };
  // A trace goes to its sink whole, and is decoded on threads of its own.
  if (unpacked->bytes.size() < kReadAheadFromBytes || trace::isTraceFile(unpacked->bytes)) {
    read(sink);
  } else {
    readAhead(read, sink);
  }
  if (!unpacked->damage.empty()) {
    if (!format) {
      return fail(unpacked->damage);
    }
    sink.add(rscap::Note{true, unpacked->damage});
  }
  return format;
}

}  // namespace rollscope
