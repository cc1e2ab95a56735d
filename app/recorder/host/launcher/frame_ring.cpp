#include "app/recorder/host/launcher/frame_ring.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "capture_format/rscap/chunk.h"

namespace rollscope::recorder {
namespace {

constexpr std::uint64_t kMostHeldBytes = std::uint64_t{1} << 30;
// A driver may hand a frame's packets to the kernel during the next, whose first batch also marks the end.
constexpr std::uint64_t kLeadOutFrames = 1;

}  // namespace

FrameRing::FrameRing(const std::filesystem::path& stream, const std::filesystem::path& saved, std::uint32_t frames)
    : path_(stream),
      stream_(open(stream.c_str(), O_RDWR | O_CLOEXEC)),
      saved_(open(saved.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)),
      frames_(frames) {}

Status FrameRing::readOn() {
  struct stat file {};
  if (fstat(stream_.get(), &file) != 0) {
    return fail(fmt::format("cannot read {}", path_.string()));
  }
  const std::uint64_t start = read_bytes_;
  const auto take = [&](std::uint64_t size) {
    std::string bytes(read_bytes_ + size <= static_cast<std::uint64_t>(file.st_size) ? size : 0, 0);
    const bool whole = pread(stream_.get(), bytes.data(), bytes.size(), read_bytes_) == static_cast<ssize_t>(size);
    read_bytes_ += whole ? size : 0;
    return whole ? bytes : std::string();
  };
  Status status = start == 0 ? save(take(rscap::kFileHeaderBytes)) : Status();
  for (rscap::ChunkHeader header;
       status && read_bytes_ > 0 && pread(stream_.get(), &header, sizeof header, read_bytes_) == sizeof header;) {
    std::string bytes = take(sizeof header + std::uint64_t{header.stored_bytes});
    if (bytes.empty()) {
      break;
    }
    if (header.kind == rscap::ChunkKind::kBatch) {
      open_frame_ = std::max(open_frame_.value_or(0), header.frame);
      held_bytes_ += bytes.size();
      held_.push_back({*open_frame_, std::move(bytes)});
    } else if (header.kind == rscap::ChunkKind::kEnd) {
      has_end_mark_ = true;
    } else if (header.kind != rscap::ChunkKind::kIndex) {
      status = save(bytes);
    }
  }
  if (read_bytes_ > start &&
      fallocate(stream_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, read_bytes_) != 0) {
    warning_ = "the temporary folder cannot give room back, so it grows with every frame; set TMPDIR to another";
  }
  return status;
}

Status FrameRing::passOn() {
  for (; !held_.empty(); held_.pop_front()) {
    const std::uint64_t frame = held_.front().frame;
    while (next_chosen_ < chosen_.size() && chosen_[next_chosen_].last + kLeadOutFrames < frame) {
      ++next_chosen_;
    }
    const bool is_decided = next_chosen_ < chosen_.size();
    if (is_decided && frame + kLeadInFrames >= chosen_[next_chosen_].first) {
      if (Status saved = save(held_.front().bytes); !saved) {
        return saved;
      }
    } else {
      if (!is_decided && frame + frames_ + kLeadInFrames >= open_frame_.value_or(0)) {
        if (held_bytes_ <= kMostHeldBytes) {
          break;
        }
        warning_ = "the frames for --trigger take more than 1 GiB, so fewer are kept";
      }
      first_whole_frame_ = frame + 1 + kLeadInFrames;
    }
    held_bytes_ -= held_.front().bytes.size();
  }
  return {};
}

void FrameRing::choose(FrameRange frames) {
  if (chosen_.empty() || frames.first > chosen_.back().last + 1) {
    chosen_.push_back(frames);
  } else {
    chosen_.back().last = std::max(chosen_.back().last, frames.last);
  }
  next_chosen_ = std::min(next_chosen_, chosen_.size() - 1);
}

std::uint32_t FrameRing::programFrame() const {
  const Descriptor counter(open((path_.string() + kFrameCounterSuffix).c_str(), O_RDONLY | O_CLOEXEC));
  std::uint32_t frame = 0;
  return std::max(read(counter.get(), &frame, sizeof frame) == sizeof frame ? frame : 0, open_frame_.value_or(0));
}

Status FrameRing::save(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(saved_.get(), bytes.data(), bytes.size());
    if (written < 0) {
      return fail(
          fmt::format("cannot write to the temporary folder: {}; make room there, or set TMPDIR to another folder",
                      std::strerror(errno)));
    }
    saved_bytes_ += written;
    bytes.remove_prefix(written);
  }
  return {};
}

}  // namespace rollscope::recorder
