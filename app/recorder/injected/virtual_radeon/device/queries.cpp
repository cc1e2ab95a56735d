#include "app/recorder/injected/virtual_radeon/device/queries.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstring>

#include "app/recorder/injected/amdgpu/submission.h"

namespace rollscope::recorder {
namespace {

// In a 32-bit program the header lacks the padding that a 64-bit kernel writes.
static_assert(sizeof(void*) == 4 ||
              offsetof(KernelDeviceInfo, tcc_disabled_mask) == offsetof(drm_amdgpu_info_device, tcc_disabled_mask));

// The caller asks twice: first for the lengths, then for the text.
void answerText(std::string_view text, char* out, __kernel_size_t& length) {
  if (out != nullptr) {
    text.copy(out, length);
  }
  length = text.size();
}

template <typename T>
int reply(const drm_amdgpu_info& call, const T& value) {
  std::memcpy(userArray<char>(call.return_pointer, call.return_size).data(), &value,
              std::min<std::size_t>(call.return_size, sizeof value));
  return 0;
}

KernelEngineInfo engineInfo(const VirtualGpu& gpu, std::uint32_t type) {
  if (type == AMDGPU_HW_IP_GFX) {
    return gpu.graphics;
  }
  return type == AMDGPU_HW_IP_COMPUTE ? gpu.compute : KernelEngineInfo{};
}

drm_amdgpu_info_firmware firmwareInfo(const VirtualGpu::Firmware& firmware, std::uint32_t type) {
  switch (type) {
    case AMDGPU_INFO_FW_GFX_ME:
      return {firmware.me_version, firmware.me_feature};
    case AMDGPU_INFO_FW_GFX_PFP:
      return {firmware.pfp_version, firmware.pfp_feature};
    case AMDGPU_INFO_FW_GFX_MEC:
      return {firmware.mec_version, firmware.mec_feature};
    default:
      return {};
  }
}

drm_amdgpu_heap_info emptyHeap(std::uint64_t bytes) { return {bytes, bytes, 0, bytes / 4 * 3}; }

int replyWithRegisters(const VirtualGpu& gpu, const drm_amdgpu_info& call) {
  const auto values =
      userArray<std::uint32_t>(call.return_pointer, std::min(call.read_mmr_reg.count, call.return_size / 4));
  for (const VirtualGpu::Register& known : gpu.registers) {
    const std::uint32_t index = known.offset_dwords - call.read_mmr_reg.dword_offset;
    if (index < values.size() && known.instance == call.read_mmr_reg.instance) {
      values[index] = known.value;
    }
  }
  return 0;
}

}  // namespace

int answerVersion(drm_version& call) {
  // Mesa 26 refuses anything below 3.54, and compresses gfx12's colour only from 3.58.
  call.version_major = 3;
  call.version_minor = 58;
  call.version_patchlevel = 0;
  answerText("amdgpu", call.name, call.name_len);
  answerText("0", call.date, call.date_len);
  answerText("Rollscope virtual Radeon", call.desc, call.desc_len);
  return 0;
}

int answerCapability(drm_get_cap& call) {
  switch (call.capability) {
    case DRM_CAP_PRIME:
      call.value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
      break;
    case DRM_CAP_SYNCOBJ:
    case DRM_CAP_SYNCOBJ_TIMELINE:
    case DRM_CAP_ADDFB2_MODIFIERS:
      call.value = 1;
      break;
    default:
      call.value = 0;
  }
  return 0;
}

int answerInfo(const VirtualGpu& gpu, const drm_amdgpu_info& call) {
  const auto out = userArray<char>(call.return_pointer, call.return_size);
  std::fill(out.begin(), out.end(), 0);
  const VirtualGpu::Heaps& heaps = gpu.heap_bytes;
  switch (call.query) {
    case AMDGPU_INFO_ACCEL_WORKING:
      return reply(call, std::uint32_t{1});
    case AMDGPU_INFO_HW_IP_INFO:
      return reply(call, engineInfo(gpu, call.query_hw_ip.type));
    case AMDGPU_INFO_HW_IP_COUNT:
      return reply(call, std::uint32_t{engineInfo(gpu, call.query_hw_ip.type).available_rings != 0});
    case AMDGPU_INFO_TIMESTAMP:
      return reply(call, gpuClockTicks(gpu));
    case AMDGPU_INFO_FW_VERSION:
      return reply(call, firmwareInfo(gpu.firmware, call.query_fw.fw_type));
    case AMDGPU_INFO_READ_MMR_REG:
      return replyWithRegisters(gpu, call);
    case AMDGPU_INFO_DEV_INFO:
      return reply(call, gpu.device);
    case AMDGPU_INFO_VRAM_GTT:
      return reply(call, drm_amdgpu_info_vram_gtt{heaps.vram, heaps.cpu_accessible_vram, heaps.gtt});
    case AMDGPU_INFO_MEMORY:
      return reply(call, drm_amdgpu_memory_info{emptyHeap(heaps.vram), emptyHeap(heaps.cpu_accessible_vram),
                                                emptyHeap(heaps.gtt)});
    default:
      // The queries before this one are counters and sensors, for which zero is an answer. Drivers
      // have fall-backs for a kernel that knows none of the later ones.
      return call.query < AMDGPU_INFO_VIDEO_CAPS ? 0 : EINVAL;
  }
}

std::uint64_t gpuClockTicks(const VirtualGpu& gpu) {
  const std::chrono::duration<double, std::milli> now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(now.count() * gpu.device.gpu_counter_freq);  // the frequency is in kHz
}

}  // namespace rollscope::recorder
