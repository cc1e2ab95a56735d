#include "core/load/trace/trace_file.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "capture_format/code_object/code_object.h"
#include "core/load/trace/trace_file.pb.h"

namespace rollscope::trace {
namespace {

constexpr std::size_t kPieceBytes = 4 << 20;

struct PartialFile {
  std::string name;
  std::uint64_t size = 0;
  std::vector<std::uint8_t> bytes;
};

}  // namespace

bool TraceFile::isCode() const { return code::looksLikeCodeObject(bytes); }

void addTraceFiles(std::span<const TraceFile> files, std::uint32_t first_number, rscap::RecordSink& sink) {
  proto::TraceFilePiece piece;
  for (std::uint32_t index = 0; index < files.size(); ++index) {
    const SharedBytes& bytes = files[index].bytes;
    piece.set_file(first_number + index);
    piece.set_name(files[index].name);
    piece.set_file_size(bytes.size());
    for (std::size_t offset = 0; offset < bytes.size(); offset += kPieceBytes) {
      if (!sink.proceed((index + static_cast<double>(offset) / static_cast<double>(bytes.size())) /
                        static_cast<double>(files.size()))) {
        return;
      }
      piece.set_offset(offset);
      piece.mutable_data()->assign(asText(bytes).substr(offset, kPieceBytes));
      sink.add(rscap::Extension{piece.GetTypeName(), rscap::shareBytes(piece.SerializeAsString())});
    }
  }
}

bool isTracePiece(const rscap::Extension& extension) {
  static const std::string type = proto::TraceFilePiece().GetTypeName();
  return extension.type == type;
}

std::vector<TraceFile> takeTraceFiles(std::vector<rscap::Extension>& extensions, std::vector<rscap::Note>& notes) {
  std::map<std::uint32_t, PartialFile> partial;
  proto::TraceFilePiece piece;
  for (rscap::Extension& extension : extensions) {
    if (!isTracePiece(extension)) {
      continue;
    }
    const SharedBytes payload = std::exchange(extension.payload, {});
    if (!piece.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) {
      notes.push_back({true, "a piece of a thread trace is skipped: its contents are malformed"});
      continue;
    }
    PartialFile& file = partial.try_emplace(piece.file(), PartialFile{piece.name(), piece.file_size()}).first->second;
    if (piece.offset() == file.bytes.size()) {
      const Bytes data = asBytes(piece.data());
      file.bytes.insert(file.bytes.end(), data.begin(), data.end());
    }
  }
  std::erase_if(extensions, isTracePiece);
  std::vector<TraceFile> files;
  for (auto& [index, file] : partial) {
    if (file.bytes.size() != file.size) {
      notes.push_back({true, fmt::format("only the first {} of the {} bytes of {} remain", file.bytes.size(), file.size,
                                         file.name)});
    }
    files.push_back({std::move(file.name), SharedBytes(std::move(file.bytes))});
  }
  return files;
}

}  // namespace rollscope::trace
