#include "capture_format/rgp/legacy_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "capture_format/rgp/code_object.h"
#include "capture_format/rgp/fields.h"
#include "capture_format/rgp/legacy_chunks.h"

namespace rollscope::rgp {
namespace {

std::pair<std::uint32_t, std::uint32_t> ipLevelOf(std::uint32_t code) {
  switch (code) {
    case 3:
      return {8, 0};
    case 4:
      return {8, 1};
    case 5:
      return {9, 0};
    case 7:
      return {10, 1};
    case 9:
      return {10, 3};
    case 12:
      return {11, 0};
    case 13:
      return {11, 5};
    case 16:
      return {12, 0};
    case 17:
      return {11, 7};
    default:
      return {0, 0};
  }
}

// Legacy files number memory within families: DDR from 1, GDDR from 0x10, HBM from 0x20, LPDDR from 0x30.
std::uint32_t rdfMemoryType(std::uint32_t code) {
  constexpr std::array<std::uint32_t, 5> kFamilyStarts = {0, 6, 10, 13, 15};
  const std::uint32_t family = code / 16;
  return family < 4 && kFamilyStarts[family] + code % 16 < kFamilyStarts[family + 1] ? kFamilyStarts[family] + code % 16
                                                                                     : 0;
}

Api legacyApi(std::uint32_t code) {
  constexpr auto kApis =
      std::to_array({Api::kDirect3D12, Api::kVulkan, Api::kUnknown, Api::kOpenCl, Api::kUnknown, Api::kHip});
  return code < kApis.size() ? kApis[code] : Api::kUnknown;
}

// The header holds a C `struct tm`.
std::string recordingTime(Bytes file) {
  const auto field = [&](int index) { return u32At(file, 20 + 4 * index); };
  if (field(3) == 0 || field(3) > 31 || field(4) > 11) {
    return "";
  }
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", field(5) + 1900, field(4) + 1, field(3), field(2), field(1),
                     field(0));
}

class LegacyReader {
 public:
  LegacyReader(Profile& profile, bool may_be_mesa) : profile_(profile), may_be_mesa_(may_be_mesa) {}

  void read(const std::vector<LegacyChunk>& chunks) {
    for (const LegacyChunk& chunk : chunks) {
      if (chunk.type == LegacyChunk::kSqttDescription) {
        descriptions_[chunk.index] = &chunk;
      }
    }
    for (const LegacyChunk& chunk : chunks) {
      readChunk(chunk);
    }
    addCode(code_objects_, loads_, profile_);
    for (const auto& [index, description] : descriptions_) {
      addMessage(profile_.damage, description->place() + " describes a thread trace that is missing");
    }
  }

 private:
  void readChunk(const LegacyChunk& chunk) {
    const Bytes bytes = chunk.bytes;
    switch (chunk.type) {
      case LegacyChunk::kAsicInfo:
        readAsicInfo(chunk);
        break;
      case LegacyChunk::kSqttData:
        readSqttData(chunk);
        break;
      case LegacyChunk::kApiInfo:
        profile_.api = fits(bytes, 16, 4) ? legacyApi(u32At(bytes, 16)) : Api::kUnknown;
        profile_.api_major = loadAt<std::uint16_t>(bytes, 20);
        profile_.api_minor = loadAt<std::uint16_t>(bytes, 22);
        break;
      case LegacyChunk::kQueueTimings:
        readQueueTimings(chunk);
        break;
      case LegacyChunk::kCpuInfo:
        profile_.host = {textAt(bytes, 32, 48), u32At(bytes, 100), u32At(bytes, 108)};
        break;
      case LegacyChunk::kCodeObjects:
        readCodeObjects(chunk);
        break;
      case LegacyChunk::kLoaderEvents:
        for (const Bytes record : records(chunk, 32, u32At(bytes, 28), u32At(bytes, 24), 40)) {
          if (u32At(record, 0) == 0) {
            loads_.push_back({u64At(record, 8), u64At(record, 16)});
          }
        }
        break;
      case LegacyChunk::kPipelineNames:
        for (const Bytes record : records(chunk, 32, u32At(bytes, 28), u32At(bytes, 24), 88)) {
          profile_.pipelines.push_back({u64At(record, 0), textAt(record, 24, 64), u64At(record, 8)});
        }
        break;
      case LegacyChunk::kSqttDescription:
      case LegacyChunk::kClockCalibration:
        break;
      case LegacyChunk::kCounters:
      case LegacyChunk::kDerivedCounters:
        addMessage(profile_.notes, "the file's performance counters are not shown");
        break;
      default:
        addMessage(profile_.notes, chunk.place() + " is of an unknown kind and is skipped");
    }
  }

