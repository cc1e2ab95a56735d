// A capture as every reader fills it: names, notes, and the blocks of its frames.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/hardware/gpu.h"
#include "core/model/block.h"
#include "core/model/shader.h"

namespace rollscope {

struct ThreadTrace;

using Blocks = std::vector<std::shared_ptr<const Block>>;

// What the ids in blocks stand for. Id 0, or any id that is not defined, gives an empty entry.
class Names {
 public:
  // Takes a TableBuilder's next addition.
  void append(rscap::Tables added);

  // Valid UTF-8, but otherwise as the recorded program gave it: never treat it as markup.
  std::string_view text(StringId id) const;

  rscap::Label label(LabelId id) const { return valueAt(tables_.labels, id - 1); }
  rscap::Pipeline pipeline(PipelineId id) const { return valueAt(tables_.pipelines, id - 1); }
  rscap::Queue queue(rscap::QueueId id) const { return valueAt(tables_.queues, id - 1); }

  std::string labelPath(LabelId id) const;        // "Frame / Opaque"
  std::string pipelineName(PipelineId id) const;  // its name, or else its hash

  LabelId commonLabel(LabelId a, LabelId b) const;  // the innermost that holds both

  // Ids run from 1 to these.
  std::size_t stringCount() const { return tables_.strings.size(); }
  std::size_t labelCount() const { return tables_.labels.size(); }
  std::size_t pipelineCount() const { return tables_.pipelines.size(); }

 private:
  rscap::Tables tables_;
};

struct EventRef {
  const Block* block = nullptr;
  std::size_t block_index = 0;
  std::size_t row = 0;
};

// What every reader fills. Ask it what it holds, never which format it came from. A copy shares the
// blocks, so it serves as a snapshot while loading goes on.
struct Capture {
  std::string file;
  std::string format;  // "pm4", "pm4-dump", "listing", "rscap", ...
  rscap::Info info;
  const Gpu* gpu = nullptr;  // null unless the capture is of a Radeon that the model knows
  Names names;
  std::map<std::uint64_t, Shader> shaders;  // by the hash of their code, which a compute pipeline has too
  std::map<std::uint64_t, std::shared_ptr<const CompiledShaders>> compiled;  // by Pipeline::compiled
  std::vector<rscap::Note> notes;
  std::shared_ptr<const ThreadTrace> trace;

  // In order. Empty if the loader was told not to keep them. To read them, ask for a frame.
  Blocks blocks;

  // Frames keep the numbers that they were recorded with, so these need not start at 0 and may have gaps.
  std::vector<std::uint32_t> frameNumbers() const;
  std::size_t frameCount() const { return frameNumbers().size(); }
  Blocks frame(std::uint32_t number) const;  // empty if there is no such frame

  const CompiledShaders* compiledFor(PipelineId pipeline) const;  // null if its driver told nothing

  bool complete() const;
  Basis countBasis() const { return trace ? Basis::kMeasured : Basis::kExact; }
  EventIndex firstEvent() const { return blocks.empty() ? 0 : blocks.front()->first_event; }  // 0 but in a part
  EventIndex eventCount() const;
  EventRef locate(EventIndex event) const;  // `block` is null past the end
  // Moves `place`, which is quick within one block. False past the end.
  bool seek(EventIndex event, EventRef& place) const {
    if (place.block != nullptr && event - place.block->first_event < place.block->size()) {
      place.row = event - place.block->first_event;
    } else {
      place = locate(event);
    }
    return place.block != nullptr;
  }
};

}  // namespace rollscope
