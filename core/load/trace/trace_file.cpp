#include "core/load/trace/trace_file.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "capture_format/rgp/profile.h"
#include "capture_format/rscap/codec.h"

namespace rollscope::trace {
namespace {

constexpr std::string_view kPieceType = "rollscope.proto.TraceFilePiece";
constexpr std::size_t kPieceBytes = 4 << 20;

struct TraceFilePiece {
  std::uint32_t file = 0;
  std::string name;
  std::uint64_t file_size = 0;
  std::uint64_t offset = 0;
  SharedBytes data;

  static void fields(auto& self, auto&& field) {
    field(1, self.file);
    field(2, self.name);
    field(3, self.file_size);
    field(4, self.offset);
    field(5, self.data);
  }
};

struct PartialFile {
  std::string name;
  std::uint64_t size = 0;
  std::vector<std::uint8_t> bytes;
};

}  // namespace

bool isTraceFile(Bytes bytes) { return rgp::looksLikeProfile(bytes) || sqtt::looksLikeStream(bytes); }

std::string formatOf(const TraceFile& file) { return rgp::looksLikeProfile(file.bytes) ? "rgp" : "att"; }

void addTraceFiles(std::span<const TraceFile> files, rscap::RecordSink& sink) {
  if (auto* decoder = dynamic_cast<TraceFileSink*>(&sink)) {
    decoder->addWhole(files);
    return;
  }
  for (std::uint32_t index = 0; index < files.size(); ++index) {
    const SharedBytes& bytes = files[index].bytes;
    for (std::size_t offset = 0; offset < bytes.size(); offset += kPieceBytes) {
      if (!sink.proceed((index + static_cast<double>(offset) / static_cast<double>(bytes.size())) /
                        static_cast<double>(files.size()))) {
        return;
      }
      const TraceFilePiece piece{index, files[index].name, bytes.size(), offset,
                                 bytes.slice(offset, std::min(kPieceBytes, bytes.size() - offset))};
      sink.add(rscap::makeExtension(std::string(kPieceType), piece));
    }
  }
}

bool isTracePiece(const rscap::Extension& extension) { return extension.type == kPieceType; }

std::vector<TraceFile> takeTraceFiles(std::vector<rscap::Extension>& extensions, std::vector<rscap::Note>& notes) {
  std::map<std::uint32_t, PartialFile> partial;
  for (rscap::Extension& extension : extensions) {
    if (!isTracePiece(extension)) {
      continue;
    }
    const auto piece = rscap::decode<TraceFilePiece>(std::exchange(extension.payload, {}));
    if (!piece) {
      notes.push_back({true, "a piece of a thread trace is skipped: " + piece.error().message});
      continue;
    }
    PartialFile& file = partial.try_emplace(piece->file, PartialFile{piece->name, piece->file_size}).first->second;
    if (piece->offset == file.bytes.size()) {
      file.bytes.insert(file.bytes.end(), piece->data.begin(), piece->data.end());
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
