#include "core/load/unpack.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <vector>

#include "capture_format/support/bytes.h"
#include "core/base/growing_buffer.h"

namespace rollscope {
namespace {

bool isZstd(Bytes bytes) {
  const auto magic = loadAt<std::uint32_t>(bytes, 0);
  return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

using UnpackContext = std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)>;

constexpr std::size_t kStepBytes = std::size_t{1} << 18;

UnpackContext makeUnpackContext() {
  UnpackContext context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, 31);  // what `zstd --long=31` writes
  return context;
}

// Unpacks without keeping anything.
bool unpacksPast(Bytes bytes, std::uint64_t limit, const std::function<bool()>& proceed) {
  const UnpackContext context = makeUnpackContext();
  std::vector<std::uint8_t> scratch(kStepBytes);
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  std::uint64_t size = 0;
  for (bool more = true; more && size <= limit && proceed();) {
    ZSTD_outBuffer out{scratch.data(), scratch.size(), 0};
    const bool sound = ZSTD_isError(ZSTD_decompressStream(context.get(), &out, &in)) == 0;
    more = sound && (in.pos < in.size || out.pos == out.size);
    size += out.pos;
  }
  return size > limit;
}

}  // namespace

Result<std::vector<Input>> unpack(const Input& file, const std::function<bool()>& proceed, std::uint64_t limit) {
  const SharedBytes& bytes = file.bytes;
  if (!isZstd(bytes)) {
    return std::vector{file};
  }
  const auto too_large = [&] {
    return fail(fmt::format("it unpacks to more than the limit of {} MiB; unpack it with zstd first", limit >> 20));
  };
  const std::uint64_t declared = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (declared < ZSTD_CONTENTSIZE_ERROR && declared > limit) {
    return too_large();
  }
  // A file need not declare its size. One that swells this much is measured before it takes more memory.
  std::uint64_t measure_from = std::max<std::uint64_t>(limit / 64, 200 * bytes.size());
  const UnpackContext context = makeUnpackContext();
  platform::GrowingBuffer buffer;
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  std::size_t size = 0;
  std::string damage;
  for (std::size_t pending = 1; (in.pos < in.size || pending != 0) && damage.empty() && proceed();) {
    if (size + kStepBytes > buffer.capacity() && !buffer.grow(size + size / 2 + kStepBytes)) {
      return fail(fmt::format("there is not enough memory to unpack it past {} MiB", size >> 20));
    }
    ZSTD_outBuffer out{buffer.data(), size + kStepBytes, size};
    const std::size_t position = in.pos;
    pending = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(pending) != 0) {
      damage = fmt::format("byte {}: the zstd data is damaged from here on ({})", position, ZSTD_getErrorName(pending));
    } else if (pending != 0 && in.pos == in.size && out.pos < out.size) {
      damage = fmt::format("byte {}: the zstd data is cut short", in.size);
    }
    size = out.pos;
    if (size > limit || (size > measure_from && unpacksPast(bytes, limit, proceed))) {
      return too_large();
    }
    measure_from = size > measure_from ? limit : measure_from;
  }
  if (size == 0 && !damage.empty()) {
    return fail(damage);
  }
  if (isZstd(Bytes(buffer.data(), size))) {
    return fail("it is compressed with zstd more than once; unpack it with zstd first");
  }
  return std::vector{Input{file.name, buffer.share(size), damage}};
}

}  // namespace rollscope
