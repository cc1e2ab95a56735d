// Turns any format's records into a Capture.
#pragma once

#include <map>
#include <memory>

#include "capture_format/rscap/table_builder.h"
#include "core/load/load.h"
#include "core/load/load_sink.h"
#include "core/load/packets/packet_decoder.h"

namespace rollscope {

class CaptureBuilder : public LoadSink {
 public:
  CaptureBuilder(std::string file, const LoadOptions& options);

  void add(rscap::Info info) override;
  void add(rscap::Tables tables) override;
  void add(rscap::Batch batch) override;
  void add(rscap::Extension extension) override;
  void add(rscap::Note note) override;
  void add(trace::TraceFile file) override;
  bool proceed(double fraction_done) override;

  // Takes what readInputs() gave. An error also if the load was cancelled, or gave nothing to show.
  Result<Capture> finish(const Result<std::string>& format);

 protected:
  // All that a batch leaves to the next.
  struct Place {
    std::shared_ptr<const PacketDecoder> decoder;
    std::optional<std::uint32_t> frame;
    EventIndex event_count = 0;
    std::uint32_t pass_count = 0;
  };
  Place place() const;
  // The batches that came after that place then give the same blocks again.
  void rewind(const Place& to);
  Capture& capture() { return capture_; }

 private:
  struct Namesakes {
    PipelineId first = 0;
    std::uint32_t count = 0;
  };

  void takeCard(const rscap::Extension& extension);
  void decodePackets(const rscap::Batch& batch, Block& block);
  Status decodeTraces();
  bool report(double fraction_done);
  void publishNames();
  void publish(Block block);

  const LoadOptions& options_;
  Capture capture_;
  rscap::TableBuilder tables_;
  rscap::TableImport import_;
  std::map<std::pair<StringId, std::uint64_t>, Namesakes> namesakes_;  // by name, or else by hash
  std::unique_ptr<PacketDecoder> decoder_;
  std::vector<rscap::Extension> trace_pieces_;
  std::vector<trace::TraceFile> trace_files_;
  std::optional<std::uint32_t> frame_;
  EventIndex event_count_ = 0;
  std::uint32_t pass_count_ = 0;
  std::size_t unlisted_notes_ = 0;
  double fraction_done_ = 0;
  bool cancelled_ = false;
};

}  // namespace rollscope
