// Writes the packets of small frames for navi21, with the registers that a listing cannot set.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/pm4/packet.h"
#include "core/hardware/registers.h"
#include "tests/support/captures.h"

namespace rollscope::test {

class FramePackets {
 public:
  static constexpr std::uint32_t kRgba8 = 10 << 2, kDccOn = 1 << 28;

  FramePackets& add(pm4::Opcode opcode, std::initializer_list<std::uint32_t> body) {
    pm4::appendPacket(words, opcode, body);
    return *this;
  }

  FramePackets& set(std::string_view name, std::uint32_t value) {
    return add(pm4::Opcode::kSetContextReg, {RegisterTable::of(Family::kGfx10_3).find(name).value(), value});
  }

  FramePackets& setShader(std::uint32_t byte_address, std::uint32_t value) {
    return add(pm4::Opcode::kSetShReg, {(byte_address - 0xB000) / 4, value});
  }

  // A tiled, square target in slot 0.
  FramePackets& colour(std::uint32_t base, std::uint32_t size = 1024, std::uint32_t info = kRgba8 | kDccOn) {
    set("CB_COLOR0_BASE", base).set("CB_COLOR0_INFO", info).set("CB_COLOR0_ATTRIB2", (size - 1) << 14 | (size - 1));
    return set("CB_COLOR0_ATTRIB3", 27 << 14).set("CB_COLOR_CONTROL", 0xCC0010).set("CB_TARGET_MASK", 15);
  }

  FramePackets& depth(std::uint32_t base, std::uint32_t size = 1024) {
    return set("DB_Z_READ_BASE", base).set("DB_Z_INFO", 3 | 1 << 29).set("DB_DEPTH_SIZE_XY", (size - 1) * 0x10001);
  }

  // For waves of 64.
  FramePackets& fragmentShader(std::uint32_t address, std::uint32_t vgprs, bool scratch = false) {
    return setShader(0xB020, address).setShader(0xB028, 0xC0000 | (vgprs / 4 - 1)).setShader(0xB02C, scratch ? 1 : 0);
  }

  FramePackets& computeShader(std::uint32_t address, std::uint32_t threads, std::uint32_t lds_bytes = 0) {
    setShader(0xB830, address).setShader(0xB848, 0xC0003).setShader(0xB84C, lds_bytes / 512 << 15);
    return add(pm4::Opcode::kSetShReg, {0x207, threads, 1, 1});
  }

  FramePackets& draw(std::uint32_t vertices = 300, std::uint32_t topology = 4) {
    return add(pm4::Opcode::kSetUconfigReg, {0x242, topology}).add(pm4::Opcode::kDrawIndexAuto, {vertices, 2});
  }

  FramePackets& driversDraw() { return draw(3, 0x11); }
  FramePackets& dispatch(std::uint32_t groups = 1024) { return add(pm4::Opcode::kDispatchDirect, {groups, 1, 1, 1}); }
  FramePackets& event(pm4::EventType type) { return add(pm4::Opcode::kEventWrite, {type}); }

  // Flushes colour and depth, and waits for the end of the pipe.
  FramePackets& drain() {
    add(pm4::Opcode::kReleaseMem, {pm4::kCacheFlushAndInvTsEvent, 0, 0x1000, 0, 1, 0, 0});
    return add(pm4::Opcode::kWaitRegMem, {0x13, 0x1000, 0, 1, ~0U, 4});
  }

  std::uint32_t size() const { return words.size(); }

  Capture load() const {
    return loadContents({reinterpret_cast<const char*>(words.data()), words.size() * 4}, "frame.navi21.pm4");
  }

  std::vector<std::uint32_t> words;
};

// Each batch is a block.
inline Capture loadBatches(const std::vector<rscap::Batch>& batches, const rscap::Tables& tables = {},
                           const std::vector<rscap::Extension>& extensions = {}) {
  return loadContents(nativeFile([&](rscap::RecordSink& sink) {
    sink.add(rscap::Info{.gpu = "navi21", .virtual_device = true});
    sink.add(tables);
    for (const rscap::Extension& extension : extensions) {
      sink.add(extension);
    }
    for (const rscap::Batch& batch : batches) {
      sink.add(batch);
    }
  }));
}

inline rscap::Batch batchOf(const FramePackets& packets, std::uint32_t frame = 0) {
  return {.frame = frame, .packets = SharedWords(std::vector(packets.words))};
}

}  // namespace rollscope::test