  void readAsicInfo(const LegacyChunk& chunk) {
    constexpr std::size_t kUsedBytes = 456;
    if (chunk.bytes.size() < kUsedBytes) {
      addMessage(profile_.damage,
                 fmt::format("{} has {} bytes, too few to describe a GPU", chunk.place(), chunk.bytes.size()));
      return;
    }
    Device device =
        readDevice(chunk.bytes, {.clocks = 24, .timestamp_hz = 424, .identity = 40, .memory = 128, .unit_masks = 460});
    std::tie(device.ip_major, device.ip_minor) = ipLevelOf(u32At(chunk.bytes, 96));
    device.memory_type = memoryTypeName(rdfMemoryType(u32At(chunk.bytes, 452)));
    profile_.device = std::move(device);
  }

  void readSqttData(const LegacyChunk& chunk) {
    // The tokens' offset counts from the start of the file.
    constexpr std::uint64_t kUsualStart = 24;
    const std::uint64_t stated_start = u32At(chunk.bytes, 16) - chunk.offset;
    const std::uint64_t size = u32At(chunk.bytes, 20);
    const bool inside = stated_start >= kUsualStart && fits(chunk.bytes, stated_start, size);
    Stream stream{.shader_engine = chunk.index,
                  .tokens = clippedRange(chunk.bytes, inside ? stated_start : kUsualStart, size),
                  .place = chunk.place()};
    if (stream.tokens.size() < size) {
      addMessage(profile_.damage,
                 fmt::format("{} declares {} bytes of tokens but holds {}", stream.place, size, stream.tokens.size()));
    }
    if (const auto description = descriptions_.extract(chunk.index)) {
      stream.shader_engine = u32At(description.mapped()->bytes, 16);
      stream.traced_cu = u32At(description.mapped()->bytes, 28);
    }
    addStream(profile_, std::move(stream));
  }

  void readCodeObjects(const LegacyChunk& chunk) {
    std::uint64_t offset = 32;
    for (std::uint32_t i = 0; i < u32At(chunk.bytes, 28); ++i) {
      const std::uint64_t size = u32At(chunk.bytes, offset);
      const Bytes elf = clippedRange(chunk.bytes, offset + 4, size);
      if (elf.empty() || elf.size() < size) {
        addMessage(profile_.damage, fmt::format("{}: code object {} declares {} bytes but {} remain", chunk.place(), i,
                                                size, elf.size()));
      }
      if (elf.empty()) {
        return;
      }
      code_objects_.push_back({elf});
      offset += 4 + size;
    }
  }

