#include "core/load/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <clocale>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "capture_format/support/bytes.h"
#include "core/base/memory.h"
#include "core/base/spool.h"

namespace rollscope {
namespace {

constexpr std::size_t kStepBytes = std::size_t{1} << 18;

bool isZstd(Bytes bytes) {
  const auto magic = loadAt<std::uint32_t>(bytes, 0);
  return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

// libarchive's own filter refuses what `zstd --long` writes, and drops what it has unpacked of a cut file.
class ZstdStream {
 public:
  explicit ZstdStream(Bytes bytes) : in_{bytes.data(), bytes.size(), 0}, mark_(bytes) {
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);
  }

  // Fills up to kStepBytes. Gives 0 at the end, and says in `damage` if that came early.
  std::size_t read(std::uint8_t* into, std::string& damage) {
    ZSTD_outBuffer out{into, kStepBytes, 0};
    while (out.pos == 0 && damage.empty() && (in_.pos < in_.size || pending_ != 0)) {
      const std::size_t position = in_.pos;
      pending_ = ZSTD_decompressStream(context_.get(), &out, &in_);
      if (ZSTD_isError(pending_) != 0) {
        damage =
            fmt::format("byte {}: the zstd data is damaged from here on ({})", position, ZSTD_getErrorName(pending_));
      } else if (pending_ != 0 && in_.pos == in_.size && out.pos < out.size) {
        damage = fmt::format("byte {}: the zstd data is cut short", in_.size);
      }
    }
    mark_.reach(in_.pos);
    return out.pos;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  ZSTD_inBuffer in_;
  platform::ReadMark mark_;
  std::size_t pending_ = 0;
};

// One layer of a file as libarchive reads it: an archive, or else compression.
class ArchiveLayer {
 public:
  ArchiveLayer(Bytes bytes, bool compression) : mark_(bytes) {
    if (compression) {
      archive_read_support_filter_gzip(get());
      archive_read_support_filter_xz(get());
      archive_read_support_filter_bzip2(get());
      archive_read_support_format_raw(get());
      archive_read_support_format_empty(get());
    } else {
      archive_read_support_format_tar(get());
      archive_read_support_format_zip(get());
      archive_read_support_format_7zip(get());
    }
    opened_ = archive_read_open_memory(get(), bytes.data(), bytes.size()) == ARCHIVE_OK;
  }

  archive* get() const { return archive_.get(); }
  bool opened() const { return opened_; }

  // How much of the file has been read, which then leaves memory.
  std::int64_t passed() {
    const std::int64_t position = archive_filter_bytes(get(), -1);
    mark_.reach(position);
    return position;
  }

  std::string problem() const {
    const char* const text = archive_error_string(get());
    return fmt::format("the packed data is cut short, damaged or locked ({})",
                       text != nullptr ? text : "it ends early");
  }

 private:
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  platform::ReadMark mark_;
  bool opened_ = false;
};

// libarchive gives names in the thread's locale, and none at all where that cannot hold them.
class Utf8Names {
 public:
  Utf8Names() : before_(uselocale(utf8())) {}
  Utf8Names(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(before_); }

 private:
  static locale_t utf8() {
    static auto* const locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t before_;
};

// libarchive does not check it. The last eight bytes hold the CRC and the size of the last stream.
bool matchesGzipChecksum(Bytes packed, Bytes plain) {
  const auto size = loadAt<std::uint32_t>(packed, packed.size() - 4);
  if (plain.size() > UINT32_MAX || size > plain.size()) {
    return plain.size() > UINT32_MAX;
  }
  platform::ReadMark mark(plain);
  uLong crc = 0;
  for (std::size_t at = plain.size() - size; at < plain.size(); at += kStepBytes) {
    crc = crc32_z(crc, plain.data() + at, std::min(kStepBytes, plain.size() - at));
    mark.reach(at);
  }
  return crc == loadAt<std::uint32_t>(packed, packed.size() - 8);
}

class Unpacker {
 public:
  Unpacker(const Proceed& proceed, UnpackLimits limits)
      : proceed_(proceed), limits_(limits), free_(limits.free_bytes) {}

  Status add(const Input& file, int layers) {
    if (layers > UnpackLimits::kMostLayers || ++count_ > UnpackLimits::kMostFiles) {
      return fail(fmt::format("it passes the limit of {} layers of packing or {} files; unpack it first",
                              UnpackLimits::kMostLayers, UnpackLimits::kMostFiles));
    }
    if (isZstd(file.bytes)) {
      return addZstd(file, layers);
    }
    // To libarchive, zeros are an empty tar file.
    if (loadAt<std::uint32_t>(file.bytes, 0) != 0) {
      if (ArchiveLayer layer(file.bytes, false); layer.opened()) {
        return addMembers(layer, file, layers);
      }
      if (ArchiveLayer layer(file.bytes, true); !layer.opened() || archive_filter_count(layer.get()) > 1) {
        return addCompressed(layer, file, layers);
      }
    }
    files.push_back(file);
    return {};
  }

  std::vector<Input> files;

 private:
  tl::unexpected<Error> tooLarge() const {
    return fail(fmt::format("it unpacks to more than the limit of {} MiB; unpack it first", limits_.total_bytes >> 20));
  }

  // Adds what `read` gives, a step at a time, as the contents of `inner`.
  template <typename Read>
  Result<Input> collect(Input inner, Read read) {
    platform::Spool spool;
    std::string damage;
    step_.resize(kStepBytes);
    for (std::size_t got = 1; got != 0 && proceed_();) {
      const Result<std::size_t> step = read(step_.data(), damage);
      if (!step) {
        return fail(step.error());
      }
      got = *step;
      total_ += got;
      if (total_ > limits_.total_bytes) {
        return tooLarge();
      }
      if (const Status kept = spool.append(Bytes(step_).first(got)); !kept) {
        return fail(kept.error());
      }
    }
    return std::move(spool).finish().map([&](SharedBytes&& bytes) {
      return Input{std::move(inner.path), std::move(bytes), inner.damage.empty() ? damage : inner.damage};
    });
  }

  Status addZstd(const Input& file, int layers) {
    const std::uint64_t left = limits_.total_bytes - total_;
    const std::uint64_t declared = ZSTD_getFrameContentSize(file.bytes.data(), file.bytes.size());
    if (declared < ZSTD_CONTENTSIZE_ERROR && declared > left) {
      return tooLarge();
    }
    // A file need not declare its size. One that swells this much is measured before it takes more room.
    std::uint64_t measure_from = total_ + std::max(left / 64, UnpackLimits::kMostSwelling * file.bytes.size());
    ZstdStream stream(file.bytes);
    const auto read = [&](std::uint8_t* into, std::string& damage) -> Result<std::size_t> {
      if (total_ > measure_from) {
        measure_from = UINT64_MAX;
        if (zstdUnpacksPast(file.bytes, left)) {
          return tooLarge();
        }
      }
      return stream.read(into, damage);
    };
    return collect(file, read).and_then([&](const Input& plain) { return add(plain, layers + 1); });
  }

  bool zstdUnpacksPast(Bytes bytes, std::uint64_t limit) const {
    ZstdStream stream(bytes);
    std::vector<std::uint8_t> scratch(kStepBytes);
    std::string damage;
    std::uint64_t size = 0;
    for (std::size_t got = 1; got != 0 && size <= limit && proceed_(); size += got) {
      got = stream.read(scratch.data(), damage);
    }
    return size > limit;
  }

  Result<Input> collectEntry(ArchiveLayer& layer, Input inner) {
    std::int64_t position = layer.passed();
    return collect(std::move(inner), [&](std::uint8_t* into, std::string& damage) -> Result<std::size_t> {
      // It gives nothing of a request that fails, so small ones save more of a cut file.
      const la_ssize_t got = archive_read_data(layer.get(), into, kStepBytes / 8);
      if (got < 0) {
        damage = layer.problem();
        return 0;
      }
      const std::int64_t before = std::exchange(position, layer.passed());
      free_ += UnpackLimits::kMostSwelling * std::max<std::int64_t>(position - before, 0);
      if (std::cmp_greater(got, free_)) {
        return fail(fmt::format("it unpacks to more than the limit of {} MiB plus {} times its size; unpack it first",
                                limits_.free_bytes >> 20, UnpackLimits::kMostSwelling));
      }
      free_ -= got;
      return got;
    });
  }

  Status addCompressed(ArchiveLayer& layer, const Input& file, int layers) {
    archive_entry* entry = nullptr;
    const int status = layer.opened() ? archive_read_next_header(layer.get(), &entry) : ARCHIVE_FATAL;
    if (status != ARCHIVE_OK) {
      files.push_back({file.path, {}, status == ARCHIVE_EOF ? file.damage : layer.problem()});
      return {};
    }
    return collectEntry(layer, file).and_then([&](Input&& plain) {
      if (plain.damage.empty() && archive_filter_count(layer.get()) == 2 &&
          archive_filter_code(layer.get(), 0) == ARCHIVE_FILTER_GZIP && !matchesGzipChecksum(file.bytes, plain.bytes)) {
        plain.damage = "the gzip data does not match its checksum";
      }
      return add(plain, layers + 1);
    });
  }

  // Damage to an archive is damage to all in it, since nobody knows what else it held.
  Status addMembers(ArchiveLayer& layer, const Input& file, int layers) {
    const Utf8Names utf8_names;
    const std::size_t first = files.size();
    std::string damage = file.damage;
    archive_entry* entry = nullptr;
    for (int status = 0; proceed_() && (status = archive_read_next_header(layer.get(), &entry)) != ARCHIVE_EOF;) {
      if (status < ARCHIVE_WARN) {
        damage = damage.empty() ? layer.problem() : damage;
        break;
      }
      if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
        continue;
      }
      if (std::cmp_greater(archive_entry_size(entry), limits_.total_bytes - total_)) {
        return tooLarge();
      }
      const char* const name = archive_entry_pathname(entry);
      const std::filesystem::path inner = std::filesystem::path("/") / (name != nullptr ? name : "unnamed");
      Status added =
          collectEntry(layer, {file.path + inner.lexically_normal().string()}).and_then([&](const Input& member) {
            return add(member, layers + 1);
          });
      if (!added) {
        return added;
      }
    }
    if (files.size() == first && !damage.empty()) {
      files.push_back({file.path});
    }
    for (std::size_t index = first; index < files.size() && !damage.empty(); ++index) {
      files[index].damage = damage;
    }
    return {};
  }

  const Proceed& proceed_;
  UnpackLimits limits_;
  std::uint64_t free_;
  std::uint64_t total_ = 0;
  std::size_t count_ = 0;
  std::vector<std::uint8_t> step_;
};

}  // namespace

Result<std::vector<Input>> unpack(const Input& file, const Proceed& proceed, UnpackLimits limits) {
  Unpacker unpacker(proceed, limits);
  return unpacker.add(file, 0).map([&] { return std::move(unpacker.files); });
}

}  // namespace rollscope
