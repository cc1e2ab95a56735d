#include "capture_format/rgp/rdf_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "capture_format/rgp/code_object.h"
#include "capture_format/rgp/fields.h"
#include "capture_format/rgp/rdf.h"

namespace rollscope::rgp {
namespace {

bool hasChunk(const std::vector<RdfChunk>& chunks, std::string_view id) {
  return std::any_of(chunks.begin(), chunks.end(), [&](const RdfChunk& chunk) { return chunk.id == id; });
}

std::string describeForeignFile(const std::vector<RdfChunk>& chunks) {
  constexpr auto kTools = std::to_array<std::pair<const char*, const char*>>({
      {"RmtData", "a Radeon Memory Visualizer trace"},
      {"DDEvent", "a Radeon GPU Detective crash dump"},
      {"RawAccelStruct", "a Radeon Raytracing Analyzer trace"},
      {"RawAccelStruc", "a Radeon Raytracing Analyzer trace"},
  });
  const auto* tool =
      std::find_if(kTools.begin(), kTools.end(), [&](const auto& each) { return hasChunk(chunks, each.first); });
  std::string ids;
  for (const RdfChunk& chunk : chunks) {
    if (ids.size() < 100 && ids.find(chunk.id) == std::string::npos) {
      ids += (ids.empty() ? "" : ", ") + chunk.id;
    }
  }
  return fmt::format(
      "this is {}, not an RGP profile: it has no thread trace (SqttData chunk){}",
      tool == kTools.end() ? "an RDF file from another tool" : fmt::format("{} in an RDF file", tool->second),
      ids.empty() ? "" : "; its chunks are " + ids);
}

Api rdfApi(std::uint32_t code) {
  constexpr auto kApis = std::to_array({Api::kUnknown, Api::kDirect3D9, Api::kDirect3D11, Api::kDirect3D12,
                                        Api::kVulkan, Api::kOpenGl, Api::kOpenCl, Api::kUnknown, Api::kHip});
  return code < kApis.size() ? kApis[code] : Api::kUnknown;
}

class RdfReader {
 public:
  RdfReader(Profile& profile, std::uint64_t file_bytes)
      : profile_(profile), budget_bytes_(file_bytes * kMaxUnpackRatio + kUnpackAllowanceBytes) {}

  void read(const std::vector<RdfChunk>& chunks) {
    // Other chunks refer to these, and may come before them.
    for (const RdfChunk& chunk : chunks) {
      if (chunk.id == "QueueInfo") {
        readQueues(chunk);
      } else if (chunk.id == "COLoadEvent") {
        readCodeLoads(chunk);
      } else if (chunk.id == "SqttData") {
        traced_pci_id_ = u32At(chunk.header, 0);
      }
    }
    for (const RdfChunk& chunk : chunks) {
      readChunk(chunk);
    }
    addCode(code_objects_, loads_, profile_);
  }

 private:
  void readChunk(const RdfChunk& chunk) {
    constexpr auto kUnneeded =
        std::to_array<std::string_view>({"QueueInfo", "COLoadEvent", "ClockCalibration", "COCorrelation", "TraceConfig",
                                         "DriverOverrides", "StringTable", "UserMarkerHist"});
    if (chunk.id == "SqttData") {
      readSqttData(chunk);
    } else if (chunk.id == "AsicInfo") {
      readAsicInfo(chunk);
    } else if (chunk.id == "ApiInfo") {
      const Bytes data = dataOf(chunk).value_or(Bytes{});
      profile_.api = rdfApi(u32At(data, 0));
      profile_.api_major = loadAt<std::uint16_t>(data, 4);
      profile_.api_minor = loadAt<std::uint16_t>(data, 6);
    } else if (chunk.id == "QueueEvent") {
      readQueueEvents(chunk);
    } else if (chunk.id == "CodeObject") {
      code_objects_.push_back({dataOf(chunk).value_or(Bytes{}), u64At(chunk.header, 8)});
    } else if (chunk.id == "PsoCorrelation") {
      for (const Bytes record : records(chunk, 96)) {
        profile_.pipelines.push_back({u64At(record, 8), textAt(record, 32, 64), u64At(record, 16)});
      }
    } else if (chunk.id == "SystemInfo") {
      profile_.host.json = textAt(dataOf(chunk).value_or(Bytes{}), 0, kMaxTextBytes);
    } else if (chunk.id == "TraceError") {
      addMessage(profile_.damage, describeTraceError(chunk));
    } else if (chunk.id.find("Spm") != std::string::npos) {
      addMessage(profile_.notes, "the file's performance counters are not shown");
    } else if (std::find(kUnneeded.begin(), kUnneeded.end(), chunk.id) == kUnneeded.end()) {
      addMessage(profile_.notes, fmt::format("chunks named {} are of an unknown kind and are skipped", chunk.id));
    }
  }

  void readSqttData(const RdfChunk& chunk) {
    if (chunk.header.size() < 24) {
      addMessage(profile_.damage, chunk.place() + " has no header to name its shader engine");
    } else if (const auto data = dataOf(chunk)) {
      addStream(profile_, {u32At(chunk.header, 4), u32At(chunk.header, 20), *data, chunk.place()});
    }
  }

