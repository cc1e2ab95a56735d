#include "app/recorder/injected/layer/hazards/hooks.h"

namespace rollscope::hazards {

const Hooks& Hooks::all() {
  static const Hooks* const instance = [] {
    auto* hooks = new Hooks;
    addObjectHooks(*hooks);
    addCommandHooks(*hooks);
    addSyncHooks(*hooks);
    return hooks;
  }();
  return *instance;
}

// Extension names come last and win, since a loader may offer a core name that the device's version lacks.
std::vector<PFN_vkVoidFunction> Hooks::loadNext(const layer::AddonDevice& device) const {
  std::vector<PFN_vkVoidFunction> next(names_.size());
  for (std::size_t number = 0; number < names_.size(); ++number) {
    for (const char* name : names_[number]) {
      if (const PFN_vkVoidFunction function = device.get_device_function(device.device, name)) {
        next[number] = function;
      }
    }
  }
  return next;
}

}  // namespace rollscope::hazards
