#include "core/load/capture_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/hazards.h"
#include "core/base/mapped_file.h"
#include "core/base/safe_text.h"
#include "core/hardware/card.h"
#include "core/load/compiled_shaders.h"
#include "core/load/packets/api_commands.h"
#include "core/load/packets/blame.h"
#include "core/load/trace/load_trace.h"

namespace rollscope {
namespace {

// Of the time that a thread trace takes to load, most goes to decoding it after it was read.
constexpr double kTraceReadingShare = 0.1;

// Reports repeat a name on many rows, so a huge one would cost far more than its own size.
std::string shownText(std::string text) {
  constexpr std::size_t kMaxTextBytes = std::size_t{64} << 10;
  return validUtf8(text.size() > kMaxTextBytes ? text.substr(0, kMaxTextBytes) + "…" : std::move(text));
}

// A part ends on an event, so that all which its blocks refer to lies within it.
bool isFullPart(const Capture& part, EventIndex events) {
  constexpr std::size_t kEventsPerBlock = 32;  // what a block takes of memory, beyond its rows
  return !part.blocks.empty() && part.blocks.back()->size() > 0 &&
         part.eventCount() - part.firstEvent() + kEventsPerBlock * part.blocks.size() >= events;
}

}  // namespace

CaptureBuilder::CaptureBuilder(std::string file, const LoadOptions& options) : options_(options) {
  capture_.file = validUtf8(std::move(file));
}

CaptureBuilder::Place CaptureBuilder::place() const {
  return {decoder_ ? std::make_shared<const PacketDecoder>(*decoder_) : nullptr, frame_, event_count_, pass_count_};
}

void CaptureBuilder::rewind(const Place& to) {
  decoder_ = to.decoder ? std::make_unique<PacketDecoder>(*to.decoder) : nullptr;
  frame_ = to.frame;
  event_count_ = to.event_count;
  pass_count_ = to.pass_count;
}

void CaptureBuilder::add(rscap::Info info) {
  rscap::Info::fields(info, [](int, auto& value) {
    if constexpr (std::is_same_v<decltype(value), std::string&>) {
      value = shownText(std::move(value));
    }
  });
  capture_.info = std::move(info);
  if (decoder_) {
    return;
  }
  if (capture_.gpu == nullptr || capture_.gpu->name != capture_.info.gpu) {
    capture_.gpu = findGpu(capture_.info.gpu).value_or(nullptr);
  }
  if (options_.gpu == nullptr || capture_.info.gpu.empty()) {
    return;
  }
  if (capture_.gpu != nullptr && !capture_.info.gpu_assumed && capture_.gpu->family != options_.gpu->family) {
    add(rscap::Note{false, fmt::format("the packets are for {} but are read as {}, so register names may be wrong",
                                       capture_.gpu->name, options_.gpu->name)});
  }
  capture_.gpu = options_.gpu;
  capture_.info.gpu_assumed = false;
}

void CaptureBuilder::add(rscap::Tables tables) { import_.add(tables, tables_); }

void CaptureBuilder::add(rscap::Batch batch) {
  if (options_.frame && batch.frame != *options_.frame) {
    return;
  }
  if (frame_ > batch.frame) {
    add(rscap::Note{true, fmt::format("part of frame {} comes after frame {}, and is left out", batch.frame, *frame_)});
    return;
  }
  // A block that is kept outlives the load, and its file may change meanwhile.
  if (options_.keep_blocks && !options_.on_part && !batch.packets.empty() && platform::isMapped(batch.packets.data())) {
    batch.packets = SharedWords(std::vector(batch.packets.begin(), batch.packets.end()));
  }
  import_.translate(batch);
  Block block{.frame = batch.frame};
  if (batch.packets.empty()) {
    takeCommands(std::move(batch), block);
  } else {
    decodePackets(batch, block);
    attachCommands(std::move(batch), block);
  }
  publish(std::move(block));
}

void CaptureBuilder::decodePackets(const rscap::Batch& batch, Block& block) {
  if (capture_.gpu == nullptr) {
    capture_.gpu = options_.gpu != nullptr ? options_.gpu : &typicalGpu(Family::kGfx9);
    capture_.info.gpu_assumed = options_.gpu == nullptr;
  }
  if (!decoder_) {
    decoder_ = std::make_unique<PacketDecoder>(capture_.gpu->family, tables_);
  }
  if (frame_ != batch.frame) {
    decoder_->startFrame();
  }
  if (const std::size_t sound = decoder_->decode(batch, block); sound < batch.packets.size()) {
    add(rscap::Note{
        true,
        fmt::format("frame {}: word {} of a batch does not start a whole packet; the rest of the batch is left out",
                    batch.frame, sound)});
  }
}

// Pipelines may share a name, or a hash of their shaders. After the first, each gets a number: "Blur #2".
void CaptureBuilder::publishNames() {
  rscap::Tables added = tables_.takeNew();
  const std::vector<rscap::Pipeline> pipelines = std::exchange(added.pipelines, {});
  for (std::string& text : added.strings) {
    text = shownText(std::move(text));
  }
  Names& names = capture_.names;
  names.append(std::move(added));
  for (rscap::Pipeline pipeline : pipelines) {
    if (pipeline.name != 0 || pipeline.hash != 0) {
      const Namesakes first{static_cast<PipelineId>(names.pipelineCount() + 1)};
      Namesakes& namesakes =
          namesakes_.try_emplace({pipeline.name, pipeline.name != 0 ? 0 : pipeline.hash}, first).first->second;
      if (++namesakes.count > 1) {
        pipeline.name = tables_.string(fmt::format("{} #{}", names.pipelineName(namesakes.first), namesakes.count));
      }
    }
    rscap::Tables one = tables_.takeNew();
    one.pipelines = {pipeline};
    names.append(std::move(one));
  }
}

void CaptureBuilder::publish(Block block) {
  if (options_.on_part && !capture_.trace && isFullPart(capture_, options_.part_events)) {
    cancelled_ = cancelled_ || !options_.on_part(capture_, false);
    capture_.blocks.clear();
  }
  frame_ = block.frame;
  block.first_event = event_count_;
  event_count_ += block.size();
  for (RenderPass& pass : block.passes) {
    pass.number = pass.continued ? pass_count_ - 1 : pass_count_++;
  }
  publishNames();
  narrowBlameToCalls(capture_.names, block);
  addShadingCycles(capture_, block);
  const auto shared = std::make_shared<const Block>(std::move(block));
  if (options_.keep_blocks) {
    capture_.blocks.push_back(shared);
  }
  if (options_.on_block) {
    options_.on_block(capture_, *shared);
  }
}

// --gpu asks for that very GPU.
void CaptureBuilder::takeCard(const rscap::Extension& extension) {
  const auto present = rscap::decode<card::Card>(extension.payload);
  if (!present || decoder_ || options_.gpu != nullptr || capture_.gpu == nullptr ||
      capture_.gpu->name != present->relative) {
    return;
  }
  if (const Gpu& gpu = gpuOfCard(*capture_.gpu, *present); std::exchange(capture_.gpu, &gpu) != &gpu) {
    add(rscap::Note{false, fmt::format("this Radeon is modelled with its own {}; the rest is as for its relative, {}",
                                       describeFigures(gpu), gpu.name)});
  }
}

void CaptureBuilder::add(rscap::Extension extension) {
  if (trace::isTracePiece(extension)) {
    trace_pieces_.push_back(std::move(extension));
  } else if (extension.type == card::Card::kType) {
    takeCard(extension);
  } else if (extension.type == hazards::Spirv::kType) {
    if (const auto code = rscap::decode<hazards::Spirv>(extension.payload)) {
      capture_.shaders.emplace(rscap::payloadChecksum(asBytes(Words(code->words))), Shader{code->words});
    }
  } else {
    takeCompiledShaders(extension, capture_);
  }
}

void CaptureBuilder::add(rscap::Note note) {
  constexpr std::size_t kMaxNotes = 50;
  if (note.damage && decoder_) {
    decoder_->forgetState();
  }
  if (capture_.notes.size() < kMaxNotes || (note.damage && capture_.complete())) {
    capture_.notes.push_back({note.damage, shownText(std::move(note.text))});
  } else {
    ++unlisted_notes_;
  }
}

void CaptureBuilder::add(trace::TraceFile file) { trace_files_.push_back(std::move(file)); }

// A trace's events are known only once all its engines have been read.
Status CaptureBuilder::decodeTraces() {
  std::vector<trace::TraceFile> files = trace::takeTraceFiles(trace_pieces_, capture_.notes);
  files.insert(files.end(), trace_files_.begin(), trace_files_.end());
  if (files.empty()) {
    return {};
  }
  if (std::all_of(files.begin(), files.end(), [](const trace::TraceFile& file) { return file.isCode(); })) {
    if (!frame_) {
      return fail("it is a code object and holds no trace; give it with --code-object beside a thread trace");
    }
    add(rscap::Note{false, "code objects go with thread traces only, so --code-object is ignored"});
    return {};
  }
  if (frame_) {
    add(rscap::Note{true, "a thread trace among recorded frames is left out"});
    return {};
  }
  const auto on_progress = [this](double part) { return report(kTraceReadingShare + (1 - kTraceReadingShare) * part); };
  return trace::loadTrace(files, {options_.gpu, options_.frame, on_progress}, tables_)
      .map([&](trace::LoadedTrace&& loaded) {
        capture_.info = std::move(loaded.info);
        capture_.gpu = loaded.gpu;
        capture_.trace = std::move(loaded.trace);
        for (rscap::Note& note : loaded.notes) {
          add(std::move(note));
        }
        for (Block& block : loaded.blocks) {
          publish(std::move(block));
        }
      });
}

bool CaptureBuilder::proceed(double fraction_done) {
  return report(trace_pieces_.empty() ? fraction_done : fraction_done * kTraceReadingShare);
}

bool CaptureBuilder::report(double fraction_done) {
  fraction_done_ = std::max(fraction_done_, fraction_done);
  cancelled_ = cancelled_ || (options_.on_progress && !options_.on_progress(fraction_done_));
  return !cancelled_;
}

Result<Capture> CaptureBuilder::finish(const Result<std::string>& format) {
  const Status read = format.and_then([this](const std::string&) { return cancelled_ ? Status() : decodeTraces(); });
  if (cancelled_ || !read) {
    return fail(cancelled_ ? "loading was cancelled" : read.error().message);
  }
  const auto damage =
      std::find_if(capture_.notes.begin(), capture_.notes.end(), [](const rscap::Note& note) { return note.damage; });
  if (!frame_ && options_.frame) {
    return fail(fmt::format("it holds no frame {}; frames count from 0, and a raw stream or listing is one frame",
                            *options_.frame));
  }
  if (!frame_ && damage != capture_.notes.end()) {
    return fail(damage->text + "; nothing before that can be shown");
  }
  if (decoder_ && decoder_->missingBuffers() > 0) {
    capture_.notes.push_back({false, fmt::format("the stream calls {} that it does not hold; state set there is "
                                                 "unknown, and any draws there are not counted",
                                                 countOf(decoder_->missingBuffers(), "indirect buffer"))});
  }
  if (capture_.info.gpu_assumed) {
    capture_.notes.push_back(
        {false, "the stream does not name its GPU, so vega10 is assumed; choose another with --gpu"});
  }
  if (unlisted_notes_ > 0) {
    capture_.notes.push_back(
        {false, fmt::format("{} not listed", countOf(unlisted_notes_, "more problem is", "more problems are"))});
  }
  publishNames();
  capture_.format = *format;
  return std::move(capture_);
}

}  // namespace rollscope
