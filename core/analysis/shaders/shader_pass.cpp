// Lists the shaders that draws and dispatches use, with what packets and the driver say of each.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/analysis/passes.h"
#include "core/analysis/shaders/occupancy.h"
#include "core/analysis/shaders/traced_shaders.h"

namespace rollscope {
namespace {

class ShaderPass : public Pass {
 public:
  void add(const Capture& capture, const Block& block) override {
    if (capture.trace) {
      traced_.add(capture, block);
      return;
    }
    const bool names_pipelines = !block.events.pipeline.empty();
    if (!block.parts && (!names_pipelines || capture.compiled.empty())) {
      addUnknown(block);
      return;
    }
    // Events are tallied by their set of shaders, so that the list is searched only when that meets another pipeline.
    std::vector<Tally> tallies(block.parts ? block.parts->shader_sets.size() : 1);
    for (std::size_t row = 0; row < block.size(); ++row) {
      const EventKind kind = block.events.kind[row];
      const PipelineId pipeline = valueAt(block.events.pipeline, row);
      // Where pipelines are named, a dispatch without one is the driver's.
      if (kind == EventKind::kBarrier || !block.counts(row) || block.isDriversDraw(row) ||
          (kind == EventKind::kDispatch && names_pipelines && pipeline == 0)) {
        continue;
      }
      Tally& tally = tallies[block.parts ? block.parts->shader_set[row] : 0];
      if (tally.uses == 0 || tally.pipeline != pipeline) {
        settle(capture, block, tally);
        tally = {pipeline, row};
      }
      ++tally.uses;
      if (kind == EventKind::kDispatch && !block.has(row, rscap::kSizeUnknown)) {
        const rscap::Commands& events = block.events;
        tally.workgroups +=
            1.0 * valueAt(events.size_x, row) * valueAt(events.size_y, row) * valueAt(events.size_z, row);
      }
    }
    for (const Tally& tally : tallies) {
      settle(capture, block, tally);
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    if (capture.trace) {
      traced_.finish(capture, report);
      return;
    }
    for (const auto& [key, found] : uses_) {
      ShaderUse& use = report.shaders.emplace_back(found);
      const PipelineId pipeline = std::get<0>(key);
      use.pipeline = pipeline != 0 ? capture.names.pipelineName(pipeline)
                                   : fmt::format("shader at {:#x}", std::uint64_t{use.bound->address} << 8);
      use.named =
          pipeline != 0 && (capture.names.pipeline(pipeline).name != 0 || capture.names.pipeline(pipeline).hash != 0);
      if (use.bound) {
        const WavesPerSimd occupancy = wavesPerSimd(*capture.gpu, *use.bound);
        use.waves_per_simd = occupancy.waves;
        use.limit = occupancy.limit;
      }
    }
    std::stable_sort(report.shaders.begin(), report.shaders.end(),
                     [](const ShaderUse& a, const ShaderUse& b) { return a.first_event < b.first_event; });
    report.events_without_shaders = unknown_;
  }

 private:
  struct Tally {
    PipelineId pipeline = 0;
    std::size_t first_row = 0;
    std::uint64_t uses = 0;
    double workgroups = 0;
  };

  void addUnknown(const Block& block) {
    for (std::size_t row = 0; row < block.size(); ++row) {
      unknown_ += block.events.kind[row] != EventKind::kBarrier && block.counts(row) ? 1 : 0;
    }
  }

  ShaderUse& addUse(const Capture& capture, const Block& block, const Tally& tally, ShaderStage stage,
                    std::uint64_t identity) {
    const auto [entry, is_new] = uses_.try_emplace({tally.pipeline, stage, tally.pipeline != 0 ? 0 : identity});
    ShaderUse& use = entry->second;
    use.first_event = std::min(is_new ? ~EventIndex{0} : use.first_event, block.first_event + tally.first_row);
    use.stage = stage;
    use.uses += tally.uses;
    use.workgroups += tally.workgroups;
    const CompiledShaders* const compiled = is_new ? capture.compiledFor(tally.pipeline) : nullptr;
    for (std::size_t index = 0; compiled != nullptr && index < compiled->size() && !use.compiled; ++index) {
      if ((*compiled)[index].stage == stage) {
        use.compiled = {capture.compiled.at(capture.names.pipeline(tally.pipeline).compiled), &(*compiled)[index]};
      }
    }
    return use;
  }

  void settle(const Capture& capture, const Block& block, const Tally& tally) {
    if (tally.uses == 0) {
      return;
    }
    bool known = false;
    if (block.parts) {
      for (const BoundShader& shader : block.parts->shadersOf(tally.first_row)) {
        ShaderUse& use =
            addUse(capture, block, tally, shader.stage, std::uint64_t{shader.address} << 16 | shader.vgprs);
        // Dynamic state may give one pipeline several prologs or epilogs. The largest stands for all.
        use.bound = use.bound && use.bound->vgprs >= shader.vgprs ? *use.bound : shader;
        known = true;
      }
    } else if (const CompiledShaders* const compiled = capture.compiledFor(tally.pipeline)) {
      for (const CompiledShader& shader : *compiled) {
        addUse(capture, block, tally, shader.stage, 0);
        known |= shader.vgprs.has_value();
      }
    }
    unknown_ += known ? 0 : tally.uses;
  }

  std::map<std::tuple<PipelineId, ShaderStage, std::uint64_t>, ShaderUse> uses_;
  std::uint64_t unknown_ = 0;
  TracedShaders traced_;
};

}  // namespace

std::unique_ptr<Pass> makeShaderPass(const ModelSettings& /*settings*/) { return std::make_unique<ShaderPass>(); }

}  // namespace rollscope
