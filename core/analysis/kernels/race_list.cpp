#include "core/analysis/kernels/race_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "capture_format/support/text.h"
#include "core/analysis/kernels/kernel_faults.h"
#include "core/analysis/kernels/proved_races.h"
#include "core/analysis/kernels/shader_source.h"
#include "core/analysis/tables.h"
#include "core/base/safe_text.h"

namespace rollscope::races {
namespace {

bool hasRows(const Finding& finding) {
  constexpr std::array kRules{&kWorkgroupRace, &kOutOfBounds, &kUninitialisedRead, &kDivergentBarrier};
  return std::count(kRules.begin(), kRules.end(), finding.rule) != 0 && !finding.events.empty();
}

std::vector<hazards::Site> sitesAt(const BufferRaces& buffer, const hazards::Conflict& conflict) {
  std::vector<hazards::Site> sites;
  for (const hazards::RacingPair& pair : buffer.region.pairs) {
    if ((pair.kind == hazards::RaceKind::kBetweenGroups) != isBetweenGroups(conflict)) {
      continue;
    }
    sites.insert(sites.end(), pair.sites.begin(), pair.sites.end());
  }
  return sites;
}

// Finding a site reads the whole module, and a dispatch has many rows for a few sites.
class RowMaker {
 public:
  RowMaker(const Capture& capture, CheckedDispatch dispatch)
      : dispatch_(std::make_shared<const CheckedDispatch>(std::move(dispatch))),
        source_(capture, dispatch_->shader),
        pipeline_(capture.names.pipelineName(dispatch_->pipeline)) {}

  void addTo(std::vector<RaceRow>& rows) {
    for (const hazards::Fault& fault : dispatch_->check.faults) {
      const bool has_index = &ruleOf(fault.kind) != &kDivergentBarrier && fault.kind != hazards::FaultKind::kAddress &&
                             fault.kind != hazards::FaultKind::kBytes;
      rows.push_back({dispatch_,
                      nullptr,
                      nullptr,
                      pipeline_,
                      std::string(ruleOf(fault.kind).title),
                      found(fault.site).variable,
                      has_index ? fmt::format("index {}", fault.value) : "",
                      fmt::to_string(fault.site.group),
                      placesOf({fault.site}),
                      {fault.site}});
    }
    for (const bool between_groups : {true, false}) {
      for (const BufferRaces& buffer : dispatch_->races) {
        for (const hazards::Conflict& conflict : buffer.region.conflicts) {
          if (isBetweenGroups(conflict) == between_groups) {
            rows.push_back(rowOf(buffer, conflict));
          }
        }
      }
    }
  }

 private:
  const SourceSite& found(const hazards::Site& site) {
    const auto known = sites_.find(site.word);
    return known != sites_.end() ? known->second : sites_[site.word] = source_.siteOf(site);
  }

  std::string placesOf(const std::vector<hazards::Site>& sites) {
    std::set<std::string> places;
    for (const hazards::Site& site : sites) {
      const std::string place = found(site).place();
      places.insert(place.substr(place.rfind('/') + 1));
    }
    return fmt::to_string(fmt::join(places, ", "));
  }

  RaceRow rowOf(const BufferRaces& buffer, const hazards::Conflict& conflict) {
    constexpr std::array<const char*, hazards::kRaceKinds> kKinds{"Race between workgroups", "Race within a workgroup",
                                                                  "Race past a barrier that leaves it out"};
    std::vector<hazards::Site> sites = sitesAt(buffer, conflict);
    const std::string name = buffer.use.name.empty() ? buffer.description : validUtf8(buffer.use.name);
    return {dispatch_,
            &buffer,
            &conflict,
            pipeline_,
            buffer.may_be_handed_over ? "Not proved" : kKinds[static_cast<std::size_t>(conflict.kind)],
            buffer.use.space == spirv::Space::kShared ? name + " (shared)" : name,
            buffer.elementsOf(conflict.offset_bytes, conflict.size_bytes),
            isBetweenGroups(conflict) ? fmt::format("{} and {}", conflict.first_group, conflict.second_group)
                                      : fmt::to_string(conflict.first_group),
            placesOf(sites),
            std::move(sites)};
  }

