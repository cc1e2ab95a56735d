// Maps Vulkan handles to what the layer knows of them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace rollscope::layer {

// What the layer knows of each Vulkan object of one type. Safe to use from any thread.
template <typename Handle, typename Value>
class HandleMap {
 public:
  using Pointer = std::shared_ptr<Value>;

  // Null if the handle is unknown.
  Pointer find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = entries_.find(handle);
    return found == entries_.end() ? nullptr : found->second;
  }

  void insert(Handle handle, Pointer value) {
    const std::scoped_lock lock(mutex_);
    if (Seat& seat = seatOf(handle); this == &global() && (seat.handle == Handle() || seat.handle == handle)) {
      seat.value = value.get();
      seat.handle = handle;
    }
    entries_[handle] = std::move(value);
  }

  Pointer take(Handle handle) {
    const std::scoped_lock lock(mutex_);
    ++removals;
    leaveSeat(handle);
    auto entry = entries_.extract(handle);
    return entry ? std::move(entry.mapped()) : nullptr;
  }

  template <typename Predicate>
  void eraseIf(Predicate matches) {
    const std::scoped_lock lock(mutex_);
    ++removals;
    std::erase_if(entries_, [&](const auto& entry) {
      const bool goes = matches(*entry.second);
      if (goes) {
        leaveSeat(entry.first);
      }
      return goes;
    });
  }

  // For tables of the whole process. It is never destroyed, since other threads may still be in Vulkan
  // calls while the program exits.
  static HandleMap& global() {
    static auto* const map = new HandleMap;
    return *map;
  }

  // A known handle's value in the global table. Every hook starts here, so it seldom locks.
  static Value& of(Handle handle) {
    const Seat& seat = seatOf(handle);
    return seat.handle.load(std::memory_order_acquire) == handle ? *seat.value : ofUnseated(handle);
  }

 private:
  // A handle of the global table takes the seat for its hash if that is free, and keeps it for life.
  struct Seat {
    std::atomic<Handle> handle;
    Value* value;
  };

  static Seat& seatOf(Handle handle) {
    constexpr int kBits = 10;
    static constinit std::array<Seat, 1 << kBits> seats{};
    return seats[std::uint64_t{std::hash<Handle>()(handle)} * 0x9E3779B97F4A7C15 >> (64 - kBits)];
  }

  void leaveSeat(Handle handle) {
    if (Seat& seat = seatOf(handle); this == &global() && seat.handle == handle) {
      seat.handle = Handle();
    }
  }

  // A thread keeps to one handle for a long while.
  [[gnu::noinline]] static Value& ofUnseated(Handle handle) {
    struct Lookup {
      Handle handle;
      std::uint64_t removals;
      Value* value;
    };
    thread_local Lookup last{};
    const std::uint64_t now = removals.load(std::memory_order_relaxed);
    if (last.handle != handle || last.removals != now) {
      last = {handle, now, global().find(handle).get()};
    }
    return *last.value;
  }

  // Rises whenever a handle may come to mean another object.
  static inline std::atomic<std::uint64_t> removals = 0;

  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, Pointer> entries_;
};

}  // namespace rollscope::layer
