// The one table of the device functions that the layer intercepts while it records. Each is named once, beside its
// hook: a lambda without captures, which gets the layer's Device, Queue or CommandBuffer in place of the handle,
// and then the other arguments.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "app/recorder/injected/layer/command_buffer.h"
#include "app/recorder/injected/layer/queue.h"

namespace rollscope::layer {

// Vulkan gives every kind of handle in 64 bits, also where a pointer has 32.
template <typename Handle>
Handle handleFrom(std::uint64_t bits) {
  return std::bit_cast<Handle>(
      static_cast<std::conditional_t<std::is_pointer_v<Handle>, std::uintptr_t, std::uint64_t>>(bits));
}

template <std::size_t kSize>
struct Literal {
  constexpr Literal(const char (&from)[kSize]) { std::copy_n(from, kSize, text); }
  char text[kSize]{};
};

// A Vulkan function, and the suffixes of its aliases.
template <typename Function, Literal kName, Literal... kSuffixes>
struct Named {};

#define CALL(name, ...) Named<PFN_##name, #name __VA_OPT__(, ) __VA_ARGS__>()

// Passes the program's call on to the next layer or the driver.
template <typename PassOn>
struct Next : PassOn {
  Call call;
};

class Hooks {
 public:
  struct Entry {
    std::string name;
    PFN_vkVoidFunction hook;
    bool for_details;  // it serves only Settings::detailed()
  };

  static const Hooks& all();
  // By Call.
  const std::vector<Entry>& entries() const { return entries_; }
  // Null if there is none.
  const Entry* find(std::string_view name) const;
  // A function may have a second hook, for details, to which the first passes the call on. Null if there is none.
  const Entry* innerOf(const Entry& outer) const;

  // Whether the name is that of a draw or dispatch, perhaps of a later Vulkan, that has no hook.
  bool missesWork(std::string_view name) const;

  // Objects are forgotten here, since another thread may get the same handle as soon as the driver is called.
  template <typename Hook>
  void before(Hook /*hook*/, auto... calls) {
    (add<When::kBefore, Hook>(calls), ...);
  }

  // Only if the call succeeds.
  template <typename Hook>
  void after(Hook /*hook*/, auto... calls) {
    (add<When::kAfter, Hook>(calls), ...);
  }

  // The hook gets a Next before the arguments, and must call it. It may replace an argument that it takes by reference.
  template <typename Hook>
  void around(Hook /*hook*/, auto... calls) {
    (add<When::kAround, Hook>(calls), ...);
  }

 private:
  enum class When { kBefore, kAfter, kAround };

  static Device& ownerOf(VkDevice handle) { return Device::of(handle); }
  static Queue& ownerOf(VkQueue handle) { return Queue::of(handle); }
  static CommandBuffer& ownerOf(VkCommandBuffer handle) { return CommandBuffer::of(handle); }
  static const Device& deviceOf(const Device& device) { return device; }
  static const Device& deviceOf(const auto& owner) { return owner.device(); }

  template <When kWhen, typename Hook, typename Function, typename Alias>
  struct Thunk;

  template <When kWhen, typename Hook, typename Return, typename Handle, typename... Arguments, typename Alias>
  struct Thunk<kWhen, Hook, Return (*)(Handle, Arguments...), Alias> {
    static inline Call call{};

    static Return run(Handle handle, Arguments... arguments) {
      auto& owner = ownerOf(handle);
      const auto pass_on = [&]() -> Return {
        const auto next = reinterpret_cast<Return (*)(Handle, Arguments...)>(deviceOf(owner).next(call));
        return next != nullptr ? next(handle, arguments...) : Return();  // the loader offers labels that drivers lack
      };
      if constexpr (kWhen == When::kAround) {
        return Hook{}(owner, Next<std::remove_const_t<decltype(pass_on)>>{pass_on, call}, arguments...);
      } else if constexpr (kWhen == When::kBefore) {
        Hook{}(owner, arguments...);
        return pass_on();
      } else if constexpr (std::is_void_v<Return>) {
        pass_on();
        Hook{}(owner, arguments...);
      } else {
        const VkResult result = pass_on();
        if (result == VK_SUCCESS) {
          Hook{}(owner, arguments...);
        }
        return result;
      }
    }
  };

  template <When kWhen, typename Hook, typename Function, Literal kName, Literal... kSuffixes>
  void add(Named<Function, kName, kSuffixes...> /*calls*/) {
    addThunk<Thunk<kWhen, Hook, Function, Named<void, kName>>>(kName.text, "");
    (addThunk<Thunk<kWhen, Hook, Function, Named<void, kName, kSuffixes>>>(kName.text, kSuffixes.text), ...);
  }

  template <typename Added>
  void addThunk(const char* name, const char* suffix) {
    Added::call = addEntry(name, suffix, reinterpret_cast<PFN_vkVoidFunction>(&Added::run));
  }

  Call addEntry(const char* name, const char* suffix, PFN_vkVoidFunction hook);

  std::vector<Entry> entries_;
};

void addStateHooks(Hooks& hooks);
void addCommandHooks(Hooks& hooks);
void addTransferHooks(Hooks& hooks);
void addBindingHooks(Hooks& hooks);
void addSyncHooks(Hooks& hooks);
void addObjectHooks(Hooks& hooks);
void addQueueHooks(Hooks& hooks);
void addImageLifeHooks(Hooks& hooks);
void addRenderingHooks(Hooks& hooks);

}  // namespace rollscope::layer