  void readAsicInfo(const RdfChunk& chunk) {
    const Bytes data = dataOf(chunk).value_or(Bytes{});
    if (data.size() < 440) {
      addMessage(profile_.damage,
                 fmt::format("{} has {} bytes, too few to describe a GPU", chunk.place(), data.size()));
      return;
    }
    // The driver describes every Radeon in the machine, such as the one in its processor.
    if (profile_.device && u32At(data, 0) != traced_pci_id_) {
      return;
    }
    Device device =
        readDevice(data, {.clocks = 8, .timestamp_hz = 24, .identity = 48, .memory = 136, .unit_masks = 444});
    device.ip_major = loadAt<std::uint16_t>(data, 104);
    device.ip_minor = loadAt<std::uint16_t>(data, 106);
    device.memory_type = memoryTypeName(u32At(data, 436));
    profile_.device = std::move(device);
  }

  void readQueues(const RdfChunk& chunk) {
    for (const Bytes record : records(chunk, 32)) {
      if (queue_of_id_.emplace(u64At(record, 8), profile_.queues.size()).second) {
        profile_.queues.push_back({u64At(record, 8), queueType(record[24])});
      }
    }
  }

  void readCodeLoads(const RdfChunk& chunk) {
    for (const Bytes record : records(chunk, 40)) {
      if (u32At(record, 4) == 0) {
        loads_.push_back({u64At(record, 8), u64At(record, 16)});
      }
    }
  }

  void readQueueEvents(const RdfChunk& chunk) {
    for (const Bytes record : records(chunk, 72)) {
      const auto queue = queue_of_id_.find(u64At(record, 8));
      const std::uint32_t kind = u32At(record, 16);
      if (kind > static_cast<std::uint32_t>(QueueEvent::Kind::kPresent) || queue == queue_of_id_.end()) {
        addMessage(profile_.damage, chunk.place() + " has an event of an unknown kind or queue");
        return;
      }
      profile_.queue_events.push_back({static_cast<QueueEvent::Kind>(kind), queue->second, u32At(record, 20),
                                       u32At(record, 32), u64At(record, 24), u64At(record, 56), u64At(record, 64)});
    }
  }

  std::string describeTraceError(const RdfChunk& chunk) {
    const std::string text = textAt(dataOf(chunk).value_or(Bytes{}), 0, 200);
    return fmt::format("{}: the driver failed to write {} (result {}){}", chunk.place(), textAt(chunk.header, 0, 16),
                       loadAt<std::int32_t>(chunk.header, 20), text.empty() ? "" : ": " + text);
  }

  std::vector<Bytes> records(const RdfChunk& chunk, std::uint64_t record_bytes) {
    std::vector<Bytes> found;
    Bytes data = dataOf(chunk).value_or(Bytes{});
    for (; data.size() >= record_bytes; data = data.subspan(record_bytes)) {
      found.push_back(data.first(record_bytes));
    }
    if (!data.empty()) {
      addMessage(profile_.damage, fmt::format("{} ends inside a record of {} bytes", chunk.place(), record_bytes));
    }
    return found;
  }

  // Plain chunks count against the budget too, because any number of entries can name the same bytes.
  std::optional<Bytes> dataOf(const RdfChunk& chunk) {
    if (chunk.size > budget_bytes_) {
      addMessage(profile_.damage, fmt::format("{} declares {} bytes; the limit is {} times the file's size",
                                              chunk.place(), chunk.size, kMaxUnpackRatio));
      return std::nullopt;
    }
    budget_bytes_ -= chunk.size;
    if (!chunk.compressed) {
      return chunk.stored;
    }
    auto data = unpackRdfChunk(chunk);
    if (!data) {
      addMessage(profile_.damage, data.error().message);
      return std::nullopt;
    }
    return profile_.unpacked.emplace_back(std::move(*data));
  }

  static constexpr std::uint64_t kMaxTextBytes = 1 << 20;

  Profile& profile_;
  std::uint64_t budget_bytes_;
  std::uint32_t traced_pci_id_ = 0;
  std::map<std::uint64_t, std::uint32_t> queue_of_id_;
  std::vector<StoredCode> code_objects_;
  std::vector<CodeLoad> loads_;
};

}  // namespace

Result<Profile> readRdfProfile(Bytes file) {
  Profile profile;
  profile.container = "RDF";
  const auto chunks = listRdfChunks(file, profile.damage);
  if (!chunks) {
    return fail(chunks.error());
  }
  if (!hasChunk(*chunks, "SqttData") && profile.damage.empty() && !hasChunk(*chunks, "TraceError")) {
    return fail(describeForeignFile(*chunks));
  }
  RdfReader(profile, file.size()).read(*chunks);
  if (profile.streams.empty()) {
    return fail("no thread trace in the RDF file can be read: " + profile.damage.front());
  }
  return profile;
}

}  // namespace rollscope::rgp
