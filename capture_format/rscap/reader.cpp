#include "capture_format/rscap/reader.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>

#include "capture_format/rscap/codec.h"

namespace rollscope::rscap {
namespace {

Status checkRecord(const Batch& batch) {
  const Commands& commands = batch.commands;
  bool even = commands.start_ns.size() == commands.duration_ns.size();
  Commands::fields(
      commands, [&](int, const auto& column, auto...) { even &= column.empty() || column.size() == commands.size(); });
  if (!even) {
    return fail("its columns differ in length");
  }
  if (!commands.kind.empty() && *std::max_element(commands.kind.begin(), commands.kind.end()) > CommandKind::kBarrier) {
    return fail("it holds a kind of command that this version does not know");
  }
  return {};
}

Status checkRecord(const auto& /*record*/) { return {}; }

template <typename Record>
Status deliverAs(Bytes payload, RecordSink& sink, std::size_t& unknown_fields) {
  return decode<Record>(payload, &unknown_fields).and_then([&](Record&& record) {
    return checkRecord(record).map([&] { sink.add(std::move(record)); });
  });
}

}  // namespace

bool isNative(Bytes file) { return asText(file).starts_with(kSignature); }

Result<Reader> Reader::open(Bytes file, std::optional<std::uint32_t> only_frame) {
  if (!isNative(file)) {
    return fail("byte 0: not a Rollscope capture");
  }
  if (file.size() < kFileHeaderBytes) {
    return fail(fmt::format("byte {}: the capture is cut short inside its header", file.size()));
  }
  if (const auto version = loadAt<std::uint32_t>(file, kSignature.size()); version != kFormatVersion) {
    return fail(fmt::format(
        "byte {}: format version {} is not one that this Rollscope reads (it reads {}); try a newer Rollscope",
        kSignature.size(), version, kFormatVersion));
  }
  return Reader(file, only_frame);
}

Reader::Reader(Bytes file, std::optional<std::uint32_t> only_frame)
    : file_(file), only_frame_(only_frame), zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (only_frame_) {
    loadIndex();
  }
}

bool Reader::next(RecordSink& sink) {
  skipByIndex();
  if (offset_ >= file_.size()) {
    return false;
  }
  const std::uint64_t at = offset_;
  const auto header = headerAt(at);
  Status status;
  if (!header) {
    offset_ = findNextChunk(at + 1);
    status = fail(header.error());
  } else {
    offset_ += sizeof(ChunkHeader) + header->stored_bytes;
    if (wanted(header->frame)) {
      status = payloadAt(at, *header).and_then([&](Bytes payload) { return deliver(*header, payload, sink); });
    }
  }
  if (!status) {
    sink.add(Note{true, fmt::format("byte {}: a chunk is lost because {}", at, status.error().message)});
  }
  return true;
}

void Reader::readAll(RecordSink& sink) {
  while (next(sink)) {
    if (!sink.proceed(static_cast<double>(offset_) / static_cast<double>(file_.size()))) {
      return;
    }
  }
  if (!saw_end_) {
    sink.add(
        Note{true, fmt::format("byte {}: there is no end mark, so the file was cut short or the recording was killed",
                               file_.size())});
  }
  if (unknown_chunks_ + unknown_fields_ > 0) {
    sink.add(Note{false, fmt::format("skipped what a newer Rollscope added (chunks: {}, fields: {})", unknown_chunks_,
                                     unknown_fields_)});
  }
}

void Reader::readFrames(std::uint32_t first, std::uint32_t last, RecordSink& sink) {
  unpacked_total_ = 0;
  if (index_.offset.empty()) {
    loadIndex();
  }
  if (index_.offset.empty()) {
    makeIndex(sink);
  }
  index_position_ = index_.offset.size();
  const std::size_t place = std::find(index_.frame.begin(), index_.frame.end(), first) - index_.frame.begin();
  offset_ = place < index_.offset.size() ? static_cast<std::uint64_t>(index_.offset[place]) : file_.size();
  const auto is_beyond = [last](const ChunkHeader& header) { return header.frame != kNoFrame && header.frame > last; };
  while (!headerAt(offset_).map(is_beyond).value_or(false) && next(sink) &&
         sink.proceed(static_cast<double>(offset_) / static_cast<double>(file_.size()))) {
  }
}

Result<ChunkHeader> Reader::headerAt(std::uint64_t offset) const {
  if (!fits(file_, offset, sizeof(ChunkHeader))) {
    return fail("the file ends inside its header");
  }
  const auto header = loadAt<ChunkHeader>(file_, offset);
  if (header.magic != kChunkMagic || header.header_checksum != headerChecksum(header)) {
    return fail("its header is damaged");
  }
  if (const std::uint64_t left = file_.size() - offset - sizeof(header); header.stored_bytes > left) {
    return fail(fmt::format("it declares {} bytes but {} remain", header.stored_bytes, left));
  }
  return header;
}

