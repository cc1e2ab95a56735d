#include "app/recorder/injected/amdgpu/address_space.h"

namespace rollscope::recorder {
namespace {

// From gfx9 on, drivers sign-extend addresses, while packets hold only 48 bits.
std::uint64_t lowAddress(std::uint64_t address) { return address & ((std::uint64_t{1} << 48) - 1); }

AddressSpace::Place advanced(const AddressSpace::Place& place, std::uint64_t bytes) {
  return {place.handle, place.offset + bytes, place.size_bytes - bytes};
}

}  // namespace

void AddressSpace::apply(const drm_amdgpu_gem_va& call) {
  const std::uint64_t begin = lowAddress(call.va_address);
  if (call.operation == AMDGPU_VA_OP_UNMAP) {
    places_.erase(begin);  // the kernel ignores the size here
    return;
  }
  clear(begin, begin + call.map_size);
  // Handle 0 reserves a sparse range with nothing behind it.
  if (call.operation != AMDGPU_VA_OP_CLEAR && call.handle != 0 && call.map_size != 0) {
    places_[begin] = {call.handle, call.offset_in_bo, call.map_size};
  }
}

std::optional<AddressSpace::Place> AddressSpace::find(std::uint64_t address) const {
  address = lowAddress(address);
  auto after = places_.upper_bound(address);
  if (after == places_.begin()) {
    return std::nullopt;
  }
  const auto& [begin, place] = *--after;
  return address - begin < place.size_bytes ? std::optional(advanced(place, address - begin)) : std::nullopt;
}

void AddressSpace::clear(std::uint64_t begin, std::uint64_t end) {
  if (const auto tail = find(end)) {
    places_[end] = *tail;
  }
  const auto after = places_.erase(places_.lower_bound(begin), places_.lower_bound(end));
  if (after != places_.begin()) {
    auto& [head_begin, head] = *std::prev(after);
    head.size_bytes = std::min(head.size_bytes, begin - head_begin);
  }
}

}  // namespace rollscope::recorder
