#include "app/recorder/injected/instrument/checks/shadow_plan.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "app/recorder/injected/instrument/checks/result_layout.h"
#include "app/recorder/injected/instrument/checks/shadow_reader.h"

namespace rollscope::spirv {
namespace {

constexpr std::uint64_t kCellBytes = 4 * shadow::kCellWords;
constexpr std::uint64_t kMostCells = (std::uint64_t{1} << 31) / kCellBytes;
constexpr std::uint64_t kMostSharedCells = kMostCells / 4;
constexpr std::uint64_t kSharedCellsOfIndirectDispatch = kMostCells / 32;
constexpr std::uint64_t kMostReleases = 1 << 24;
constexpr std::uint64_t kReleasesOfIndirectDispatch = 1 << 20;
constexpr std::uint64_t kMostListedRuns = 256;
constexpr std::uint32_t kMostSweepGroups = 16384;

struct MemorySpan {
  std::uint64_t memory;
  std::uint32_t bytes_per_cell;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint32_t slot;
  std::uint32_t binding;
  hazards::BufferRange range;
};

class ShadowPlanner {
 public:
  ShadowPlanner(const DispatchFacts& facts, const std::shared_ptr<const ShadowedShader>& shader)
      : facts_(facts),
        shader_(*shader),
        uses_(facts.commands.shaders[facts.dispatch.shader].summary.buffers),
        reader_{.shader = shader, .may_lack_addresses = [] { return true; }} {}

  CheckPlan plan() {
    if (facts_.addressed.size() <= kMostAddressedBuffers && facts_.may_lack_addresses) {
      reader_.addressed = facts_.addressed;
      reader_.may_lack_addresses = facts_.may_lack_addresses;
    }
    const std::uint32_t addressed = reader_.addressed.size();
    plan_.parameters.resize(shadow::kFirstSlotRow + uses_.size() + 1 + addressed);
    for (const AddressedBuffer& buffer : reader_.addressed) {
      plan_.parameters.push_back({buffer.address, static_cast<std::uint32_t>(buffer.range.size_bytes)});
    }
    const std::uint32_t first_region_row = plan_.parameters.size();
    if (facts_.group_count > shadow::kMostGroups) {
      plan_.gaps.push_back(
          {hazards::kCheckRaces, "all memory", "it has more workgroups than the shadow can tell apart"});
    } else if ((shader_.checks & hazards::kCheckRaces) != 0) {
      addDeviceMemory();
    }
    addSharedMemory();
    plan_.scratch_bytes = cells_ * kCellBytes;
    if (shader_.hand_over_group_size != 0) {
      addReleases();
    }
    reader_.runs_per_list = std::min(cells_, kMostListedRuns);
    plan_.parameters[shadow::kSweepRow] = {0, first_region_row, reader_.runs_per_list, true};
    plan_.parameters[shadow::kAddressesRow] = {std::uint64_t{addressed} << 32 | uses_.size(), reader_.firstReachWord()};
    plan_.parameters[shadow::kWitnessRow] = {shader_.has_subgroup_barriers ? shadow::kFirstGroupWitness
                                                                           : shadow::kFirstThreadWitness};
    plan_.result_words = reader_.firstReachWord() + addressed * shadow::kReachWords;
    plan_.read = std::move(reader_);
    return std::move(plan_);
  }

 private:
  // A shader that hands over has two cells for each.
  std::uint64_t cellsLeft() const { return kMostCells / (shader_.hand_over_group_size != 0 ? 2 : 1) - cells_; }

  std::vector<MemorySpan> sortedSpans() const {
    std::vector<MemorySpan> spans;
    const auto add = [&](const hazards::BufferRange& range, std::uint32_t slot, std::uint32_t binding) {
      const hazards::Buffer& buffer = facts_.commands.buffers[range.buffer];
      const std::uint64_t begin = buffer.memory_offset_bytes + range.offset_bytes;
      spans.push_back({buffer.memory, range.texel_bytes != 0 ? range.texel_bytes : shader_.bytes_per_cell, begin,
                       begin + range.size_bytes, slot, binding, range});
    };
    for (std::uint32_t binding = 0; binding < uses_.size(); ++binding) {
      if (uses_[binding].space == Space::kAddress) {
        for (std::size_t index = 0; index < reader_.addressed.size(); ++index) {
          add(reader_.addressed[index].range, uses_.size() + 1 + index, binding);
        }
      } else if (!isReadOnly(uses_[binding]) && facts_.dispatch.ranges[binding].size_bytes != 0) {
        add(facts_.dispatch.ranges[binding], binding, binding);
      }
    }
    std::sort(spans.begin(), spans.end(), [](const MemorySpan& a, const MemorySpan& b) {
      return std::tie(a.memory, a.begin, a.slot) < std::tie(b.memory, b.begin, b.slot);
    });
    return spans;
  }

