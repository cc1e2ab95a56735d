#include "app/recorder/injected/tap/tap.h"

#include <pthread.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <chrono>

#include "app/recorder/injected/amdgpu/submission.h"
#include "app/recorder/protocol/tags.h"
#include "app/recorder/protocol/virtual_gpus.h"
#include "capture_format/rscap/codec.h"

namespace rollscope::recorder {
namespace {

std::int64_t monotonicNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Other drivers give other meanings to the same ioctl numbers.
bool isAmdgpu(int descriptor) {
  char name[16] = {};
  drm_version version{.name_len = sizeof name - 1, .name = name};
  return kernelIoctl(descriptor, DRM_IOCTL_VERSION, &version) == 0 && std::string_view(name) == "amdgpu";
}

// These words will join the graphics queue's stream, whose registers and draws a compute engine does not touch.
void keepComputeWork(std::vector<std::uint32_t>& words, std::size_t start) {
  const std::vector<std::uint32_t> all(words.begin() + static_cast<std::ptrdiff_t>(start), words.end());
  words.resize(start);
  pm4::forEachPacket(all, [&](const pm4::Packet& packet) {
    const bool waits_for_dispatches =
        packet.opcode == pm4::Opcode::kEventWrite && pm4::eventTypeOf(packet.word(0)) == pm4::kCsPartialFlush;
    if (pm4::roleOf(packet.opcode) == pm4::Role::kDispatch || waits_for_dispatches || readTag(packet) ||
        readOwner(packet)) {
      pm4::appendPacket(words, packet.opcode, packet.body);
    }
  });
}

template <typename Answer>
Answer askGpu(int descriptor, drm_amdgpu_info call) {
  Answer answer{};
  call.return_pointer = reinterpret_cast<std::uintptr_t>(&answer);
  call.return_size = sizeof answer;
  kernelIoctl(descriptor, DRM_IOCTL_AMDGPU_INFO, &call);
  return answer;
}

}  // namespace

Tap& Tap::instance() {
  // Never freed: a driver's threads may still submit while the program exits.
  static Tap* const tap = [] {
    const auto unlock = [] { instance().mutex_.unlock(); };
    pthread_atfork([] { instance().mutex_.lock(); }, unlock, unlock);
    return new Tap;
  }();
  return *tap;
}

int Tap::control(int descriptor, unsigned long request, void* argument) {
  const unsigned number = _IOC_NR(request);
  const bool submits = number == _IOC_NR(DRM_IOCTL_AMDGPU_CS);
  const bool maps = number == _IOC_NR(DRM_IOCTL_AMDGPU_GEM_VA);
  GpuView* gpu = submits || maps || number == _IOC_NR(DRM_IOCTL_GEM_CLOSE) ? findGpu(descriptor) : nullptr;
  if (gpu == nullptr) {
    return kernelIoctl(descriptor, request, argument);
  }
  if (submits) {
    return submit(*gpu, descriptor, request, *static_cast<drm_amdgpu_cs*>(argument));
  }
  const std::scoped_lock lock(mutex_);
  const int result = kernelIoctl(descriptor, request, argument);
  if (result == 0 && maps) {
    gpu->apply(*static_cast<const drm_amdgpu_gem_va*>(argument));
  } else if (result == 0) {
    gpu->forget(static_cast<const drm_gem_close*>(argument)->handle);
  }
  return result;
}

GpuView* Tap::findGpu(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || !S_ISCHR(status.st_mode) || major(status.st_rdev) != kDrmMajor) {
    return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  auto [entry, is_new] = devices_.try_emplace(status.st_rdev);
  std::optional<GpuView>& gpu = entry->second;
  if (is_new && isAmdgpu(descriptor)) {
    gpu.emplace();
  }
  return gpu ? &*gpu : nullptr;
}

int Tap::submit(GpuView& gpu, int descriptor, unsigned long request, drm_amdgpu_cs& call) {
  std::unique_lock lock(mutex_);
  ProcessStream* stream = frame_ <= wanted_.last ? ProcessStream::get(StreamKind::kTap) : nullptr;
  if (stream != nullptr && stream != stream_) {
    describeDevice(descriptor, *stream);
    stream->add(rscap::Batch{.frame = frame_});  // shows that the program drew, even if nothing is copied
  }
  if (stream == nullptr || std::uint64_t{frame_} + kLeadInFrames < wanted_.first) {
    lock.unlock();
    return kernelIoctl(descriptor, request, &call);
  }

  // Copy before the kernel has it: drivers reuse buffers and rewrite their chains.
  const std::shared_ptr<std::vector<std::uint32_t>> storage = buffers_.take();
  std::vector<std::uint32_t>& words = *storage;
  rscap::Submit submit{.cpu_start_ns = monotonicNs()};
  bool whole = true;
  const GpuMemoryReader read = [&](std::uint64_t address, std::size_t size) {
    return gpu.read(descriptor, address, size);
  };
  forEachInChunks<drm_amdgpu_cs_chunk_ib>(call.in, AMDGPU_CHUNK_ID_IB, [&](const auto& buffer) {
    if (holdsPm4(buffer)) {
      submit.queue = queueOf(buffer);
      const std::size_t start = words.size();
      whole &= appendIndirectBuffer(buffer, read, words);
      if (buffer.ip_type != AMDGPU_HW_IP_GFX) {
        keepComputeWork(words, start);
      }
    }
  });

  // Drivers try again after some refusals, and only what the kernel took has run.
  lock.unlock();
  if (const int result = kernelIoctl(descriptor, request, &call); result != 0) {
    return result;
  }
  lock.lock();
  submit.cpu_end_ns = monotonicNs();
  if (!whole && !std::exchange(reported_loss_, true)) {
    stream->add(
        rscap::Note{true, "frame " + std::to_string(frame_) +
                              ": part of a submission could not be read from GPU memory, so draws are missing"});
  }
  if (rscap::Tables tables = tables_.takeNew(); !tables.empty()) {
    stream->add(std::move(tables));
  }
  if (!words.empty()) {
    stream->add(rscap::Batch{.frame = frame_, .packets = SharedWords(storage, words), .submits = {submit}});
  }
  return 0;
}

// A forked child has a new stream, which needs all of this again.
void Tap::describeDevice(int descriptor, ProcessStream& stream) {
  stream_ = &stream;
  tables_ = {};
  queues_.clear();
  const auto device = askGpu<KernelDeviceInfo>(descriptor, {.query = AMDGPU_INFO_DEV_INFO});
  const auto graphics = askGpu<KernelEngineInfo>(descriptor, {.query = AMDGPU_INFO_HW_IP_INFO});  // type 0
  const card::Card present = describeCard(device, graphics);
  stream.add(rscap::Info{.gpu = present.relative});
  stream.add(rscap::makeExtension(present));
}

rscap::QueueId Tap::queueOf(const drm_amdgpu_cs_chunk_ib& buffer) {
  rscap::QueueId& id = queues_[{buffer.ip_type, buffer.ring}];
  if (id == 0) {
    const std::string name = buffer.ip_type == AMDGPU_HW_IP_GFX ? "Graphics " : "Compute ";
    id = tables_.queue({tables_.string(name + std::to_string(buffer.ring)), buffer.ip_type, buffer.ring});
  }
  return id;
}

bool Tap::hasGpu() {
  const std::scoped_lock lock(mutex_);
  return std::any_of(devices_.begin(), devices_.end(), [](const auto& entry) { return entry.second.has_value(); });
}

bool Tap::endFrame() {
  const std::scoped_lock lock(mutex_);
  const std::uint32_t frame = frame_++;
  ProcessStream* stream = frame <= wanted_.last && stream_ != nullptr ? ProcessStream::get(StreamKind::kTap) : nullptr;
  if (stream == nullptr) {
    return false;
  }
  stream->showFrame(frame_);
  stream->endFrame(frame);
  if (frame == wanted_.last) {
    stream->flush();
  }
  return frame == wanted_.last;
}

}  // namespace rollscope::recorder
