#include "app/recorder/host/launcher/trigger.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "app/recorder/host/launcher/supervisor.h"

namespace rollscope::recorder {
namespace {

constexpr std::chrono::milliseconds kSettlePeriod(20);
// Each save writes the whole capture anew, so a program that fires often gets a pause of this many times its length.
constexpr int kPausePerSave = 4;

}  // namespace

Trigger::Trigger(std::filesystem::path streams, std::filesystem::path saved, std::uint32_t frames,
                 std::function<void()> on_saved)
    : streams_(std::move(streams)), saved_(std::move(saved)), frames_(frames), on_saved_(std::move(on_saved)) {
  std::error_code ignored;
  std::filesystem::create_directory(saved_, ignored);
}

void Trigger::findStreams() {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(streams_, ignored)) {
    const std::string file = entry.path().filename().string();
    if (const auto name = parseStreamName(file);
        name && rings_.try_emplace(file, entry.path(), saved_ / file, frames_).second) {
      std::string& latest = processes_[name->process_id][name->kind];
      latest = parseStreamName(latest).value_or(StreamName{}).serial <= name->serial ? file : latest;
    }
  }
}

Status Trigger::readOn() {
  findStreams();
  for (auto& [file, ring] : rings_) {
    const std::uint32_t before = ring.openFrame().value_or(0);
    if (Status read = ring.readOn(); !read) {
      return read;
    }
    if (ring.openFrame().value_or(0) != before) {
      last_to_draw_ = parseStreamName(file).value_or(StreamName{}).process_id;
    }
  }
  return {};
}

Status Trigger::passOn() {
  for (auto& [file, ring] : rings_) {
    if (Status passed = ring.passOn(); !passed) {
      return passed;
    }
    if (const std::string warning = ring.takeWarning(); !warning.empty() && warnings_.insert(warning).second) {
      tellUser("warning: " + warning);
    }
  }
  const auto start = std::chrono::steady_clock::now();
  if (has_news_ && start >= next_save_ && !isWaiting()) {
    has_news_ = false;
    on_saved_();
    next_save_ = start + (1 + kPausePerSave) * (std::chrono::steady_clock::now() - start);
  }
  return {};
}

void Trigger::fire() {
  bool is_drawing = false;
  for (const auto& [id, process] : processes_) {
    std::uint32_t end_frame = 0;
    for (const FrameRing* ring : ringsOf(process)) {
      end_frame = std::max(end_frame, ring->programFrame());
    }
    if (end_frame > 0 && !hasEnded(id)) {
      chooseBefore(process, end_frame);
      is_drawing = true;
    }
  }
  if (!is_drawing) {
    chooseLastOfAll();
  }
  was_fired_ |= has_news_;
  if (!has_news_) {
    tellUser("there is nothing to save yet, since no frame has ended");
  }
}

void Trigger::fire(std::uint32_t process_id, std::uint32_t end_frame) {
  findStreams();
  chooseBefore(processes_[process_id], end_frame);
  was_fired_ |= has_news_;
}

void Trigger::settle() {
  const auto deadline = std::chrono::steady_clock::now() + kTimeToEnd;
  while (readOn() && isWaiting() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(kSettlePeriod);
  }
}

Status Trigger::finish() {
  return readOn().and_then([&] {
    if (!was_fired_) {
      chooseLastOfAll();
    }
    has_news_ = false;
    return passOn();
  });
}

bool Trigger::sawWork() const {
  return std::any_of(rings_.begin(), rings_.end(),
                     [](const auto& entry) { return entry.second.openFrame().has_value(); });
}

ChosenFrames Trigger::chosen() const {
  ChosenFrames frames;
  for (const auto& [file, ring] : rings_) {
    frames[file] = ring.chosen();
  }
  return frames;
}

std::uint64_t Trigger::bytes() const {
  std::uint64_t sum = 0;
  for (const auto& entry : rings_) {
    sum += entry.second.bytes();
  }
  return sum;
}

std::vector<FrameRing*> Trigger::ringsOf(const Process& process) {
  std::vector<FrameRing*> rings;
  rings.reserve(process.size());
  for (const auto& stream : process) {
    rings.push_back(&rings_.at(stream.second));
  }
  return rings;
}

bool Trigger::hasEnded(std::uint32_t process_id) {
  const std::vector<FrameRing*> rings = ringsOf(processes_[process_id]);
  return std::all_of(rings.begin(), rings.end(), [](const FrameRing* ring) { return ring->hasEndMark(); }) ||
         !isAlive(static_cast<pid_t>(process_id));
}

void Trigger::chooseBefore(const Process& process, std::uint32_t end_frame) {
  std::uint32_t first = end_frame - std::min(end_frame, frames_);
  for (const FrameRing* ring : ringsOf(process)) {
    first = std::max(first, ring->firstWholeFrame());
  }
  if (first < end_frame) {
    for (FrameRing* ring : ringsOf(process)) {
      ring->choose({first, end_frame - 1});
      has_news_ = true;
    }
  }
}

// A process that was killed has not written all that it drew, and one of its streams may reach further than the other.
void Trigger::chooseLastOfAll() {
  const Process& last = processes_[last_to_draw_];
  std::uint32_t end_frame = ~0U;
  for (const FrameRing* ring : ringsOf(last)) {
    end_frame = std::min(end_frame, ring->openFrame().value_or(end_frame));
  }
  chooseBefore(last, end_frame != ~0U ? end_frame : 0);
}

bool Trigger::isWaiting() {
  for (const auto& [id, process] : processes_) {
    const std::vector<FrameRing*> rings = ringsOf(process);
    for (const FrameRing* ring : rings) {
      // A tap that has seen no packets may never see any.
      const bool takes_part = ring->openFrame() || ring->programFrame() > 0;
      if (takes_part && !ring->chosen().empty() && ring->openFrame().value_or(0) <= ring->chosen().back().last &&
          !hasEnded(id)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace rollscope::recorder
