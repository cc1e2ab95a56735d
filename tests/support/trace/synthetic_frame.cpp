#include "tests/support/trace/synthetic_frame.h"

#include <algorithm>

#include "capture_format/pm4/event_type.h"
#include "tests/support/trace/stream_builder.h"

namespace rollscope::test {
namespace {

constexpr std::uint64_t kFirstTick = 5'000'000;
constexpr std::uint64_t kCyclesPerTick = kSyntheticClockHz / kSyntheticTimestampHz;
constexpr std::uint64_t kPixelStage = 0;

// One engine's view of the frame. Its clock reads `origin` at the first marker.
class EngineSimulation {
 public:
  EngineSimulation(const FrameSpec& spec, std::uint64_t origin)
      : spec_(spec), origin_(origin), stream_(spec.generation) {}

  std::string run(SyntheticFrame& frame) {
    at(0)
        .clockSample(kFirstTick)
        .marker({1 | 3 << 7, 0, 0, 1})
        .pushLabel("Opaque")
        .marker({12, SyntheticFrame::kPipelineHash, 0});
    for (std::uint32_t draw = 0; draw < spec_.draws; ++draw) {
      if (draw % spec_.draws_per_context == 0) {
        openContext(draw / spec_.draws_per_context, frame);
      }
      addDraw(draw, frame);
    }
    at(now_).marker({5 | 1 << 12, 2 | 3 << 7, 0, 0});
    const std::uint64_t ticks = (done_ + SyntheticFrame::kRetireCycles) / kCyclesPerTick + 1;
    at(ticks * kCyclesPerTick).clockSample(kFirstTick + ticks);
    frame.profile.queue_events = {
        {.gpu_start_ticks = kFirstTick - 900, .gpu_end_ticks = kFirstTick - 800},
        {.command_buffer = 3, .frame = 1, .gpu_start_ticks = kFirstTick, .gpu_end_ticks = kFirstTick + ticks}};
    return stream_.build();
  }

 private:
  StreamBuilder& at(std::uint64_t cycles) { return stream_.at(origin_ + cycles); }

  void openContext(std::uint32_t context, SyntheticFrame& frame) {
    at(now_).marker({6 | 38 << 7, 6 | 38 << 7 | 1 << 27});
    if (context > 0) {
      at(now_).issueEvent(pm4::kContextDone);
      retire_[bank_] = done_ + (spec_.reports_context_ends ? SyntheticFrame::kRetireCycles : 0);
      if (spec_.reports_context_ends) {
        at(retire_[bank_]).eventAtBottom(pm4::kContextDone);
      }
    }
    bank_ = spec_.banks[context % spec_.banks.size()];
    if (spec_.waits_for_banks && retire_[bank_] > now_) {
      ++frame.stalls;
      frame.stall_cycles += retire_[bank_] - now_;
      now_ = retire_[bank_];
    }
    at(now_)
        .write(0xA1F4, 0, bank_)
        .write(0xA000 + SyntheticFrame::kDepthControl, spec_.rewrites_same_value || context % 2 == 0 ? 0x76 : 0x72,
               spec_.mistags_writes ? bank_ % 7 + 1 : bank_);
  }

  void addDraw(std::uint32_t draw, SyntheticFrame& frame) {
    at(now_ += 10)
        .write(0xC24C, 36)
        .marker({6 | 5 << 7, 1 << 7, 3, draw})
        .draw(bank_, draw)
        .issueEvent(0x35)
        .marker({6 | 5 << 7 | 1 << 27});
    const std::uint64_t start = std::max(now_ + 10, done_);
    done_ = start + spec_.draw_cycles;
    frame.draw_starts.push_back(start);
    if (spec_.syncs == Syncs::kLeading) {
      at(start).sync(kPixelStage, draw);
    }
    for (std::uint64_t wave = 0; wave < spec_.waves_per_draw; ++wave) {
      const WaveSlot slot{.simd = wave % 4, .slot = wave / 4};
      at(start).waveStart(slot, kPixelStage);
      at(done_).waveEnd(slot);
    }
    if (spec_.syncs == Syncs::kFollowing) {
      at(start + 5).sync(kPixelStage, draw);
    }
    now_ += 40;
  }

  const FrameSpec& spec_;
  std::uint64_t origin_;
  StreamBuilder stream_;
  std::uint64_t now_ = 0;   // the command processor's time
  std::uint64_t done_ = 0;  // the end of the shaders' work
  std::uint64_t bank_ = 0;
  std::array<std::uint64_t, 8> retire_{};
};

}  // namespace

SyntheticFrame simulateFrame(const FrameSpec& spec) {
  SyntheticFrame frame;
  SyntheticFrame same_frame;
  frame.profile.streams = {EngineSimulation(spec, 1000).run(frame), EngineSimulation(spec, 73'000).run(same_frame)};
  frame.profile.pipelines = {{SyntheticFrame::kPipelineHash, "Stone"}};
  return frame;
}

}  // namespace rollscope::test
