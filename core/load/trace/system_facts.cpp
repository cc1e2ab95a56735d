#include "core/load/trace/system_facts.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/safe_text.h"

namespace rollscope::trace {
namespace {

// Writers leave zero or nothing where they do not know.
struct KnownFacts {
  void text(const char* key, const char* label, const std::string& value) {
    if (!value.empty()) {
      facts.push_back({key, label, validUtf8(value)});
    }
  }
  void number(const char* key, const char* label, std::uint64_t value) {
    if (static_cast<std::int64_t>(value) > 0) {
      facts.push_back({key, label, static_cast<std::int64_t>(value)});
    }
  }

  Fact::Group facts;
};

Fact::Group gpuFacts(const rgp::Device& device, sqtt::Generation generation) {
  KnownFacts known;
  known.text("name", "Name in the file", device.name);
  known.text("family", "Family",
             device.ip_minor != 0 ? fmt::format("gfx{}.{}", device.ip_major, device.ip_minor)
                                  : std::string(sqtt::generationName(generation)));
  known.text("device_id", "Device ID",
             device.device_id != 0 ? fmt::format("{:#06x}, revision {:#04x}", device.device_id, device.revision) : "");
  known.number("shader_engines", "Shader engines", device.shader_engines);
  known.number("cus_per_engine", "Compute units an engine", device.cus_per_engine);
  known.number("simds_per_cu", "SIMDs a compute unit", device.simds_per_cu);
  known.number("slots_per_simd", "Wave slots a SIMD", device.slots_per_simd);
  known.number("vgprs_per_simd", "Vector registers a SIMD", device.vgprs_per_simd);
  known.number("hardware_contexts", "Hardware contexts", device.hardware_contexts);
  known.number("shader_clock_mhz", "Shader clock (MHz)", device.shader_clock_hz / 1'000'000);
  known.number("memory_clock_mhz", "Memory clock (MHz)", device.memory_clock_hz / 1'000'000);
  known.text("memory_type", "Memory type", device.memory_type);
  known.number("vram_mib", "Memory (MiB)", device.vram_bytes >> 20);
  known.number("bus_width_bits", "Memory bus (bits)", device.bus_width_bits);
  known.number("l2_kib", "L2 cache (KiB)", device.l2_bytes >> 10);
  known.number("lds_kib", "Local data share (KiB)", device.lds_bytes >> 10);
  return known.facts;
}

Fact::Group hostFacts(const rgp::Host& host) {
  const nlohmann::json json = nlohmann::json::parse(host.json, nullptr, false);
  const auto member = [&](const char* path) {
    const nlohmann::json::json_pointer pointer(path);
    return json.contains(pointer) && json[pointer].is_string() ? json[pointer].get<std::string>() : "";
  };
  KnownFacts known;
  known.text("cpu", "Processor", host.cpu.empty() ? member("/cpus/0/name") : host.cpu);
  known.number("logical_cores", "Logical cores", host.logical_cores);
  known.number("ram_mb", "Memory (MB)", host.ram_megabytes);
  known.text("os", "Operating system", member("/os/name"));
  known.text("driver", "Driver", member("/driver/name"));
  known.text("driver_version", "Driver version", member("/driver/softwareVersion"));
  return known.facts;
}

Fact::Group fileFacts(const rgp::Profile& profile) {
  KnownFacts known;
  known.text("container", "Container", profile.container);
  known.text("recorded_at", "Recorded", profile.recorded_at);
  const std::string api(rgp::apiName(profile.api));
  known.text(
      "api", "API",
      api.empty() || profile.api_major == 0 ? api : fmt::format("{} {}.{}", api, profile.api_major, profile.api_minor));
  known.number("queues", "Queues", profile.queues.size());
  known.number("queue_events", "Queue events", profile.queue_events.size());
  known.number("pipelines", "Pipelines", profile.pipelines.size());
  known.number("code_objects", "Code objects", profile.code_objects);
  return known.facts;
}

}  // namespace

Fact::Group systemFacts(const rgp::Profile& profile, sqtt::Generation generation) {
  Fact::Group groups{{"gpu", "GPU", gpuFacts(profile.device.value_or(rgp::Device{}), generation)},
                     {"host", "Host", hostFacts(profile.host)},
                     {"file", "File", fileFacts(profile)}};
  std::erase_if(groups, [](const Fact& group) { return std::get<Fact::Group>(group.value).empty(); });
  return groups;
}

}  // namespace rollscope::trace