Result<Bytes> Reader::payloadAt(std::uint64_t offset, const ChunkHeader& header) {
  const Bytes stored = file_.subspan(offset + sizeof(header), header.stored_bytes);
  if (payloadChecksum(stored) != header.payload_checksum) {
    return fail("its checksum does not match");
  }
  if (header.stored_bytes == header.unpacked_bytes) {
    return stored;
  }
  if (header.unpacked_bytes > kMaxChunkBytes) {
    return fail(fmt::format("it would unpack to {} bytes, over the limit of 1 GiB", header.unpacked_bytes));
  }
  if (ZSTD_getFrameContentSize(stored.data(), stored.size()) != header.unpacked_bytes) {
    return fail("its two sizes disagree");
  }
  unpacked_total_ += header.unpacked_bytes;
  if (unpacked_total_ > (std::uint64_t{8} << 30) + 1000 * file_.size()) {
    return fail("the chunks unpack to more than the limit of 8 GiB plus 1,000 times the file's size");
  }
  unpacked_.resize(std::max<std::size_t>(unpacked_.size(), header.unpacked_bytes));
  const std::size_t size =
      ZSTD_decompressDCtx(zstd_.get(), unpacked_.data(), header.unpacked_bytes, stored.data(), stored.size());
  if (size != header.unpacked_bytes) {
    return fail(fmt::format("it does not unpack ({})", ZSTD_getErrorName(size)));
  }
  return Bytes(unpacked_.data(), size);
}

Status Reader::deliver(const ChunkHeader& header, Bytes payload, RecordSink& sink) {
  switch (header.kind) {
    case ChunkKind::kInfo:
      return deliverAs<Info>(payload, sink, unknown_fields_);
    case ChunkKind::kTables:
      return deliverAs<Tables>(payload, sink, unknown_fields_);
    case ChunkKind::kBatch:
      return deliverAs<Batch>(payload, sink, unknown_fields_);
    case ChunkKind::kExtension:
      return deliverAs<Extension>(payload, sink, unknown_fields_);
    case ChunkKind::kNote:
      return deliverAs<Note>(payload, sink, unknown_fields_);
    case ChunkKind::kIndex:
      return {};
    case ChunkKind::kEnd:
      saw_end_ = true;
      return {};
  }
  ++unknown_chunks_;
  return {};
}

std::uint64_t Reader::findNextChunk(std::uint64_t from) const {
  const std::string_view magic(reinterpret_cast<const char*>(&kChunkMagic), sizeof(kChunkMagic));
  std::size_t at = asText(file_).find(magic, from);
  while (at != std::string_view::npos && !headerAt(at)) {
    at = asText(file_).find(magic, at + 1);
  }
  return std::min(at, file_.size());
}

// Any flaw leaves the index empty, and the chunks are then walked one by one.
void Reader::loadIndex() {
  const auto payload = [this](std::uint64_t offset) {
    return headerAt(offset).and_then([&](const ChunkHeader& header) { return payloadAt(offset, header); });
  };
  const auto end = payload(file_.size() - kEndChunkBytes).and_then([](Bytes bytes) { return decode<End>(bytes); });
  if (!end) {
    return;
  }
  const auto offset = loadAt<std::uint64_t>(asBytes(end->index_offset), 0);
  auto index = payload(offset).and_then([](Bytes bytes) { return decode<Index>(bytes); });
  if (index && index->offset.size() == index->frame.size()) {
    index_ = std::move(*index);
  }
}

void Reader::makeIndex(RecordSink& sink) {
  for (std::uint64_t at = kFileHeaderBytes; at < file_.size();) {
    const auto header = headerAt(at);
    index_.offset.push_back(static_cast<std::int64_t>(at));
    index_.frame.push_back(header ? header->frame : kNoFrame);
    at = header ? at + sizeof(ChunkHeader) + header->stored_bytes : findNextChunk(at + 1);
    sink.proceed(static_cast<double>(at) / static_cast<double>(file_.size()));
  }
}

void Reader::skipByIndex() {
  for (; index_position_ + 1 < index_.offset.size(); ++index_position_) {
    const auto listed = static_cast<std::uint64_t>(index_.offset[index_position_]);
    if (listed > offset_ || (listed == offset_ && wanted(index_.frame[index_position_]))) {
      return;
    }
    if (listed == offset_) {
      offset_ = std::max<std::uint64_t>(offset_, index_.offset[index_position_ + 1]);
    }
  }
}

}  // namespace rollscope::rscap
