#include "app/recorder/injected/layer/hooks/hooks.h"

#include <span>

namespace rollscope::layer {

// Never destroyed, since a program may still use Vulkan in its own exit handlers.
const Hooks& Hooks::all() {
  static const Hooks* const instance = [] {
    auto* hooks = new Hooks;
    for (const auto add_hooks :
         {addCommandHooks, addTransferHooks, addBindingHooks, addSyncHooks, addObjectHooks, addQueueHooks}) {
      add_hooks(*hooks);
    }
    const std::size_t first_for_details = hooks->entries_.size();
    for (const auto add_hooks : {addStateHooks, addImageLifeHooks, addRenderingHooks}) {
      add_hooks(*hooks);
    }
    for (Entry& entry : std::span(hooks->entries_).subspan(first_for_details)) {
      entry.for_details = true;
    }
    return hooks;
  }();
  return *instance;
}

Call Hooks::addEntry(const char* name, const char* suffix, PFN_vkVoidFunction hook) {
  entries_.push_back({std::string(name) + suffix, hook, false});
  return static_cast<Call>(entries_.size() - 1);
}

const Hooks::Entry* Hooks::find(std::string_view name) const {
  const auto found =
      std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.name == name; });
  return found != entries_.end() ? &*found : nullptr;
}

const Hooks::Entry* Hooks::innerOf(const Entry& outer) const {
  const Entry* const end = entries_.data() + entries_.size();
  const Entry* const found =
      std::find_if(&outer + 1, end, [&](const Entry& entry) { return entry.name == outer.name; });
  return found != end ? found : nullptr;
}

bool Hooks::missesWork(std::string_view name) const {
  const bool is_work = name.starts_with("vkCmdDraw") || name.starts_with("vkCmdDispatch") ||
                       name.starts_with("vkCmdExecute") || name.starts_with("vkCmdTrace") ||
                       (name.starts_with("vkCmd") && name.find("Launch") != std::string_view::npos);
  return is_work && find(name) == nullptr;
}

std::string_view callName(Call call) { return Hooks::all().entries()[static_cast<std::size_t>(call)].name; }

}  // namespace rollscope::layer
