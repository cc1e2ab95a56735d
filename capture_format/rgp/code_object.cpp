#include "capture_format/rgp/code_object.h"

#include <map>
#include <utility>

namespace rollscope::rgp {
namespace {

constexpr std::size_t kMaxKernels = 1 << 16;
constexpr std::size_t kMaxKernelNameBytes = 256;

// A graphics driver's objects call all their shaders alike.
void addKernels(const code::CodeObject& object, std::uint64_t address, std::vector<Kernel>& kernels) {
  for (auto each = object.functions.begin(); each != object.functions.end() && kernels.size() < kMaxKernels; ++each) {
    if (!each->name.empty() && !each->name.starts_with("_amdgpu_")) {
      kernels.push_back({address + each->address, each->name.substr(0, kMaxKernelNameBytes)});
    }
  }
}

}  // namespace

void addCode(const std::vector<StoredCode>& stored, const std::vector<CodeLoad>& loads, Profile& profile) {
  std::map<std::uint64_t, std::vector<std::uint64_t>> addresses_of_hash;
  for (const CodeLoad& load : loads) {
    addresses_of_hash[load.hash].push_back(bitsOf(load.address, 47, 0));
  }
  profile.code_objects = stored.size();
  for (std::size_t index = 0; index < stored.size(); ++index) {
    auto object = code::readCodeObject(stored[index].elf);
    if (!object) {
      continue;
    }
    Code found{.hash = stored[index].hash.value_or(object->hash)};
    if (found.hash != 0) {
      found.addresses = std::exchange(addresses_of_hash[found.hash], {});
    } else if (stored.size() == loads.size()) {
      // A compute runtime's objects hold no hash, but it writes them and their loads in one order.
      found = {.hash = loads[index].hash, .addresses = {bitsOf(loads[index].address, 47, 0)}};
    }
    if (!found.addresses.empty()) {
      addKernels(*object, found.addresses.back(), profile.kernels);
    }
    found.object = std::make_shared<const code::CodeObject>(std::move(*object));
    profile.code.push_back(std::move(found));
  }
}

}  // namespace rollscope::rgp
