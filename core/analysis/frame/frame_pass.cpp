// Puts the passes of the longest frame in the report.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/analysis/frame/pass_summaries.h"
#include "core/analysis/frame/target_words.h"
#include "core/analysis/passes.h"

namespace rollscope {
namespace {

constexpr std::size_t kMostPassesReported = 100;

std::int64_t lengthOfFrame(const std::vector<PassSummary>& passes) {
  std::int64_t length = 0;
  for (const PassSummary& pass : passes) {
    length += pass.measured_ns ? pass.measured_ns->length() : pass.light.total_cycles;
  }
  return length;
}

// Where the work of draws is unknown, the model's times would mislead, so passes go by their draws.
FrameByPass byPass(const Capture& capture, const std::vector<PassSummary>& passes, bool ranked) {
  const bool measured = std::all_of(passes.begin(), passes.end(), [](const PassSummary& pass) {
    return pass.measured_ns || pass.draws == pass.driverDraws();
  });
  FrameByPass frame{.frame = passes.front().frame};
  if (ranked) {
    frame.time_basis = measured ? Basis::kMeasured : Basis::kModelled;
  }
  for (const PassSummary& pass : passes) {
    FrameByPass::Part part{pass.number, capture.names.labelPath(pass.label.value_or(0)), pass.first_event,
                           static_cast<std::int64_t>(pass.draws)};
    if (part.name.empty() && pass.from_packets) {
      part.name = describeTargets(pass.targets);
    }
    if (ranked && measured) {
      part.amount = pass.measured_ns ? pass.measured_ns->length() : 0;
    } else if (ranked) {
      part.amount = Clock{capture.gpu->clockHz()}.toNs(pass.cost.total());
    }
    frame.parts.push_back(std::move(part));
  }
  return frame;
}

class FramePass : public Pass {
 public:
  explicit FramePass(const ModelSettings& settings) : summarizer_(settings, false) {}

  void add(const Capture& capture, const Block& block) override {
    std::vector<PassSummary>& open = summarizer_.passes;
    if (!open.empty() && open.back().frame != block.frame) {
      earlier_passes_ += open.size();
      if (isLongest(open)) {
        longest_.swap(open);
      }
      open.clear();
    }
    summarizer_.add(capture, block);
    for (std::size_t row = 0; row < block.size(); ++row) {
      unsized_ += block.has(row, rscap::kSizeUnknown) && block.isDraw(row) && block.counts(row) ? 1 : 0;
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    const std::vector<PassSummary>& open = summarizer_.passes;
    std::vector<PassSummary> passes = !open.empty() && isLongest(open) ? open : longest_;
    if (std::all_of(passes.begin(), passes.end(),
                    [](const PassSummary& pass) { return pass.from_packets && pass.targets.empty(); })) {
      return;
    }
    const std::string obstacle = rankPasses(passes);
    report.longest_frame = byPass(capture, passes, obstacle.empty());
    std::uint64_t frame_draws = 0;
    std::uint64_t frame_unsized = 0;
    for (const PassSummary& pass : passes) {
      frame_draws += pass.draws;
      frame_unsized += pass.unsized_draws;
    }
    const auto place = [](const PassSummary& pass) {
      return std::tuple(pass.rank.value_or(~std::size_t{0}), ~pass.rolls, ~pass.draws);
    };
    std::stable_sort(passes.begin(), passes.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });
    passes.resize(std::min(passes.size(), kMostPassesReported));

    const std::uint32_t frame = passes.front().frame;
    const std::string title =
        fmt::format("Passes{}, {}", report.frames.size() > 1 ? fmt::format(" of frame {}", frame) : "",
                    obstacle.empty() ? "the costliest first" : "those with most rolls first");
    Fact::Group facts{
        {"count", "Passes", static_cast<std::int64_t>(earlier_passes_ + open.size())},
        {"draws_of_unknown_size",
         unsized_ > static_cast<std::int64_t>(frame_unsized) ? "Draws of unknown size, in all" : "", unsized_},
        {"ranking_withheld", ""},
        {"frame", "", std::int64_t{frame}},
        {"list", title, tableOfPasses(capture, std::move(passes), false)}};
    if (frame_unsized > 0) {
      facts.push_back(
          {"", "Draws of unknown size",
           fmt::format("{} of {} in frame {}", formatCount(frame_unsized), formatCount(frame_draws), frame)});
    }
    if (!obstacle.empty()) {
      facts[2] = {"ranking_withheld", "Not ranked by cost", obstacle};
    }
    report.sections.push_back({"passes", "Where the frame goes", std::move(facts)});
  }

 private:
  // The first of equals, as the verdict's worst frame is. A measured frame 0 holds the warm-up, and gives way to any.
  bool isLongest(const std::vector<PassSummary>& passes) const {
    const bool warm_up = std::any_of(longest_.begin(), longest_.end(),
                                     [](const PassSummary& pass) { return pass.frame == 0 && pass.measured_ns; });
    return longest_.empty() || warm_up || lengthOfFrame(passes) > lengthOfFrame(longest_);
  }

  PassSummarizer summarizer_;
  std::vector<PassSummary> longest_;  // of the frames that have ended
  std::uint64_t earlier_passes_ = 0;
  std::int64_t unsized_ = 0;
};

}  // namespace

std::unique_ptr<Pass> makeFramePass(const ModelSettings& settings) { return std::make_unique<FramePass>(settings); }

}  // namespace rollscope