  // Overlapping spans share a region.
  void addDeviceMemory() {
    const std::vector<MemorySpan> spans = sortedSpans();
    for (auto first = spans.begin(); first != spans.end();) {
      std::uint64_t end = first->end;
      auto next = first;
      for (; next != spans.end() && next->memory == first->memory && next->begin < end; ++next) {
        end = std::max(end, next->end);
      }
      addOverlapping({first, next}, end);
      first = next;
    }
  }

  // Memory that is only read, or only touched by atomics, cannot race and needs no shadow.
  void addOverlapping(std::span<const MemorySpan> spans, std::uint64_t end) {
    const MemorySpan& first = spans.front();
    const std::uint32_t unit = first.bytes_per_cell;
    ShadowRegion added{{first.range}, unit};
    added.region.range.size_bytes = end - first.begin;
    std::uint32_t all_uses = 0;
    bool is_even = true;
    for (const MemorySpan& span : spans) {
      added.region.bindings.push_back(span.binding);
      all_uses |= uses_[span.binding].uses;
      is_even &= span.bytes_per_cell == unit && (span.begin - first.begin) % unit == 0;
    }
    const std::uint64_t count = added.region.range.size_bytes / unit;
    if ((all_uses & kAnyWrite) == 0 || (all_uses & (kRead | kWrite)) == 0 || count == 0) {
      return;
    }
    if (!is_even) {
      plan_.gaps.push_back({hazards::kCheckRaces, "overlapping views",
                            "they divide the same bytes into texels or words of different sizes"});
      return;
    }
    if (count > cellsLeft()) {
      plan_.gaps.push_back(
          {hazards::kCheckRaces, "large buffers or images",
           "their shadow would take more than " + std::to_string(kMostCells * kCellBytes >> 30) + " GiB"});
      return;
    }
    for (const MemorySpan& span : spans) {
      plan_.parameters[shadow::kFirstSlotRow + span.slot] = {(cells_ + (span.begin - first.begin) / unit) * kCellBytes,
                                                             static_cast<std::uint32_t>((span.end - span.begin) / unit),
                                                             0, true};
    }
    addRegion(std::move(added), count);
  }

  void addSharedMemory() {
    std::uint64_t cells_of_group = 0;
    for (const BufferUse& use : uses_) {
      cells_of_group += use.shared_bytes / 4;
    }
    if (cells_of_group == 0 || (shader_.checks & (hazards::kCheckRaces | hazards::kCheckInitialised)) == 0) {
      return;
    }
    const bool is_direct = facts_.group_count != 0;
    const std::uint64_t room =
        std::min(cellsLeft(), is_direct ? kMostSharedCells : kSharedCellsOfIndirectDispatch) / cells_of_group;
    reader_.shared_groups = is_direct ? std::min(room, facts_.group_count) : room;
    for (std::uint32_t binding = 0; binding < uses_.size() && reader_.shared_groups != 0; ++binding) {
      if (const std::uint32_t bytes = uses_[binding].shared_bytes; bytes != 0) {
        plan_.parameters[shadow::kFirstSlotRow + binding] = {cells_ * kCellBytes, bytes / 4, reader_.shared_groups,
                                                             true};
        addRegion({{{.size_bytes = bytes}, {binding}}, 4, true}, std::uint64_t{bytes} / 4 * reader_.shared_groups);
      }
    }
  }

  void addRegion(ShadowRegion region, std::uint64_t count) {
    reader_.regions.push_back(std::move(region));
    plan_.parameters.push_back({count << 32 | cells_});
    const std::uint64_t groups = (count + shadow::kSweepGroupSize - 1) / shadow::kSweepGroupSize;
    plan_.sweep_groups = {std::clamp<std::uint32_t>(groups, plan_.sweep_groups[0], kMostSweepGroups),
                          plan_.sweep_groups[1] + 1};
    cells_ += count;
  }

  void addReleases() {
    const std::uint64_t words_of_group = shader_.hand_over_group_size + 2;
    const std::uint32_t groups = facts_.group_count != 0 ? std::min(facts_.group_count, kMostReleases / words_of_group)
                                                         : kReleasesOfIndirectDispatch / words_of_group;
    plan_.parameters[shadow::kHandOverRow] = {2 * cells_ * kCellBytes, groups, static_cast<std::uint32_t>(cells_),
                                              true};
    plan_.scratch_bytes = 2 * cells_ * kCellBytes + 4 * words_of_group * groups;
  }

  const DispatchFacts& facts_;
  const ShadowedShader& shader_;
  const std::vector<BufferUse>& uses_;
  ShadowReader reader_;
  CheckPlan plan_;
  std::uint64_t cells_ = 0;
};

}  // namespace

std::uint32_t shadowParameterRows(const ShaderSummary& summary) {
  const std::uint32_t addressed = (summary.traits & kUsesDeviceAddresses) != 0 ? kMostAddressedBuffers : 0;
  return shadow::kFirstSlotRow + 2 * summary.buffers.size() + 1 + 3 * addressed;
}

CheckPlan planShadow(const DispatchFacts& facts, const std::shared_ptr<const ShadowedShader>& shader) {
  return ShadowPlanner(facts, shader).plan();
}

}  // namespace rollscope::spirv
