#include "app/recorder/injected/instrument/checks/shadow_reader.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "app/recorder/injected/instrument/checks/faults.h"

namespace rollscope::spirv {
namespace {

static_assert(shadow::kNoRace == hazards::kRaceKinds &&
              shadow::kWithinGroup == static_cast<int>(hazards::RaceKind::kWithinGroup));

// Sorts the runs and joins those that the sweep had to cut.
void joinRuns(std::vector<hazards::Conflict>& conflicts) {
  std::sort(conflicts.begin(), conflicts.end(),
            [](const hazards::Conflict& a, const hazards::Conflict& b) { return a.offset_bytes < b.offset_bytes; });
  std::vector<hazards::Conflict> joined;
  for (const hazards::Conflict& next : conflicts) {
    hazards::Conflict* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && last->offset_bytes + last->size_bytes == next.offset_bytes && last->kind == next.kind &&
        last->first_group == next.first_group && last->second_group == next.second_group) {
      last->size_bytes += next.size_bytes;
    } else {
      joined.push_back(next);
    }
  }
  conflicts = std::move(joined);
}

void readRuns(const ShadowReader& reader, Words sweep, std::vector<ShadowRegion>& regions) {
  const Words lists = sweep.subspan(shadow::kRunLists + regions.size() * shadow::kRegionWords);
  for (std::uint32_t list = 0; list < shadow::kRunLists; ++list) {
    for (std::uint32_t place = 0; place < std::min(sweep[list], reader.runs_per_list); ++place) {
      const Words run = lists.subspan((list * reader.runs_per_list + place) * shadow::kRunWords);
      if (run[0] < regions.size()) {
        const std::uint64_t unit = regions[run[0]].bytes_per_cell;
        regions[run[0]].region.conflicts.push_back(
            {static_cast<hazards::RaceKind>(run[3]), run[1] * unit, run[2] * unit, run[4], run[5]});
      }
    }
  }
}

bool canRace(std::uint32_t one_use, std::uint32_t other_use) {
  const std::uint32_t uses = one_use | other_use;
  return (uses & kAnyWrite) != 0 && (uses & (kRead | kWrite)) != 0;
}

void readPairs(const ShadowedShader& shader, Words results, std::vector<ShadowRegion>& regions) {
  for (std::uint32_t at = shadow::kFirstPairWord; at < shadow::kFirstSweepWord; at += shadow::kPairWords) {
    const Words entry = results.subspan(at);
    if (entry[0] == 0 || entry[1] >= regions.size()) {
      continue;
    }
    ShadowRegion& where = regions[entry[1]];
    hazards::RacingPair pair{static_cast<hazards::RaceKind>(entry[3]),
                             std::uint64_t{entry[2]} * where.bytes_per_cell % where.region.range.size_bytes};
    for (const std::size_t side : {4, 6}) {
      const std::uint32_t site = (entry[side + 1] >> shadow::kWitnessSiteShift & shadow::kMostSites) - 1;
      if (site < shader.sites.size()) {
        pair.sites.push_back({shader.sites[site].word, shader.sites[site].use, entry[side],
                              entry[side + 1] % (1U << shadow::kWitnessSiteShift)});
      }
    }
    // A side that both read the word and updated it atomically has one witness, which may be the harmless access.
    if (pair.sites.size() == 2 && !canRace(pair.sites[0].use, pair.sites[1].use)) {
      pair.sites.erase(pair.sites.begin());
    }
    std::sort(pair.sites.begin(), pair.sites.end(), [](const hazards::Site& a, const hazards::Site& b) {
      return std::tie(a.word, a.group, a.invocation) < std::tie(b.word, b.group, b.invocation);
    });
    where.region.pairs.push_back(std::move(pair));
  }
}

void readRegions(const ShadowReader& reader, Words results, hazards::KernelCheckResult& check) {
  const Words sweep = results.subspan(shadow::kFirstSweepWord);
  std::vector<ShadowRegion> regions = reader.regions;
  readRuns(reader, sweep, regions);
  readPairs(*reader.shader, results, regions);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Words summary = sweep.subspan(shadow::kRunLists + index * shadow::kRegionWords, shadow::kRegionWords);
    const Words counts = summary.first(hazards::kRaceKinds);
    if (*std::max_element(counts.begin(), counts.end()) == 0) {
      continue;
    }
    hazards::Region& region = check.regions.emplace_back(std::move(regions[index].region));
    for (const std::uint64_t cells : counts) {
      region.racing_bytes.push_back(cells * regions[index].bytes_per_cell);
    }
    joinRuns(region.conflicts);
    for (hazards::Conflict& conflict : region.conflicts) {
      conflict.offset_bytes %= region.range.size_bytes;
    }
    if (const Words strips = summary.subspan(hazards::kRaceKinds); !regions[index].is_shared) {
      region.strip_between.assign(strips.begin(), strips.begin() + shadow::kStripWords);
      region.strip_within.assign(strips.begin() + shadow::kStripWords, strips.end());
    }
  }
}

void readReaches(const ShadowReader& reader, Words results, hazards::KernelCheckResult& check) {
  const Words reaches = results.subspan(reader.firstReachWord());
  for (std::size_t at = 0; at < reader.addressed.size() * shadow::kReachWords; at += 2) {
    if (const std::uint32_t begin = ~reaches[at]; begin < reaches[at + 1]) {
      check.reaches.push_back(
          {{reader.addressed[at / shadow::kReachWords].range.buffer, begin, reaches[at + 1] - begin},
           at % shadow::kReachWords / 2 >= shadow::kReachesOfAKind});
    }
  }
}

}  // namespace

std::uint32_t ShadowReader::firstReachWord() const {
  return shadow::kFirstSweepWord + shadow::kRunLists + regions.size() * shadow::kRegionWords +
         shadow::kRunLists * runs_per_list * shadow::kRunWords;
}

void ShadowReader::operator()(Words results, hazards::KernelCheckResult& check) const {
  check.too_many_barriers = results[shadow::kTooManyBarriersWord] != 0;
  readFaults(results, check);
  readReaches(*this, results, check);
  if ((shader->checks & hazards::kCheckRaces) != 0) {
    readRegions(*this, results, check);
  }
  const auto is_lost = [](const hazards::Fault& fault) { return fault.kind == hazards::FaultKind::kAddress; };
  if (std::any_of(check.faults.begin(), check.faults.end(), is_lost) &&
      ((shader->checks & hazards::kCheckBounds) == 0 || may_lack_addresses())) {
    std::erase_if(check.faults, is_lost);
    check.gaps.push_back({hazards::kCheckRaces | hazards::kCheckBounds | hazards::kCheckReaches, "device addresses",
                          "one led to none of the buffers that were followed when the dispatch was recorded"});
  }
  if (check.group_count > shared_groups) {
    check.gaps.push_back({hazards::kCheckRaces | hazards::kCheckInitialised, "shared memory",
                          "the shadow has room for only " + std::to_string(shared_groups) + " workgroups"});
  }
}

}  // namespace rollscope::spirv
