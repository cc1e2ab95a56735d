// Follows one stream as it grows, and holds only its last frames until some are chosen.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/recorder/host/launcher/processes.h"
#include "app/recorder/protocol/protocol.h"

namespace rollscope::recorder {

// Takes whole chunks from the stream's file, and gives their room there back. The batches of chosen frames go on to
// a second file, as do all other records, which any later frame may refer to.
class FrameRing {
 public:
  FrameRing(const std::filesystem::path& stream, const std::filesystem::path& saved, std::uint32_t frames);

  Status readOn();
  // Saves the chosen frames that have arrived, and drops those that no later trigger can choose.
  Status passOn();
  // Ranges come in rising order, and may overlap or lie ahead.
  void choose(FrameRange frames);

  // The frames from this one up to openFrame() are whole. The latter is absent until there is a batch.
  std::uint32_t firstWholeFrame() const { return first_whole_frame_; }
  std::optional<std::uint32_t> openFrame() const { return open_frame_; }
  // The frame that the program itself is in.
  std::uint32_t programFrame() const;
  bool hasEndMark() const { return has_end_mark_; }
  const std::vector<FrameRange>& chosen() const { return chosen_; }
  std::uint64_t bytes() const { return held_bytes_ + saved_bytes_; }
  // What went less well than asked, as a sentence.
  std::string takeWarning() { return std::exchange(warning_, {}); }

 private:
  struct Chunk {
    std::uint32_t frame;
    std::string bytes;
  };

  Status save(std::string_view bytes);

  std::filesystem::path path_;
  Descriptor stream_;
  Descriptor saved_;
  std::uint32_t frames_;
  std::uint64_t read_bytes_ = 0;
  std::uint64_t held_bytes_ = 0;
  std::uint64_t saved_bytes_ = 0;
  std::deque<Chunk> held_;
  std::vector<FrameRange> chosen_;
  std::size_t next_chosen_ = 0;  // the ranges before this one have been saved
  std::uint32_t first_whole_frame_ = 0;
  std::optional<std::uint32_t> open_frame_;
  bool has_end_mark_ = false;
  std::string warning_;
};

}  // namespace rollscope::recorder
