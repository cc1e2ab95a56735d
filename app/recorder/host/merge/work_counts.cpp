#include "app/recorder/host/merge/work_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/recorder/host/merge/alignment.h"
#include "capture_format/rscap/rendering.h"

namespace rollscope::recorder {
namespace {

// Runs of one demo match 99%, and a frame matches its neighbour about 88%.
constexpr double kPoorShare = 0.9;

// Rounds down, so that 100% means all.
std::string percent(double share) { return fmt::format("{:.1f}%", std::floor(share * 1000) / 10); }

std::string framesPhrase(const std::vector<std::uint32_t>& frames) {
  return frames.size() == 1 ? fmt::format("frame {}", frames[0])
                            : fmt::format("{} frames, from frame {} on", frames.size(), frames[0]);
}

void storeWork(rscap::Commands& commands, std::size_t row, const CountedRun::Work& work) {
  commands.flags.resize(commands.size());
  commands.primitives.resize(commands.size());
  commands.fragments.resize(commands.size());
  commands.flags[row] |= rscap::kCounted;
  commands.primitives[row] = work.primitives;
  commands.fragments[row] = work.fragments;
}

struct DrawPlace {
  rscap::Batch* batch;
  std::size_t row;
};

// A picture goes to the last draw of its pass that both runs made. An empty draw has no packet to tell its pass by.
void storePictures(const CountedRun::Frame& counted, const std::vector<Match>& matches,
                   const std::vector<DrawPlace>& places) {
  for (const CountedRun::Picture& picture : counted.pictures) {
    auto match =
        std::partition_point(matches.begin(), matches.end(), [&](Match each) { return each.right < picture.end_draw; });
    while (match != matches.begin() && (--match)->right >= picture.first_draw) {
      if (const CountedRun::Work& work = counted.work[match->right]; !work.counted || work.primitives > 0) {
        const DrawPlace& place = places[match->left];
        place.batch->extensions.emplace_back(picture.extension).first_command = place.row;
        break;
      }
    }
  }
}

}  // namespace

void DrawKeys::add(const rscap::Tables& tables) {
  for (const std::string& text : tables.strings) {
    string_hashes_.push_back(std::hash<std::string>()(text));
  }
  for (const rscap::Pipeline& pipeline : tables.pipelines) {
    pipeline_hashes_.push_back(pipeline.hash);
  }
}

std::uint64_t DrawKeys::keyOf(const rscap::Commands& commands, std::size_t row) const {
  using rscap::valueAt;
  const std::uint64_t parts[] = {valueAt(string_hashes_, valueAt(commands.name, row)), valueAt(commands.size_x, row),
                                 valueAt(commands.size_y, row),
                                 valueAt(pipeline_hashes_, valueAt(commands.pipeline, row))};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(parts), sizeof parts});
}

Result<std::unique_ptr<CountedRun>> CountedRun::open(const std::filesystem::path& path) {
  auto run = std::make_unique<CountedRun>();
  auto source = BatchSource::open(path, *run);
  if (!source) {
    return fail(source.error());
  }
  run->source_ = std::move(*source);
  run->source_->peek();  // brings in the description of the device
  return run;
}

const CountedRun::Frame& CountedRun::frame(std::uint32_t number) {
  while (source_->peek() != nullptr && source_->peek()->frame <= number) {
    add(source_->take());
  }
  frames_.erase(frames_.begin(), frames_.lower_bound(std::max(number, 2U) - 2));
  return frames_[number];
}

void CountedRun::add(rscap::Batch batch) {
  Frame& frame = frames_[batch.frame];
  const rscap::Commands& commands = batch.commands;
  std::vector<std::size_t> draws_before;
  for (std::size_t row = 0; row < commands.size(); ++row) {
    draws_before.push_back(frame.keys.size());
    if (commands.kind[row] == rscap::CommandKind::kDraw) {
      frame.keys.push_back(keys_.keyOf(commands, row));
      frame.work.push_back({(rscap::valueAt(commands.flags, row) & rscap::kCounted) != 0,
                            rscap::valueAt(commands.primitives, row), rscap::valueAt(commands.fragments, row)});
    }
  }
  draws_before.push_back(frame.keys.size());
  for (rscap::Extension& extension : batch.extensions) {
    const std::uint32_t end = extension.first_command + 1;
    const auto pass = extension.type != rendering::Picture::kType
                          ? batch.ranges.end()
                          : std::find_if(batch.ranges.begin(), batch.ranges.end(), [&](const rscap::Range& range) {
                              return range.kind == rscap::RangeKind::kRenderPass && range.first_command < end &&
                                     range.end_command == end;
                            });
    if (pass != batch.ranges.end() && end <= commands.size()) {
      frame.pictures.push_back({draws_before[pass->first_command], draws_before[end], std::move(extension)});
    }
  }
}

