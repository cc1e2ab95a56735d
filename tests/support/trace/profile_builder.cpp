#include "tests/support/trace/profile_builder.h"

#include <zstd.h>

#include <algorithm>

namespace rollscope::test {
namespace {

// Zeros, with values at given offsets.
struct Record {
  explicit Record(std::size_t size) : bytes(size, '\0') {}

  Record& text(std::size_t offset, std::string_view value) {
    bytes.replace(offset, value.size(), value);
    return *this;
  }
  Record& u32(std::size_t offset, std::uint32_t value) { return text(offset, asText(asBytes(Words(&value, 1)))); }
  Record& u64(std::size_t offset, std::uint64_t value) { return u32(offset, value).u32(offset + 4, value >> 32); }

  std::string bytes;
};

std::string buildLegacy(const ProfileSpec& spec) {
  std::string file =
      Record(56).text(0, "B00P").u32(4, 1).u32(8, 5).u32(16, 56).u32(32, 25).u32(36, 11).u32(40, 125).bytes;
  const auto add = [&](std::uint32_t type, std::uint32_t index, Record chunk, const std::string& tail = "") {
    file += chunk.u32(0, type | index << 8).u32(8, chunk.bytes.size() + tail.size()).bytes + tail;
  };
  add(0, 0,
      Record(768)
          .u64(24, kSyntheticClockHz)
          .u64(424, kSyntheticTimestampHz)
          .u32(56, spec.streams.size())
          .u32(60, 2)
          .u32(64, 2)
          .u32(68, 16)
          .u32(88, 8)
          .u32(96, spec.ip_code)
          .text(152, "Synthetic")
          .u32(452, 0x13));
  add(3, 0, Record(560).u32(16, 1).u32(20, 1 | 3 << 16));
  std::string table;
  for (const rgp::Pipeline& pipeline : spec.pipelines) {
    table += Record(88).u64(0, pipeline.api_hash).u64(8, pipeline.hash).text(24, pipeline.name).bytes;
  }
  add(11, 0, Record(32).u32(16, file.size()).u32(24, 88).u32(28, spec.pipelines.size()), table);
  table = Record(24).u64(0, 77).u32(16, 1).bytes;
  for (const rgp::QueueEvent& event : spec.queue_events) {
    table += Record(56)
                 .u32(0, static_cast<std::uint32_t>(event.kind))
                 .u32(4, event.command_buffer)
                 .u64(8, event.frame)
                 .u32(20, event.position)
                 .u64(40, event.gpu_start_ticks)
                 .u64(48, event.gpu_end_ticks)
                 .bytes;
  }
  add(5, 0, Record(32).u32(16, 1).u32(20, 24).u32(24, spec.queue_events.size()).u32(28, table.size() - 24), table);
  if (!spec.code_object.empty()) {
    add(9, 0, Record(36).u32(16, file.size()).u32(28, 1).u32(32, spec.code_object.size()), spec.code_object);
    add(10, 0,
        Record(72).u32(16, file.size()).u32(24, 40).u32(28, 1).u64(40, spec.load_address).u64(48, spec.code_hash));
  }
  if (spec.unknown_chunk) {
    add(99, 0, Record(40));
  }
  for (std::uint32_t engine = 0; engine < spec.streams.size(); ++engine) {
    add(1, engine, Record(32).u32(16, engine).u32(20, 11));
    add(2, engine, Record(24).u32(16, file.size() + 24).u32(20, spec.streams[engine].size()), spec.streams[engine]);
  }
  return file;
}

std::string buildRdf(const ProfileSpec& spec, bool compress) {
  std::string file(32, '\0');
  std::string index;
  const auto add = [&](std::string_view id, const Record& header, const std::string& data) {
    std::string stored = data;
    if (compress) {
      stored.resize(ZSTD_compressBound(data.size()));
      stored.resize(ZSTD_compress(stored.data(), stored.size(), data.data(), data.size(), 1));
    }
    index += Record(64)
                 .text(0, id)
                 .u32(16, compress ? 1 : 0)
                 .u32(20, 1)
                 .u64(24, file.size())
                 .u64(32, header.bytes.size())
                 .u64(40, file.size() + header.bytes.size())
                 .u64(48, stored.size())
                 .u64(56, compress ? data.size() : 0)
                 .bytes;
    file += header.bytes + stored;
  };
  const auto add_idle_gpu = [&](std::uint32_t pci_id) {
    if (spec.idle_gpus) {
      add("AsicInfo", Record(0), Record(608).u32(0, pci_id).text(160, "Idle").bytes);
    }
  };
  constexpr std::uint32_t kPciId = 0x300;
  add_idle_gpu(0x100);
  add("AsicInfo", Record(0),
      Record(608)
          .u32(0, kPciId)
          .u64(8, kSyntheticClockHz)
          .u64(24, kSyntheticTimestampHz)
          .u32(64, spec.streams.size())
          .u32(68, 2)
          .u32(72, 2)
          .u32(76, 16)
          .u32(96, 8)
          .u32(104, 11)
          .text(160, "Synthetic")
          .u32(436, 9)
          .bytes);
  add_idle_gpu(0x1200);
  add("ApiInfo", Record(0), Record(8).u32(0, 4).u32(4, 1 | 3 << 16).bytes);
  for (const rgp::Pipeline& pipeline : spec.pipelines) {
    add("PsoCorrelation", Record(4).u32(0, 1),
        Record(96).u64(8, pipeline.api_hash).u64(16, pipeline.hash).text(32, pipeline.name).bytes);
  }
  for (const rgp::QueueEvent& event : spec.queue_events) {
    add("QueueEvent", Record(0),
        Record(72)
            .u64(8, 77)
            .u32(16, static_cast<std::uint32_t>(event.kind))
            .u32(20, event.command_buffer)
            .u64(24, event.frame)
            .u32(32, event.position)
            .u64(56, event.gpu_start_ticks)
            .u64(64, event.gpu_end_ticks)
            .bytes);
  }
  add("QueueInfo", Record(0), Record(32).u64(8, 77).u32(24, 1).bytes);
  if (!spec.code_object.empty()) {
    add("CodeObject", Record(24).u64(8, spec.code_hash), spec.code_object);
    add("COLoadEvent", Record(4).u32(0, 1), Record(40).u64(8, spec.load_address).u64(16, spec.code_hash).bytes);
  }
  if (spec.unknown_chunk) {
    add("SixteenLettersId", Record(0), "data");
  }
  for (std::uint32_t engine = 0; engine < spec.streams.size(); ++engine) {
    add("SqttData", Record(40).u32(0, kPciId).u32(4, engine).u32(8, 11), spec.streams[engine]);
  }
  return file.replace(0, 32,
                      Record(32).text(0, "AMD_RDF ").u32(8, 3).u64(16, file.size()).u64(24, index.size()).bytes) +
         index;
}

}  // namespace

std::string buildProfile(const ProfileSpec& spec, Container container) {
  return container == Container::kLegacy ? buildLegacy(spec) : buildRdf(spec, container == Container::kRdfCompressed);
}

}  // namespace rollscope::test
