// `record --trigger`: chooses the last frames of the recorded processes whenever that is asked for.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/recorder/host/launcher/frame_ring.h"
#include "app/recorder/host/merge/merge.h"

namespace rollscope::recorder {

// Makes a folder of streams that hold only the chosen frames, from the folder that the processes write to.
class Trigger {
 public:
  // `on_saved` is called while the program runs, when newly chosen frames are all in `saved`.
  Trigger(std::filesystem::path streams, std::filesystem::path saved, std::uint32_t frames,
          std::function<void()> on_saved);

  // Call these two in turn, and fire in between, so that no frame is dropped while its trigger is on the way.
  Status readOn();
  Status passOn();

  // For every process that is drawing, or else for the last that was.
  void fire();
  void fire(std::uint32_t process_id, std::uint32_t end_frame);
  // Gives chosen frames a moment to arrive, before their program is ended.
  void settle();
  // Once the program has ended. If nothing was chosen, its last frames are.
  Status finish();

  bool wasFired() const { return was_fired_; }
  bool sawWork() const;
  ChosenFrames chosen() const;
  std::uint64_t bytes() const;

 private:
  using Process = std::map<StreamKind, std::string>;  // the name of its latest stream of each kind

  void findStreams();
  std::vector<FrameRing*> ringsOf(const Process& process);
  bool hasEnded(std::uint32_t process_id);
  void chooseBefore(const Process& process, std::uint32_t end_frame);
  void chooseLastOfAll();
  bool isWaiting();

  std::filesystem::path streams_;
  std::filesystem::path saved_;
  std::uint32_t frames_;
  std::function<void()> on_saved_;
  std::map<std::string, FrameRing> rings_;
  std::map<std::uint32_t, Process> processes_;
  std::uint32_t last_to_draw_ = 0;
  bool was_fired_ = false;
  bool has_news_ = false;
  std::chrono::steady_clock::time_point next_save_;
  std::set<std::string> warnings_;
};

}  // namespace rollscope::recorder
