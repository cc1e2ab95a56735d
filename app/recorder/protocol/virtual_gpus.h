// The Radeons that can be imitated, as the kernel would describe them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "capture_format/rscap/card.proto.h"

namespace rollscope::recorder {

// The kernel's drm_amdgpu_info_device. New drivers read members that Debian 12's header lacks.
struct KernelDeviceInfo {
  std::uint32_t device_id, chip_rev, external_rev, pci_rev, family;
  std::uint32_t num_shader_engines, num_shader_arrays_per_engine, gpu_counter_freq;
  std::uint64_t max_engine_clock, max_memory_clock;
  std::uint32_t cu_active_number, cu_ao_mask, cu_bitmap[16];
  std::uint32_t enabled_rb_pipes_mask, num_rb_pipes, num_hw_gfx_contexts, pcie_gen;
  std::uint64_t ids_flags, virtual_address_offset, virtual_address_max;
  std::uint32_t virtual_address_alignment, pte_fragment_size, gart_page_size, ce_ram_size;
  std::uint32_t vram_type, vram_bit_width, vce_harvest_config, gc_double_offchip_lds_buf;
  std::uint64_t prim_buf_gpu_addr, pos_buf_gpu_addr, cntl_sb_buf_gpu_addr, param_buf_gpu_addr;
  std::uint32_t prim_buf_size, pos_buf_size, cntl_sb_buf_size, param_buf_size;
  std::uint32_t wave_front_size, num_shader_visible_vgprs, num_cu_per_sh, num_tcc_blocks;
  std::uint32_t gs_vgt_table_depth, gs_prim_buffer_depth, max_gs_waves_per_vgt, pcie_num_lanes, cu_ao_bitmap[16];
  std::uint64_t high_va_offset, high_va_max;
  std::uint32_t pa_sc_tile_steering_override;
  alignas(8) std::uint64_t tcc_disabled_mask;
  std::uint64_t min_engine_clock, min_memory_clock;
  std::uint32_t tcp_cache_size, num_sqc_per_wgp, sqc_data_cache_size, sqc_inst_cache_size;
  std::uint32_t gl1c_cache_size, gl2c_cache_size;
  std::uint64_t mall_size;
  std::uint32_t enabled_rb_pipes_mask_hi, shadow_size, shadow_alignment, csa_size, csa_alignment, userq_ip_mask;
};

// The kernel's drm_amdgpu_info_hw_ip.
struct KernelEngineInfo {
  std::uint32_t hw_ip_version_major, hw_ip_version_minor;
  std::uint64_t capabilities_flags;
  std::uint32_t ib_start_alignment, ib_size_alignment, available_rings, ip_discovery_version;
};

// Everything that a driver asks of a Radeon before it submits work.
struct VirtualGpu {
  struct Firmware {
    std::uint32_t me_version, me_feature, pfp_version, pfp_feature, mec_version, mec_feature;
  };
  struct Heaps {
    std::uint64_t vram, cpu_accessible_vram, gtt;
  };
  struct Register {
    std::uint32_t offset_dwords, instance, value;
  };

  std::string_view name;
  std::string_view family;
  std::string_view product;
  KernelDeviceInfo device;
  KernelEngineInfo graphics;
  KernelEngineInfo compute;
  Firmware firmware;
  Heaps heap_bytes;
  std::vector<Register> registers;
};

std::span<const VirtualGpu> virtualGpus();
const VirtualGpu* findVirtualGpu(std::string_view name);

// The entry most like a real Radeon: of its generation and family, and the last chip before it.
const VirtualGpu& findNearestVirtualGpu(const KernelDeviceInfo& device, const KernelEngineInfo& graphics);
card::Card describeCard(const KernelDeviceInfo& device, const KernelEngineInfo& graphics);

// The one render node that a program sees.
inline constexpr unsigned kRenderNodeMinor = 128;
inline constexpr std::string_view kRenderNodePath = "/dev/dri/renderD128";

}  // namespace rollscope::recorder
