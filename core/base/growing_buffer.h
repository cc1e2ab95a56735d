// A byte buffer that grows cheaply.
#pragma once

#include <cstdlib>
#include <memory>

#include "capture_format/support/shared_span.h"

namespace rollscope::platform {

// Bytes that grow without being copied or cleared, which a vector's cannot.
class GrowingBuffer {
 public:
  std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory_.get()); }
  std::size_t capacity() const { return capacity_; }

  // False if there is not enough memory.
  bool grow(std::size_t capacity) {
    void* const moved = std::realloc(memory_.get(), capacity);
    if (moved != nullptr) {
      static_cast<void>(memory_.release());
      memory_.reset(moved);
      capacity_ = capacity;
    }
    return moved != nullptr;
  }

  // Gives up the memory, of which the first `size` bytes were filled.
  SharedBytes share(std::size_t size) {
    const std::span<const std::uint8_t> filled(data(), size);
    capacity_ = 0;
    return {std::move(memory_), filled};
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  std::size_t capacity_ = 0;
};

}  // namespace rollscope::platform
