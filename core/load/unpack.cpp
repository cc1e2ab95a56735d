#include "core/load/unpack.h"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cstdlib>

namespace rollscope {
namespace {

bool isZstd(Bytes bytes) {
  const auto magic = loadAt<std::uint32_t>(bytes, 0);
  return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

// Grows without copying or clearing, which a vector cannot.
struct GrowingBuffer {
  std::unique_ptr<void, void (*)(void*)> memory{nullptr, std::free};
  std::size_t capacity = 0;

  bool grow(std::size_t bytes) {
    void* const moved = std::realloc(memory.get(), bytes);
    if (moved != nullptr) {
      static_cast<void>(memory.release());
      memory.reset(moved);
      capacity = bytes;
    }
    return moved != nullptr;
  }
};

}  // namespace

Result<Unpacked> unpack(const SharedBytes& bytes, const std::function<bool()>& proceed, std::uint64_t limit) {
  if (!isZstd(bytes)) {
    return Unpacked{bytes};
  }
  const auto too_large = [&] {
    return fail(fmt::format("it unpacks to more than the limit of {} MiB; unpack it with zstd first", limit >> 20));
  };
  const std::uint64_t declared = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (declared < ZSTD_CONTENTSIZE_ERROR && declared > limit) {
    return too_large();
  }
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, 31);  // what `zstd --long=31` writes

  constexpr std::size_t kStepBytes = std::size_t{1} << 18;
  GrowingBuffer buffer;
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  std::size_t size = 0;
  std::string damage;
  for (std::size_t pending = 1; (in.pos < in.size || pending != 0) && damage.empty() && proceed();) {
    if (size + kStepBytes > buffer.capacity && !buffer.grow(size + size / 2 + kStepBytes)) {
      return fail(fmt::format("there is not enough memory to unpack it past {} MiB", size >> 20));
    }
    ZSTD_outBuffer out{buffer.memory.get(), size + kStepBytes, size};
    const std::size_t position = in.pos;
    pending = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(pending) != 0) {
      damage = fmt::format("byte {}: the zstd data is damaged from here on ({})", position, ZSTD_getErrorName(pending));
    } else if (pending != 0 && in.pos == in.size && out.pos < out.size) {
      damage = fmt::format("byte {}: the zstd data is cut short", in.size);
    }
    size = out.pos;
    if (size > limit) {
      return too_large();
    }
  }
  if (size == 0 && !damage.empty()) {
    return fail(damage);
  }
  const Bytes view(static_cast<const std::uint8_t*>(buffer.memory.get()), size);
  return Unpacked{SharedBytes(std::shared_ptr<const void>(std::move(buffer.memory)), view), damage};
}

}  // namespace rollscope
