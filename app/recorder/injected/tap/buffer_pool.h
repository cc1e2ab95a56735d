// Reuses the memory into which submissions are copied.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace rollscope::recorder {

// Storage for copies of submissions, used again once the stream has written them. Faulting in fresh
// pages would cost the submitting thread more than the copy does.
class BufferPool {
 public:
  using Buffer = std::shared_ptr<std::vector<std::uint32_t>>;

  // An empty buffer that nobody else holds.
  Buffer take() {
    for (const Buffer& buffer : buffers_) {
      if (buffer.use_count() == 1) {
        // A copy synchronises with the release by the thread that wrote it; use_count() alone does not.
        Buffer taken = buffer;
        taken->clear();
        if (taken->capacity() > kMaxKeptDwords) {
          taken->shrink_to_fit();
        }
        return taken;
      }
    }
    Buffer fresh = std::make_shared<std::vector<std::uint32_t>>();
    return buffers_.size() < kMaxBuffers ? buffers_.emplace_back(fresh) : fresh;
  }

 private:
  static constexpr std::size_t kMaxBuffers = 64;
  static constexpr std::size_t kMaxKeptDwords = 1 << 18;

  std::vector<Buffer> buffers_;
};

}  // namespace rollscope::recorder
