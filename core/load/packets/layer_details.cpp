#include "core/load/packets/layer_details.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "capture_format/rscap/codec.h"
#include "core/base/safe_text.h"

namespace rollscope {
namespace {

using Dependencies = std::map<std::uint64_t, rendering::Dependency>;  // by command

// Tables repeat these on many rows.
constexpr std::size_t kLongestResourceName = 200;
constexpr std::size_t kMostDependenciesInGap = 64;
constexpr std::size_t kMostResourcesInCall = 16;

void cleanResourceName(std::string& name) { name = validUtf8(name.substr(0, kLongestResourceName)); }

bool isWorkRow(EventKind kind) { return kind != EventKind::kBarrier; }

std::uint32_t nextWorkRow(const Block& block, std::uint32_t row) {
  const std::vector<EventKind>& kinds = block.events.kind;
  return std::find_if(kinds.begin() + row, kinds.end(), isWorkRow) - kinds.begin();
}

// Null unless the command made a draw.
RenderPass* passOfCommand(const rscap::Batch& batch, std::span<const RowSpan> command_rows, std::uint64_t command,
                          Block& block) {
  if (command >= command_rows.size() || batch.commands.kind[command] != EventKind::kDraw) {
    return nullptr;
  }
  const RowSpan rows = command_rows[command];
  const RenderPass* const pass =
      rows.first < rows.end && block.isDraw(rows.end - 1) ? block.passOf(rows.end - 1) : nullptr;
  return pass != nullptr ? &block.passes[pass - block.passes.data()] : nullptr;
}

void describeTargetsOf(RenderPass& pass, const std::shared_ptr<const rendering::Commands>& owner,
                       const rendering::Pass& noted) {
  for (Target& target : pass.targets) {
    for (const rendering::Attachment& attachment : noted.attachments) {
      if (attachment.slot == target.slot) {
        target.last_use = {owner, &attachment};
        target.first_use = target.first_use ? target.first_use : target.last_use;
        target.image = {owner, &attachment.image};
      }
    }
  }
}

// Images may share their memory, so an address tells the image only if all its users agree.
void nameDriversTargets(Block& block) {
  const auto key = [](const Target& target) {
    return std::tuple(target.address, target.width, target.height, target.isDepth());
  };
  std::map<decltype(key({})), std::shared_ptr<const rendering::Image>> images;
  for (const RenderPass& pass : block.passes) {
    for (const Target& target : pass.targets) {
      auto* const known = target.image ? &images.try_emplace(key(target), target.image).first->second : nullptr;
      if (known != nullptr && *known && **known != *target.image) {
        known->reset();
      }
    }
  }
  for (RenderPass& pass : block.passes) {
    for (Target& target : pass.targets) {
      if (const auto found = images.find(key(target)); !target.image && found != images.end()) {
        target.image = found->second;
      }
    }
  }
}

std::shared_ptr<const rendering::Commands> readNoted(const rscap::Extension& extension, Dependencies& dependencies) {
  rendering::Commands noted = rscap::decode<rendering::Commands>(extension.payload).value_or(rendering::Commands{});
  for (rendering::Dependency& dependency : std::exchange(noted.dependencies, {})) {
    dependency.resources.resize(std::min(dependency.resources.size(), kMostResourcesInCall));
    for (rendering::Resource& resource : dependency.resources) {
      cleanResourceName(resource.name);
    }
    const std::uint64_t command = std::uint64_t{extension.first_command} + dependency.command;
    dependencies[command] = std::move(dependency);
  }
  for (rendering::Pass& pass : noted.passes) {
    for (rendering::Attachment& attachment : pass.attachments) {
      cleanResourceName(attachment.image.name);
    }
  }
  return std::make_shared<const rendering::Commands>(std::move(noted));
}

std::shared_ptr<const rendering::Picture> readPicture(const rscap::Extension& extension) {
  auto picture = rscap::decode<rendering::Picture>(extension.payload);
  const bool sound = picture && !picture->rgb.empty() &&
                     std::max(picture->width, picture->height) <= rendering::kLongestPictureSide &&
                     picture->rgb.size() == std::size_t{3} * picture->width * picture->height;
  return sound ? std::make_shared<const rendering::Picture>(std::move(*picture)) : nullptr;
}

// A driver only notes what a barrier needs, and emits it with its next draw or dispatch, its own included.
void blameBarriers(const rscap::Commands& commands, const BarrierRun& run, Dependencies& dependencies, Block& block) {
  std::vector<rendering::Dependency> own;
  for (auto entry = dependencies.lower_bound(run.first_command);
       entry != dependencies.end() && entry->first < run.end_command && own.size() < kMostDependenciesInGap; ++entry) {
    own.push_back(std::move(entry->second));
  }
  const auto shared =
      own.empty() ? nullptr : std::make_shared<const std::vector<rendering::Dependency>>(std::move(own));
  const auto kinds = block.events.kind.begin();
  auto driver_work = static_cast<std::uint32_t>(std::count_if(kinds + run.rows.first, kinds + run.rows.end, isWorkRow));
  const std::uint32_t last_row = nextWorkRow(block, run.rows.end);
  std::vector<Barrier>& gaps = block.parts->barriers;
  for (auto gap = std::partition_point(gaps.begin(), gaps.end(),
                                       [&](const Barrier& each) { return each.row < run.rows.first; });
       gap != gaps.end() && gap->row <= last_row; ++gap) {
    gap->call = valueAt(commands.name, run.end_command - 1);
    gap->calls += run.end_command - run.first_command;
    gap->driver_work += std::exchange(driver_work, 0);
    if (gap->dependencies && shared && gap->dependencies->size() < kMostDependenciesInGap) {
      auto both = std::make_shared<std::vector<rendering::Dependency>>(*gap->dependencies);
      both->insert(both->end(), shared->begin(), shared->end());
      gap->dependencies = std::move(both);
    } else if (!gap->dependencies) {
      gap->dependencies = shared;
    }
  }
}

}  // namespace

std::uint32_t rowAtWord(const Block& block, std::uint32_t word) {
  const auto& offsets = block.events.first_word;
  return std::lower_bound(offsets.begin(), offsets.end(), word) - offsets.begin();
}

// Older captures have tags around each barrier. Without, a run reaches from the tag before it to the one after.
std::vector<BarrierRun> findBarrierRuns(const rscap::Batch& batch, std::span<const RowSpan> command_rows,
                                        const Block& block) {
  const rscap::Commands& commands = batch.commands;
  std::map<std::uint32_t, RowSpan> transfers;  // where the first and the last of those before a command begin
  for (const rscap::Range& range : batch.ranges) {
    if (range.kind == rscap::RangeKind::kTransfer && range.first_word != 0) {
      const std::uint32_t row = rowAtWord(block, range.first_word);
      transfers.try_emplace(range.first_command, RowSpan{row}).first->second.end = row;
    }
  }
  const auto is_barrier = [&](std::size_t command) {
    return command < commands.size() && commands.kind[command] == EventKind::kBarrier;
  };
  const auto is_untagged = [&](std::size_t command) {
    return valueAt(commands.first_word, command) == valueAt(commands.end_word, command);
  };

  std::vector<BarrierRun> runs;
  for (std::uint32_t command = 0; command < commands.size(); ++command) {
    if (!is_barrier(command)) {
      continue;
    }
    BarrierRun run{command, command + 1, command_rows[command]};
    if (is_untagged(command)) {
      for (; is_barrier(run.end_command) && is_untagged(run.end_command) && !transfers.contains(run.end_command);
           ++run.end_command) {
      }
      const auto later = transfers.find(run.end_command);
      const std::size_t next_row =
          run.end_command < commands.size() ? command_rows[run.end_command].first : block.size();
      run.rows.end = later != transfers.end() ? later->second.first : next_row;
      // The first work after a transfer's tag is taken for the transfer's own.
      if (const auto earlier = transfers.find(command); earlier != transfers.end()) {
        const std::uint32_t work = nextWorkRow(block, earlier->second.end);
        run.rows.first = work < run.rows.end ? work + 1 : earlier->second.end;
      }
      run.rows.first = std::max(run.rows.first, runs.empty() ? 0 : runs.back().rows.end);
      run.rows.end = std::max(run.rows.end, run.rows.first);
      command = run.end_command - 1;
    }
    runs.push_back(run);
  }
  return runs;
}

void attachLayerDetails(const rscap::Batch& batch, std::span<const RowSpan> command_rows,
                        std::span<const BarrierRun> runs, Block& block) {
  Dependencies dependencies;
  std::uint64_t command = 0;  // passes never overlap
  for (const rscap::Extension& extension : batch.extensions) {
    if (extension.type == rendering::Commands::kType) {
      const auto noted = readNoted(extension, dependencies);
      for (const rendering::Pass& each : noted->passes) {
        const std::uint64_t base = extension.first_command;
        const RenderPass* described = nullptr;
        for (command = std::max(command, base + each.first_command);
             command < std::min<std::uint64_t>(base + each.end_command, command_rows.size()); ++command) {
          if (RenderPass* const pass = passOfCommand(batch, command_rows, command, block);
              pass != nullptr && pass != described) {
            describeTargetsOf(*pass, noted, each);
            described = pass;
          }
        }
      }
    } else if (extension.type == rendering::Picture::kType) {
      if (RenderPass* const pass = passOfCommand(batch, command_rows, extension.first_command, block)) {
        pass->picture = readPicture(extension);
      }
    }
  }
  nameDriversTargets(block);
  for (const BarrierRun& run : runs) {
    blameBarriers(batch.commands, run, dependencies, block);
  }
}

}  // namespace rollscope
