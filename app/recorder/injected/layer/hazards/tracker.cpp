#include "app/recorder/injected/layer/hazards/tracker.h"

namespace rollscope::hazards {
namespace {

struct Registry {
  std::mutex mutex;
  std::unordered_map<void*, Tracker*> trackers;
};

// Never destroyed, since a program may still use Vulkan in its own exit handlers.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

// Each thread remembers its last look-up, until this number changes.
std::atomic<std::uint64_t> generation = 1;

template <typename T>
struct LastLookUp {
  const void* key = nullptr;
  std::uint64_t seen_generation = 0;
  T* value = nullptr;

  template <typename Find>
  T& get(const void* wanted, const Find& find) {
    const std::uint64_t now = generation.load(std::memory_order_acquire);
    if (key != wanted || seen_generation != now) {
      *this = {wanted, now, find()};
    }
    return *value;
  }
};

}  // namespace

Tracker& Tracker::of(const void* handle) {
  thread_local LastLookUp<Tracker> last;
  void* const key = layer::dispatchKey(handle);
  return last.get(key, [&] {
    const std::lock_guard lock(registry().mutex);
    return registry().trackers.at(key);
  });
}

void Tracker::enrol(Tracker& tracker) {
  const std::lock_guard lock(registry().mutex);
  registry().trackers[layer::dispatchKey(tracker.driver.device)] = &tracker;
}

void Tracker::withdraw(const Tracker& tracker) {
  const std::lock_guard lock(registry().mutex);
  std::erase_if(registry().trackers, [&](const auto& entry) { return entry.second == &tracker; });
  ++generation;
}

Recording& Tracker::recordingOf(VkCommandBuffer buffer) {
  thread_local LastLookUp<Recording> last;
  return last.get(buffer, [&] {
    const std::lock_guard lock(mutex);
    std::shared_ptr<Recording>& recording = recordings[buffer];
    if (!recording) {
      recording = std::make_shared<Recording>();
    }
    return recording.get();
  });
}

void Tracker::forget(VkCommandBuffer buffer) {
  recordings.erase(buffer);
  ++generation;
}

}  // namespace rollscope::hazards