  void readQueueTimings(const LegacyChunk& chunk) {
    const auto first_queue = static_cast<std::uint32_t>(profile_.queues.size());
    for (const Bytes record : records(chunk, 32, u32At(chunk.bytes, 16), 24, 24)) {
      profile_.queues.push_back({u64At(record, 0), queueType(record[16])});
    }
    const std::size_t queue_count = profile_.queues.size() - first_queue;
    for (const Bytes record :
         records(chunk, std::uint64_t{32} + u32At(chunk.bytes, 20), u32At(chunk.bytes, 24), 56, 56)) {
      const std::uint32_t kind = u32At(record, 0);
      const std::uint32_t queue = u32At(record, 16);
      const bool is_family = may_be_mesa_ && queue < kMostFamilies && profile_.api == Api::kVulkan &&
                             (profile_.api_major == 0 || queue >= queue_count);
      if (kind > static_cast<std::uint32_t>(QueueEvent::Kind::kPresent) || (!is_family && queue >= queue_count)) {
        addMessage(profile_.damage, chunk.place() + " has an event of an unknown kind or queue");
        continue;
      }
      profile_.queue_events.push_back({static_cast<QueueEvent::Kind>(kind),
                                       is_family ? queueOfFamily(queue) : first_queue + queue, u32At(record, 4),
                                       u32At(record, 20), u64At(record, 8), u64At(record, 40), u64At(record, 48)});
    }
  }

  // RADV, which states no version of Vulkan, gives an event its queue's family in place of an index: 0 is graphics
  // and 1 compute. It does not list the queues of other families.
  std::uint32_t queueOfFamily(std::uint32_t family) {
    const auto [entry, added] = queue_of_family_.try_emplace(family);
    if (added) {
      const Queue::Type type = family < 2 ? queueType(family + 1) : Queue::Type::kUnknown;
      std::vector<Queue>& queues = profile_.queues;
      const auto listed = [&](const Queue& queue) { return family < 2 && queue.type == type; };
      entry->second = std::find_if(queues.begin(), queues.end(), listed) - queues.begin();
      if (entry->second == queues.size()) {
        queues.push_back({0, type});
      }
    }
    return entry->second;
  }

  // The whole records of a table, which is damaged if they are fewer than `count`.
  std::vector<Bytes> records(const LegacyChunk& chunk, std::uint64_t offset, std::uint32_t count, std::uint64_t stride,
                             std::uint64_t least_stride) {
    std::vector<Bytes> found;
    for (; found.size() < count && stride >= least_stride && fits(chunk.bytes, offset, stride); offset += stride) {
      found.push_back(chunk.bytes.subspan(offset, stride));
    }
    if (found.size() < count) {
      addMessage(profile_.damage, fmt::format("{} declares {} records of {} bytes but holds {}", chunk.place(), count,
                                              stride, found.size()));
    }
    return found;
  }

  static constexpr std::uint32_t kMostFamilies = 8;

  Profile& profile_;
  bool may_be_mesa_;
  std::map<std::uint32_t, std::uint32_t> queue_of_family_;
  std::vector<StoredCode> code_objects_;
  std::vector<CodeLoad> loads_;
  std::map<std::uint8_t, const LegacyChunk*> descriptions_;  // those not yet paired with their data
};

}  // namespace

bool isLegacy(Bytes file) { return asText(file).starts_with("B00P"); }

Result<Profile> readLegacyProfile(Bytes file) {
  if (file.size() < kLegacyFileHeaderBytes) {
    return fail(
        fmt::format("the .rgp file ends at byte {}, inside its {}-byte header", file.size(), kLegacyFileHeaderBytes));
  }
  if (u32At(file, 4) != 1) {
    return fail(
        fmt::format("the .rgp file has version {}.{}; only version 1 can be read", u32At(file, 4), u32At(file, 8)));
  }
  Profile profile;
  profile.container = fmt::format("legacy chunks, version 1.{}", u32At(file, 8));
  profile.recorded_at = recordingTime(file);
  // Mesa always sets the first flag, which AMD's drivers set only on Windows.
  LegacyReader(profile, bitsOf(u32At(file, 12), 0, 0) != 0).read(listLegacyChunks(file, profile.damage));
  if (profile.streams.empty()) {
    addMessage(profile.damage, fmt::format("the file ends at byte {} without an SQTT data chunk", file.size()));
  }
  if (profile.streams.empty() && !profile.device) {
    return fail("nothing in the .rgp file can be read: " + profile.damage.front());
  }
  return profile;
}

}  // namespace rollscope::rgp
