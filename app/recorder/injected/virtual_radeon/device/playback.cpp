#include "app/recorder/injected/virtual_radeon/device/playback.h"

#include <bit>

#include "app/recorder/injected/virtual_radeon/device/memory.h"
#include "app/recorder/injected/virtual_radeon/device/queries.h"
#include "app/recorder/protocol/tags.h"
#include "capture_format/pm4/packet.h"

namespace rollscope::recorder {
namespace {

// Marks a counter that the GPU has written.
constexpr std::uint64_t kResultReadyBit = std::uint64_t{1} << 63;

enum CopySource : std::uint32_t { kFromMemory = 1, kFromCache = 2, kFromPacket = 5, kFromClock = 9 };

std::uint64_t doubleWord(const pm4::Packet& packet, std::size_t index) {
  return std::uint64_t{packet.word(index + 1)} << 32 | packet.word(index);
}

bool samplesStreamOutput(pm4::EventType event) {
  return event == pm4::kSampleStreamoutStats || event == pm4::kSampleStreamoutStats1 ||
         event == pm4::kSampleStreamoutStats2 || event == pm4::kSampleStreamoutStats3;
}

class Player {
 public:
  Player(const VirtualGpu& gpu, const GpuMemoryReader& read, const GpuMemoryWriter& write)
      : gpu_(gpu), read_(read), write_(write) {}

  void operator()(const pm4::Packet& packet) const {
    switch (packet.opcode) {
      case pm4::Opcode::kWriteData:
        if (bitsOf(packet.word(0), 11, 8) != 0 && packet.body.size() > 3) {  // target 0 is a register
          write_(doubleWord(packet, 1), asBytes(packet.body.subspan(3)));
        }
        break;
      case pm4::Opcode::kCopyData:
        // The layer's markers are many, and nobody reads them back.
        if (bitsOf(packet.word(0), 11, 8) != 0 && !readTag(packet) && !readOwner(packet)) {
          copy(packet);
        }
        break;
      case pm4::Opcode::kReleaseMem:
        endOfPipe(bitsOf(packet.word(1), 31, 29), doubleWord(packet, 2), doubleWord(packet, 4));
        break;
      case pm4::Opcode::kEventWriteEop:
        endOfPipe(bitsOf(packet.word(2), 31, 29), doubleWord(packet, 1), doubleWord(packet, 3));
        break;
      case pm4::Opcode::kEventWriteEos:  // how gfx8 sets an event after a pixel or compute shader
        if (bitsOf(packet.word(2), 31, 29) == 2) {
          write_(doubleWord(packet, 1), bytesOf(packet.word(3)));
        }
        break;
      case pm4::Opcode::kEventWrite:
        sample(pm4::eventTypeOf(packet.word(0)), doubleWord(packet, 1));
        break;
      case pm4::Opcode::kEventWriteZpass:
        sample(pm4::kZpassDone, doubleWord(packet, 0));
        break;
      default:
        break;
    }
  }

 private:
  void copy(const pm4::Packet& packet) const {
    const std::size_t size_dwords = 1 + bitsOf(packet.word(0), 16, 16);
    const std::uint64_t target = doubleWord(packet, 3);
    switch (bitsOf(packet.word(0), 3, 0)) {
      case kFromMemory:
      case kFromCache:
        if (const Words found = read_(doubleWord(packet, 1), size_dwords); !found.empty()) {
          write_(target, asBytes(found));
        }
        break;
      case kFromPacket:
        write_(target, bytesOf(doubleWord(packet, 1)).first(4 * size_dwords));
        break;
      case kFromClock:
        write_(target, bytesOf(gpuClockTicks(gpu_)).first(4 * size_dwords));
        break;
      default:
        break;
    }
  }

  void endOfPipe(std::uint32_t selector, std::uint64_t address, std::uint64_t data) const {
    if (selector == 1) {
      write_(address, bytesOf(static_cast<std::uint32_t>(data)));
    } else if (selector == 2 || selector == 3) {
      write_(address, bytesOf(selector == 2 ? data : gpuClockTicks(gpu_)));
    }
  }

  void sample(pm4::EventType event, std::uint64_t address) const {
    if (event == pm4::kZpassDone || event == pm4::kPixelPipeStatDump) {
      // A rising count makes every occlusion query say "visible", so the program culls nothing.
      static std::atomic<std::uint64_t> samples;
      const std::uint64_t count = (samples += 64) | kResultReadyBit;
      for (std::uint32_t backends = gpu_.device.enabled_rb_pipes_mask; backends != 0; backends &= backends - 1) {
        write_(address + 16 * std::countr_zero(backends), bytesOf(count));
      }
    } else if (samplesStreamOutput(event)) {
      const std::uint64_t counters[] = {kResultReadyBit, kResultReadyBit};
      write_(address, bytesOf(counters));
    }
  }

  const VirtualGpu& gpu_;
  const GpuMemoryReader& read_;
  const GpuMemoryWriter& write_;
};

}  // namespace

void playMemoryWrites(Words words, const VirtualGpu& gpu, const GpuMemoryReader& read, const GpuMemoryWriter& write) {
  pm4::forEachPacket(words, Player(gpu, read, write));
}

}  // namespace rollscope::recorder
