#include "app/recorder/injected/amdgpu/submission.h"

#include <algorithm>

#include "app/recorder/injected/amdgpu/streaming_copy.h"
#include "capture_format/pm4/packet.h"

namespace rollscope::recorder {
namespace {

constexpr std::uint32_t kChainBit = 1U << 20;

struct BufferPlace {
  std::uint64_t address = 0;
  std::size_t size_dwords = 0;
};

// INDIRECT_BUFFER's header, less the bits for predication and the compute engine.
bool looksLikeBranch(std::uint32_t word) { return (word & ~7U) == 0xC0023F00; }

// In blocks, which compilers turn into vector code.
bool anyLooksLikeBranch(Words words) {
  constexpr std::size_t kBlock = 32;
  std::uint32_t found = 0;
  for (; words.size() >= kBlock; words = words.subspan(kBlock)) {
    for (std::size_t i = 0; i < kBlock; ++i) {
      found |= looksLikeBranch(words[i]) ? ~0U : 0;
    }
  }
  return found != 0 || std::any_of(words.begin(), words.end(), looksLikeBranch);
}

// The offset of the first jump or call at or after `at`, or of the first word that opens no whole packet.
std::size_t findBranch(Words words, std::size_t at) {
  while (at < words.size() && !looksLikeBranch(words[at])) {
    const std::size_t size = pm4::packetWords(words[at]);
    if (size == 0 || size > words.size() - at) {
      break;
    }
    at += size;
  }
  return at;
}

// Walking the packets costs as much as copying them, and most buffers branch only at their end, if at all.
std::size_t findFirstBranch(Words buffer) {
  const bool ends_in_jump =
      buffer.size() >= 4 && looksLikeBranch(buffer.last(4)[0]) && (buffer.back() & kChainBit) != 0;
  const Words body = buffer.first(buffer.size() - (ends_in_jump ? 4 : 0));
  return anyLooksLikeBranch(body) ? findBranch(buffer, 0) : body.size();
}

// Copies first and parses the copy, since a real GPU's buffers are slow to read word by word.
class Flattener {
 public:
  Flattener(const GpuMemoryReader& read, std::vector<std::uint32_t>& words)
      : read_(read), words_(words), budget_dwords_(kMaxSubmissionWords - std::min(kMaxSubmissionWords, words.size())) {}

  bool follow(BufferPlace place, int depth) {
    while (place.size_dwords != 0) {
      const std::size_t start = words_.size();
      if (depth > kMaxCallDepth || place.size_dwords > budget_dwords_) {
        return false;
      }
      budget_dwords_ -= place.size_dwords;
      const Words found = read_(place.address, place.size_dwords);
      appendFromGpuMemory(found, words_);
      // Packets that a shader is to generate are not there yet, and the kernel may refuse to map their place. What
      // follows the call is still good.
      if (found.empty() || pm4::packetWords(words_[start]) == 0) {
        words_.resize(start);
        skipped_ = true;
        return true;
      }
      place = {};
      if (!expandBranches(start, depth, place)) {
        return false;
      }
    }
    return true;
  }

  bool skippedAny() const { return skipped_; }

 private:
  // Replaces the calls from `start` on by their targets, and cuts at a jump, whose target goes to `next`.
  bool expandBranches(std::size_t start, int depth, BufferPlace& next) {
    const std::size_t first = start + findFirstBranch(Words(words_).subspan(start));
    const std::vector<std::uint32_t> rest(words_.begin() + static_cast<std::ptrdiff_t>(first), words_.end());
    words_.resize(first);
    for (Words left = rest; !left.empty();) {
      if (left.size() < 4 || !looksLikeBranch(left[0])) {
        return false;
      }
      const BufferPlace target{(std::uint64_t{left[2]} << 32 | left[1]) & ~std::uint64_t{3}, bitsOf(left[3], 19, 0)};
      if ((left[3] & kChainBit) != 0) {
        next = target;
        return true;
      }
      if (!follow(target, depth + 1)) {
        return false;
      }
      const std::size_t end = findBranch(left, 4);
      words_.insert(words_.end(), left.begin() + 4, left.begin() + static_cast<std::ptrdiff_t>(end));
      left = left.subspan(end);
    }
    return true;
  }

  const GpuMemoryReader& read_;
  std::vector<std::uint32_t>& words_;
  std::size_t budget_dwords_;
  bool skipped_ = false;
};

}  // namespace

bool holdsPm4(const drm_amdgpu_cs_chunk_ib& buffer) {
  return buffer.ip_type == AMDGPU_HW_IP_GFX || buffer.ip_type == AMDGPU_HW_IP_COMPUTE;
}

bool appendIndirectBuffer(const drm_amdgpu_cs_chunk_ib& buffer, const GpuMemoryReader& read,
                          std::vector<std::uint32_t>& words) {
  Flattener flattener(read, words);
  return flattener.follow({buffer.va_start, buffer.ib_bytes / 4}, 0) && !flattener.skippedAny();
}

}  // namespace rollscope::recorder
