#pragma once

#include "app/recorder/injected/layer/hazards/tracker.h"

namespace rollscope::hazards {

// The intercepts of all devices. A hook is a lambda without captures, given the tracker and the Vulkan
// arguments. Aliases, such as a function's KHR name, share a hook.
class Hooks {
 public:
  static const Hooks& all();
  std::span<const layer::Intercept> intercepts() const { return intercepts_; }
  std::vector<PFN_vkVoidFunction> loadNext(const layer::AddonDevice& device) const;

  using Names = std::initializer_list<const char*>;

  // The hook also gets the next function, after the tracker, and must call it.
  template <typename Function, typename Hook>
  void around(Names names, Hook /*hook*/) {
    Thunk<Function, Hook>::number = names_.size();
    names_.emplace_back(names);
    for (const char* name : names) {
      intercepts_.push_back(layer::intercept(name, &Thunk<Function, Hook>::call));
    }
  }

  // Under the tracker's lock, before the driver can reuse a handle or finish the work.
  template <typename Function, typename Hook>
  void before(Names names, Hook /*hook*/) {
    around<Function>(names, [](Tracker& tracker, auto next, auto... arguments) {
      {
        const std::lock_guard lock(tracker.mutex);
        Hook{}(tracker, arguments...);
      }
      return next(arguments...);
    });
  }

  // Under the tracker's lock, if the call succeeds.
  template <typename Function, typename Hook>
  void after(Names names, Hook /*hook*/) {
    around<Function>(names, [](Tracker& tracker, auto next, auto... arguments) {
      const VkResult result = next(arguments...);
      if (result == VK_SUCCESS) {
        const std::lock_guard lock(tracker.mutex);
        Hook{}(tracker, arguments...);
      }
      return result;
    });
  }

  // For a command. The hook gets the recording in place of the command buffer, and takes the lock if it needs it.
  template <typename Function, typename Hook>
  void command(Names names, Hook /*hook*/) {
    around<Function>(names, [](Tracker& tracker, auto next, VkCommandBuffer buffer, auto... arguments) {
      Hook{}(tracker, tracker.recordingOf(buffer), arguments...);
      next(buffer, arguments...);
    });
  }

 private:
  template <typename Function, typename Hook>
  struct Thunk;

  template <typename Return, typename Handle, typename... Arguments, typename Hook>
  struct Thunk<Return (*)(Handle, Arguments...), Hook> {
    static inline std::size_t number = 0;

    static Return call(Handle handle, Arguments... arguments) {
      Tracker& tracker = Tracker::of(handle);
      return Hook{}(tracker, reinterpret_cast<decltype(&call)>(tracker.next[number]), handle, arguments...);
    }
  };

  std::vector<layer::Intercept> intercepts_;
  std::vector<std::vector<const char*>> names_;
};

void addObjectHooks(Hooks& hooks);
void addCommandHooks(Hooks& hooks);
void addSyncHooks(Hooks& hooks);

}  // namespace rollscope::hazards
