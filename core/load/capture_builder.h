#pragma once

#include <map>
#include <memory>

#include "capture_format/native/table_builder.h"
#include "core/load/load.h"
#include "core/rebuild/packet_decoder.h"
#include "core/trace/trace_file.h"

namespace rollscope {

// The one road in: turns any source's records into a Capture.
class CaptureBuilder : public trace::TraceFileSink {
 public:
  CaptureBuilder(std::string file, const LoadOptions& options);

  void add(native::Info info) override;
  void add(native::Tables tables) override;
  void add(native::Batch batch) override;
  void add(native::Extension extension) override;
  void add(native::Note note) override;
  void addWhole(std::span<const trace::TraceFile> files) override;
  bool proceed(double fraction_done) override;

  // An error if the load was cancelled, or gave nothing to show.
  Result<Capture> finish(std::string format);

 private:
  struct Namesakes {
    PipelineId first = 0;
    std::uint32_t count = 0;
  };

  void decodePackets(const native::Batch& batch, Block& block);
  Status decodeTraces();
  void publishNames();
  void publish(Block block);

  const LoadOptions& options_;
  Capture capture_;
  native::TableBuilder tables_;
  native::TableImport import_;
  std::map<std::pair<StringId, std::uint64_t>, Namesakes> namesakes_;  // by name, or else by hash
  std::unique_ptr<PacketDecoder> decoder_;
  std::vector<trace::TraceFile> trace_files_;
  std::optional<std::uint32_t> frame_;
  EventIndex event_count_ = 0;
  std::size_t unlisted_notes_ = 0;
  bool cancelled_ = false;
};

}  // namespace rollscope
