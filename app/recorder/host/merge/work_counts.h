// Carries each draw's counted work, and each pass's picture, from one run of a program over to another.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "app/recorder/host/merge/batch_source.h"

namespace rollscope::recorder {

// Tells draws apart across two runs by call, count, instances and shaders. Offsets into buffers,
// pipeline state and the order of creation all differ between drivers, so they are left out.
class DrawKeys {
 public:
  void add(const rscap::Tables& tables);
  std::uint64_t keyOf(const rscap::Commands& commands, std::size_t row) const;

 private:
  std::vector<std::uint64_t> string_hashes_{0};
  std::vector<std::uint64_t> pipeline_hashes_{0};
};

// The draws of a capture whose work was counted, read a frame at a time in rising order.
class CountedRun : private rscap::RecordSink {
 public:
  struct Work {
    bool counted;
    std::uint64_t primitives;
    std::uint64_t fragments;
  };
  struct Picture {
    std::size_t first_draw;  // of its render pass
    std::size_t end_draw;
    rscap::Extension extension;
  };
  struct Frame {
    std::vector<std::uint64_t> keys;
    std::vector<Work> work;
    std::vector<Picture> pictures;
  };

  static Result<std::unique_ptr<CountedRun>> open(const std::filesystem::path& path);

  // Empty if the run has no such frame. Frames more than two before this one are forgotten.
  const Frame& frame(std::uint32_t number);
  const rscap::Info& info() const { return info_; }
  std::uint32_t lastFrame() const { return source_->lastFrame().value_or(0); }

 private:
  void add(rscap::Info info) override { info_ = std::move(info); }
  void add(rscap::Tables tables) override { keys_.add(tables); }
  void add(rscap::Batch batch) override;
  void add(rscap::Extension /*extension*/) override {}
  void add(rscap::Note /*note*/) override {}

  std::unique_ptr<BatchSource> source_;
  rscap::Info info_;
  DrawKeys keys_;
  std::map<std::uint32_t, Frame> frames_;
};

// Passes a capture on to `sink`, with the work of each draw that has a match in the counted run.
class WorkCountFiller : public rscap::RecordSink {
 public:
  // If the counted run was cut short, the frames that it did not finish are no sign of drift.
  WorkCountFiller(CountedRun& counted, rscap::RecordSink& sink, bool was_cut_short = false)
      : counted_(counted), sink_(sink), was_cut_short_(was_cut_short) {}

  void add(rscap::Info info) override;
  void add(rscap::Tables tables) override;
  void add(rscap::Batch batch) override;
  void add(rscap::Extension extension) override { sink_.add(std::move(extension)); }
  void add(rscap::Note note) override { sink_.add(std::move(note)); }
  bool proceed(double fraction_done) override { return sink_.proceed(fraction_done); }

  // Passes on the last frame. Gives sentences about the share matched and any signs of drift.
  std::vector<std::string> finish();

 private:
  void fillFrame();
  void judgeFrame(std::uint32_t number, std::span<const std::uint64_t> keys, std::size_t matched);

  CountedRun& counted_;
  rscap::RecordSink& sink_;
  bool was_cut_short_;
  DrawKeys keys_;
  std::vector<rscap::Batch> frame_;
  std::uint64_t draws_ = 0;
  std::uint64_t matched_ = 0;
  std::vector<double> shares_;
  std::vector<std::uint32_t> poor_frames_;
  std::vector<std::uint32_t> shifted_frames_;
};

}  // namespace rollscope::recorder
