// Finds the buffer behind a GPU address.
#pragma once

#include <amdgpu_drm.h>

#include <cstdint>
#include <map>
#include <optional>

namespace rollscope::recorder {

// Which buffer lies at each GPU address, followed through the kernel's GEM_VA calls.
class AddressSpace {
 public:
  struct Place {
    std::uint32_t handle = 0;
    std::uint64_t offset = 0;
    std::uint64_t size_bytes = 0;  // from here to the end of the mapping
  };

  void apply(const drm_amdgpu_gem_va& call);
  std::optional<Place> find(std::uint64_t address) const;

 private:
  void clear(std::uint64_t begin, std::uint64_t end);

  std::map<std::uint64_t, Place> places_;
};

}  // namespace rollscope::recorder