  std::shared_ptr<const CheckedDispatch> dispatch_;
  ShaderSource source_;
  std::string pipeline_;
  std::map<std::uint32_t, SourceSite> sites_;
};

}  // namespace

bool hasRaceRows(const Report& report) { return std::any_of(report.findings.begin(), report.findings.end(), hasRows); }

std::vector<RaceRow> raceRowsOf(const Capture& capture, const Report& report) {
  std::map<std::uint32_t, std::set<EventIndex>> by_frame;
  for (const Finding& finding : report.findings) {
    if (const Block* block = hasRows(finding) ? capture.locate(finding.events.front()).block : nullptr) {
      by_frame[block->frame].insert(finding.events.front());
    }
  }
  std::vector<RaceRow> rows;
  for (const auto& [frame, events] : by_frame) {
    for (CheckedDispatch& dispatch : checkedDispatchesOf(capture, frame)) {
      if (events.contains(dispatch.event)) {
        RowMaker(capture, std::move(dispatch)).addTo(rows);
      }
    }
  }
  return rows;
}

Table raceRowTable(std::vector<RaceRow> rows) {
  const auto has_bytes = [](const RaceRow& row) { return row.buffer != nullptr && row.buffer->hasBytes(); };
  const auto owner = std::make_shared<const std::vector<RaceRow>>(std::move(rows));
  Table table = tableOf<RaceRow>(
      owner, *owner,
      {{{"kind", "What"}, &RaceRow::kind},
       {{"variable", "Variable"}, &RaceRow::variable},
       {{"elements", "Elements"}, &RaceRow::elements},
       {{"offset_bytes", "First byte", Unit::kCount, "From the start of the buffer"},
        [has_bytes](const RaceRow& row) {
          return has_bytes(row) ? Cell(row.buffer->region.range.offset_bytes + row.conflict->offset_bytes)
                                : Cell(Cell::Inapplicable());
        }},
       {{"size_bytes", "Bytes", Unit::kCount},
        [has_bytes](const RaceRow& row) {
          return has_bytes(row) ? Cell(row.conflict->size_bytes) : Cell(Cell::Inapplicable());
        }},
       {{"workgroups", "Workgroups"}, &RaceRow::workgroups},
       {{"sites", "Source", Unit::kText, "The lines that race in this way on this variable"}, &RaceRow::places},
       {{"pipeline", "Pipeline"}, &RaceRow::pipeline},
       {{"dispatch", "Dispatch", Unit::kNumber}, [](const RaceRow& row) { return row.dispatch->event; }}});
  table.event = [owner](std::size_t row) { return (*owner)[row].dispatch->event; };
  return table;
}

MarkedSource markedSourceOf(const Capture& capture, const RaceRow& row) {
  const ShaderSource source(capture, row.dispatch->shader);
  std::vector<SourceSite> sites;
  for (const hazards::Site& site : row.sites) {
    SourceSite found = source.siteOf(site);
    if (row.buffer != nullptr || site.use == 0) {
      found.invocation.reset();  // the example is of the whole variable, and not of this row
    }
    if (std::none_of(sites.begin(), sites.end(), [&](const SourceSite& other) {
          return other.place() == found.place() && other.deed() == found.deed();
        })) {
      sites.push_back(std::move(found));
    }
  }
  MarkedSource marked;
  const std::string text = sites.empty() ? std::string() : source.textAround(row.sites.front());
  std::uint32_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    marked.lines.push_back(fmt::format("{:>4}  {}", ++number, oneLine(takeUntil(rest, '\n'))));
    std::vector<std::string> deeds;
    for (const SourceSite& site : sites) {
      if (site.line == number && site.file == sites.front().file) {
        deeds.push_back(oneLine(site.deed()));
      }
    }
    if (!deeds.empty()) {
      marked.marked.insert(marked.marked.end(), {marked.lines.size() - 1, marked.lines.size()});
      marked.lines.push_back(fmt::format("      ↑ {}", fmt::join(deeds, ", ")));
    }
  }
  for (const SourceSite& site : sites) {
    if (site.line == 0 || site.line > number || site.file != sites.front().file) {
      marked.marked.push_back(marked.lines.size());
      marked.lines.push_back(oneLine(site.place() + ": " + site.deed()));
    }
  }
  if (text.empty()) {
    marked.lines.emplace_back(
        sites.empty()
            ? "This capture does not say which instructions race. Record it again with --check."
            : "The shader does not embed its source. Compile it with -g (glslang, glslc, Slang) or -Zi (DXC).");
  }
  return marked;
}

RaceMap raceMapOf(const RaceRow& row) {
  if (row.buffer == nullptr) {
    return {};
  }
  const hazards::Region& region = row.buffer->region;
  const std::uint64_t size_bytes = region.range.size_bytes;
  const auto end_name = [&](std::uint64_t offset) {
    const std::string element = row.buffer->elementsOf(offset, 1);
    return element.empty() ? fmt::format("byte {}", region.range.offset_bytes + offset) : element;
  };
  RaceMap map{"Workgroups that race in " + row.buffer->description, end_name(0), end_name(size_bytes - 1)};
  std::set<std::uint32_t> groups;
  for (const hazards::Conflict& conflict : region.conflicts) {
    groups.insert({conflict.first_group, conflict.second_group});
  }
  map.groups.assign(groups.begin(), groups.end());
  const auto share = [&](std::uint64_t offset) {
    return static_cast<double>(std::min(offset, size_bytes)) / static_cast<double>(size_bytes);
  };
  for (const hazards::Conflict& conflict : region.conflicts) {
    for (const std::uint32_t group : std::set{conflict.first_group, conflict.second_group}) {
      const std::size_t lane = std::lower_bound(map.groups.begin(), map.groups.end(), group) - map.groups.begin();
      map.marks.push_back({lane, share(conflict.offset_bytes), share(conflict.offset_bytes + conflict.size_bytes),
                           isBetweenGroups(conflict), &conflict == row.conflict});
    }
  }
  std::stable_sort(map.marks.begin(), map.marks.end(), [](const RaceMap::Mark& a, const RaceMap::Mark& b) {
    return std::pair(a.is_chosen, a.between_groups) < std::pair(b.is_chosen, b.between_groups);
  });
  return map;
}

}  // namespace rollscope::races

rollscope::Result<rollscope::Table> rollscope::raceTable(const TableSource& source) {
  if (source.needReport()->statusOf(races::kWorkgroupRace).coverage == Coverage::kUnchecked &&
      !races::hasRaceRows(*source.report)) {
    return fail("its shaders were not checked; record with --check");
  }
  return races::raceRowTable(races::raceRowsOf(*source.capture, *source.report));
}
