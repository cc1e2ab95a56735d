#include "capture_format/pm4/raw_stream.h"

#include <fmt/format.h>

#include "capture_format/pm4/packet.h"

namespace rollscope::pm4 {
namespace {

std::string describeDamage(Words words, std::size_t offset) {
  const std::uint32_t header = words[offset];
  const std::size_t size = packetWords(header);
  if (size == 0) {
    return fmt::format("byte {}: {:#010x} is not a packet header", offset * 4, header);
  }
  const std::string_view name = opcodeName(opcodeOf(header));
  return fmt::format("byte {}: a {}{}packet declares {} bytes but {} remain, so the stream is cut short or damaged",
                     offset * 4, name, name.empty() ? "" : " ", size * 4, (words.size() - offset) * 4);
}

// Returns the number of words that were sound, or nothing if the sink stopped.
std::optional<std::size_t> sendBatches(const SharedWords& words, rscap::RecordSink& sink) {
  std::size_t sent = 0;
  while (sent < words.size()) {
    const std::size_t window = std::min(rscap::kBatchWords, words.size() - sent);
    const std::size_t size = forEachPacket(words.subspan(sent, window), [](const Packet&) {});
    if (size == 0) {
      break;
    }
    sink.add(rscap::Batch{.packets = words.slice(sent, size)});
    sent += size;
    if (!sink.proceed(static_cast<double>(sent) / static_cast<double>(words.size()))) {
      return std::nullopt;
    }
  }
  return sent;
}

Status sendStream(const SharedWords& words, std::size_t spare_bytes, rscap::RecordSink& sink) {
  const auto sound = sendBatches(words, sink);
  if (!sound) {
    return {};
  }
  if (*sound == 0 && !words.empty()) {
    return fail(describeDamage(words, 0));
  }
  if (*sound < words.size()) {
    sink.add(rscap::Note{true, describeDamage(words, *sound)});
  } else if (spare_bytes != 0) {
    sink.add(rscap::Note{true, fmt::format("byte {}: the stream is cut short inside a word", words.size_bytes())});
  }
  return {};
}

}  // namespace

bool isRawStream(Bytes bytes) {
  const auto first = loadAt<std::uint32_t>(bytes, 0);
  if (packetWords(first) == 0) {
    return false;
  }
  // One random word in 128 looks like a header, so an unknown opcode needs a second header behind it.
  const bool known = packetWords(first) == 1 || !opcodeName(opcodeOf(first)).empty();
  return known || packetWords(loadAt<std::uint32_t>(bytes, packetWords(first) * 4)) != 0;
}

Status readRawStream(const SharedBytes& bytes, rscap::RecordSink& sink) {
  const Words words(reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / 4);
  return sendStream(SharedWords(bytes.owner(), words), bytes.size() % 4, sink);
}

Status readWords(const SharedWords& words, rscap::RecordSink& sink) { return sendStream(words, 0, sink); }

}  // namespace rollscope::pm4