void WorkCountFiller::add(rscap::Info info) {
  const rscap::Info& counted = counted_.info();
  info.fragment_count = counted.fragment_count;
  info.counting_device =
      counted.counting_device.empty() ? fmt::format("{}, {}", counted.device, counted.driver) : counted.counting_device;
  sink_.add(std::move(info));
}

void WorkCountFiller::add(rscap::Tables tables) {
  keys_.add(tables);
  sink_.add(std::move(tables));
}

void WorkCountFiller::add(rscap::Batch batch) {
  if (!frame_.empty() && frame_.front().frame != batch.frame) {
    fillFrame();
  }
  frame_.push_back(std::move(batch));
}

void WorkCountFiller::fillFrame() {
  std::vector<std::uint64_t> keys;
  std::vector<DrawPlace> rows;
  for (rscap::Batch& batch : frame_) {
    for (std::size_t row = 0; row < batch.commands.size(); ++row) {
      if (batch.commands.kind[row] == rscap::CommandKind::kDraw) {
        keys.push_back(keys_.keyOf(batch.commands, row));
        rows.push_back({&batch, row});
      }
    }
  }
  if (!keys.empty()) {
    const std::uint32_t number = frame_.front().frame;
    const CountedRun::Frame& counted = counted_.frame(number);
    const std::vector<Match> matches = alignKeys(keys, counted.keys);
    std::size_t filled = 0;
    for (const auto [left, right] : matches) {
      if (counted.work[right].counted) {
        storeWork(rows[left].batch->commands, rows[left].row, counted.work[right]);
        ++filled;
      }
    }
    storePictures(counted, matches, rows);
    draws_ += keys.size();
    matched_ += filled;
    shares_.push_back(static_cast<double>(filled) / keys.size());
    if (!was_cut_short_ || number < counted_.lastFrame()) {
      judgeFrame(number, keys, matches.size());
    }
  }
  for (rscap::Batch& batch : std::exchange(frame_, {})) {
    sink_.add(std::move(batch));
  }
}

// A high share does not prove that both runs drew the same frame; a neighbour that fits better disproves it.
void WorkCountFiller::judgeFrame(std::uint32_t number, std::span<const std::uint64_t> keys, std::size_t matched) {
  const std::size_t counted_draws = counted_.frame(number).keys.size();
  const auto likeness = [&](std::size_t equal, std::size_t other_draws) {
    return 2.0 * equal / (keys.size() + other_draws);
  };
  const auto fits_better = [&](std::uint32_t neighbour) {
    const std::vector<std::uint64_t>& other = counted_.frame(neighbour).keys;
    return likeness(alignKeys(keys, other).size(), other.size()) > likeness(matched, counted_draws);
  };
  if (likeness(matched, counted_draws) < kPoorShare) {
    poor_frames_.push_back(number);
  }
  if (matched < keys.size() && ((number > 0 && fits_better(number - 1)) || fits_better(number + 1))) {
    shifted_frames_.push_back(number);
  }
}

std::vector<std::string> WorkCountFiller::finish() {
  fillFrame();
  if (draws_ == 0) {
    return {"no work was counted, since the recording has no Vulkan draws"};
  }
  std::sort(shares_.begin(), shares_.end());
  std::vector<std::string> sentences{fmt::format(
      "work was counted in a second run and matched to {} of {} draws ({}; median frame {}, worst {}){}", matched_,
      draws_, percent(static_cast<double>(matched_) / draws_), percent(shares_[(shares_.size() - 1) / 2]),
      percent(shares_.front()), matched_ < draws_ ? "; the others keep the wide range" : "")};
  const auto warn = [&](const std::vector<std::uint32_t>& frames, std::string_view sign) {
    if (!frames.empty()) {
      sentences.push_back(
          fmt::format("the two runs may have drifted apart: {} in {}; if the program does not repeat itself, "
                      "measure a GFXReconstruct recording of it",
                      sign, framesPhrase(frames)));
    }
  };
  warn(poor_frames_, "under 90% of the draws agree");
  warn(shifted_frames_, "a neighbouring frame fits better");
  return sentences;
}

}  // namespace rollscope::recorder
