#include "app/recorder/host/merge/packet_joiner.h"

#include <algorithm>
#include <utility>

#include "app/recorder/host/merge/own_work.h"
#include "app/recorder/protocol/tags.h"

namespace rollscope::recorder {
namespace {

constexpr std::uint32_t kNoPackets = ~0U;

// Gives rows without packets an empty range in their place, and each submit the start of the kernel
// submission that holds its first command.
void closeGaps(rscap::Batch& batch, const std::vector<std::uint32_t>& submission_starts) {
  rscap::Commands& commands = batch.commands;
  std::size_t end_row = commands.size();
  auto first_word = static_cast<std::uint32_t>(batch.packets.size());
  for (auto submit = batch.submits.rbegin(); submit != batch.submits.rend(); ++submit) {
    for (; end_row > submit->first_command; --end_row) {
      first_word = std::min(first_word, submission_starts[end_row - 1]);
    }
    submit->first_word = std::next(submit) == batch.submits.rend() ? 0 : first_word;
  }
  for (std::size_t row = 0; row < commands.size(); ++row) {
    if (submission_starts[row] == kNoPackets) {
      commands.first_word[row] = commands.end_word[row] = row > 0 ? commands.end_word[row - 1] : 0;
    }
  }
}

}  // namespace

PacketJoiner::PacketJoiner(Source tap, Source layer)
    : tap_(std::move(tap)), layer_(std::move(layer)), submission_(readSubmission()), api_(readApiBatch()) {}

std::optional<rscap::Batch> PacketJoiner::next() {
  if (submission_ && (!api_ || submission_->batch.frame < api_->batch.frame)) {
    return takeBarePackets();
  }
  return api_ ? std::optional(takeJoined()) : std::nullopt;
}

std::optional<PacketJoiner::Submission> PacketJoiner::readSubmission() {
  std::optional<rscap::Batch> batch;
  while (!batch || batch->packets.empty()) {
    batch = tap_();
    if (!batch) {
      return std::nullopt;
    }
    batch->packets = withoutOwnWork(batch->packets);
  }
  Submission submission{std::move(*batch)};
  TaggedRange open{};
  pm4::forEachPacket(submission.batch.packets, [&](const pm4::Packet& packet) {
    const std::optional<Tag> tag = readTag(packet);
    if (tag && tag->begins) {
      open = {tag->value, static_cast<std::uint32_t>(packet.offset)};
    } else if (tag && tag->value != 0 && tag->value == std::exchange(open.tag, 0)) {
      submission.ranges.push_back({tag->value, open.first_word, static_cast<std::uint32_t>(packet.end())});
    }
  });
  return submission;
}

std::optional<PacketJoiner::ApiBatch> PacketJoiner::readApiBatch() {
  std::optional<rscap::Batch> batch = layer_();
  if (!batch) {
    return std::nullopt;
  }
  ApiBatch api{std::move(*batch)};
  const std::vector<std::uint32_t>& tags = api.batch.commands.tag;
  for (auto row = static_cast<std::uint32_t>(tags.size()); row-- > 0;) {
    api.open_rows[tags[row]].push_back(row);
  }
  for (std::size_t index = api.batch.ranges.size(); index-- > 0;) {
    api.open_rows[std::exchange(api.batch.ranges[index].tag, 0)].push_back(api.batch.commands.size() + index);
  }
  api.open_rows.erase(0);
  return api;
}

rscap::Batch PacketJoiner::takeBarePackets() {
  rscap::Batch batch;
  std::vector<std::uint32_t> words;
  while (submission_ && (words.empty() || submission_->batch.frame == batch.frame) &&
         words.size() < rscap::kBatchWords && (!api_ || submission_->batch.frame < api_->batch.frame)) {
    batch.frame = submission_->batch.frame;
    for (rscap::Submit submit : submission_->batch.submits) {
      submit.first_word = words.size();
      submit.continued = submission_->next_word != 0;
      batch.submits.push_back(submit);
    }
    const Words rest = submission_->batch.packets.subspan(submission_->next_word);
    words.insert(words.end(), rest.begin(), rest.end());
    submission_ = readSubmission();
  }
  batch.packets = SharedWords(std::move(words));
  return batch;
}

rscap::Batch PacketJoiner::takeJoined() {
  ApiBatch api = std::exchange(api_, readApiBatch()).value_or(ApiBatch{});
  rscap::Commands& commands = api.batch.commands;
  commands.first_word.resize(commands.size());
  commands.end_word.resize(commands.size());
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> submission_starts(commands.size(), kNoPackets);
  while (submission_ && !belongsToLaterBatch(api) && attach(api, words, submission_starts)) {
    submission_ = readSubmission();
  }
  api.batch.packets = SharedWords(std::move(words));
  closeGaps(api.batch, submission_starts);
  commands.tag.clear();
  return std::move(api.batch);
}

// Tags outrank the tap's frame number, since a driver may hand work to the kernel after the present.
bool PacketJoiner::belongsToLaterBatch(const ApiBatch& api) const {
  const bool later_frame = submission_->batch.frame > api.batch.frame;
  if (submission_->next_range == submission_->ranges.size()) {
    return later_frame;
  }
  const std::uint32_t tag = submission_->ranges[submission_->next_range].tag;
  return !api.awaits(tag) && (later_frame || isForRestOfFrame(api, tag));
}

bool PacketJoiner::isForRestOfFrame(const ApiBatch& api, std::uint32_t tag) const {
  return api_ && api_->batch.frame == api.batch.frame && (api.open_rows.empty() || api_->awaits(tag));
}

// Hands out the submission up to where the next batch's commands begin. True if that was all of it.
bool PacketJoiner::attach(ApiBatch& api, std::vector<std::uint32_t>& words,
                          std::vector<std::uint32_t>& submission_starts) {
  Submission& submission = *submission_;
  const auto start = static_cast<std::uint32_t>(words.size());
  auto end_word = static_cast<std::uint32_t>(submission.batch.packets.size());
  for (; submission.next_range < submission.ranges.size(); ++submission.next_range) {
    const TaggedRange& range = submission.ranges[submission.next_range];
    if (const auto rows = api.open_rows.find(range.tag); rows != api.open_rows.end()) {
      const std::uint32_t row = rows->second.back();
      rows->second.pop_back();
      if (rows->second.empty()) {
        api.open_rows.erase(rows);
      }
      rscap::Commands& commands = api.batch.commands;
      if (row < commands.size()) {
        commands.first_word[row] = start + range.first_word - submission.next_word;
        commands.end_word[row] = start + range.end_word - submission.next_word;
        submission_starts[row] = start;
      } else {
        api.batch.ranges[row - commands.size()].first_word = start + range.end_word - submission.next_word;
      }
    } else if (isForRestOfFrame(api, range.tag)) {
      end_word = range.first_word;
      break;
    }
  }
  const Words part = submission.batch.packets.subspan(submission.next_word, end_word - submission.next_word);
  words.insert(words.end(), part.begin(), part.end());
  submission.next_word = end_word;
  return submission.next_range == submission.ranges.size();
}

}  // namespace rollscope::recorder
