#include "ui/panes/waves/wave_tracks.h"

#include <algorithm>

#include "core/analysis/waves/trace_facts.h"
#include "ui/document/event_text.h"
#include "ui/panes/waves/wave_text.h"

namespace rollscope::ui {

using trace::Grouping;

WaveTracks::WaveTracks(Snapshot snapshot, trace::WaveLayout layout)
    : snapshot_(std::move(snapshot)), layout_(std::move(layout)) {
  addOccupancy();
  addEvents();
  addSingleWaves();
  addUnits();
}

void WaveTracks::addOccupancy() {
  const trace::WaveIndex& index = *layout_.overall->index;
  const auto& counters = *layout_.occupancy->overall();
  for (std::size_t group = 0; group < index.groupCount(layout_.grouping); ++group) {
    if (counters[group].size() > 0) {
      series_.push_back({group, groupName(index, layout_.grouping, group),
                         [by = layout_.grouping, group] { return groupColor(by, group); }});
    }
  }
  const double peak = std::ceil(counters.back().peak());
  const auto slot_count = static_cast<double>(index.waveSlots());
  const auto track =
      std::make_shared<OccupancyTrack>("Occupancy", layout_.occupancy, series_, 1.12 * std::max(slot_count, peak));
  track->subtitle = "peak " + countText(peak, "wave");
  if (slot_count > 0) {
    track->limit = slot_count;
    track->limit_label =
        "100% is " + countText(index.waveSlots(), "wave slot") + "; the peak is " + countText(peak, "wave");
    track->subtitle = "peak " + toQString(formatShare(peak, slot_count));  // more would run into the axis
  }
  track->help =
      "The share of all traced engines' wave slots that is taken. A wave is 32 or 64 threads that run in step; it "
      "takes one slot of a SIMD.";
  track->preferred_height = 130;
  track->max_growth = 140;
  const CounterSeries total{"Waves", {layout_.occupancy->overall(), &counters.back()}, [] { return theme().muted; }};
  minimap_ = std::make_shared<CounterTrack>("Occupancy", std::vector{total}, peak);
  tracks_.push_back(track);
}

IntervalTrack& WaveTracks::addEventTrack(const QString& name, const timeline::LaneStack& lanes) {
  const auto track =
      std::make_shared<IntervalTrack>(name, std::shared_ptr<const timeline::LaneStack>(layout_.overall, &lanes));
  track->event_of = [](ItemId event) { return event; };
  track->label = [capture = snapshot_.capture](ItemId event) { return eventTitle(*capture, event); };
  track->describe = [snapshot = snapshot_](const TrackItem& item, const timeline::TimeFormat& format) {
    const std::uint64_t waves = snapshot.capture->trace->events[item.id].waves;
    RichText text = eventSummary(snapshot, item.id, format.unit);
    return waves > 0 ? text.row("Waves", countText(waves)) : text;
  };
  tracks_.push_back(track);
  event_tracks_.push_back(track.get());
  return *track;
}

void WaveTracks::addEvents() {
  for (const auto& [queue, lanes] : layout_.overall->work_by_queue) {
    IntervalTrack& track = addEventTrack(toQString(trace::queueName(queue)), lanes);
    track.noun = "event";
    track.help = "Each draw or dispatch, from the start of its first wave to the end of its last.";
    track.color = [by = layout_.grouping, trace = snapshot_.capture->trace](ItemId event) {
      if (by == Grouping::kEvent || by == Grouping::kContext) {
        return groupColor(by, by == Grouping::kEvent ? trace::groupOfEvent(event) : trace->events[event].bank);
      }
      return theme().neutral;
    };
  }
  if (!layout_.overall->barriers.rows().empty()) {
    IntervalTrack& track = addEventTrack("Barriers", layout_.overall->barriers);
    track.noun = "barrier";
    track.color = [](ItemId) { return theme().barrier; };
  }
}

void WaveTracks::addSingleWaves() {
  const auto& index = layout_.overall->index;
  const std::size_t unit = layout_.unit.value_or(0);
  tracks_.push_back(std::make_shared<HeadingTrack>(groupName(*index, Grouping::kUnit, unit)));
  tracks_.back()->subtitle = countText(index->units()[unit].counted_waves, "wave") + ", a row for each slot";
  for (std::size_t simd = 0; simd < trace::WaveIndex::kSimds; ++simd) {
    const timeline::LaneStack& lanes = (*layout_.lanes)[simd];
    const auto track = std::make_shared<IntervalTrack>(
        QString("SIMD %1").arg(simd), std::shared_ptr<const timeline::LaneStack>(layout_.lanes, &lanes));
    track->row_height = std::clamp(56 / track->rowCount(), 4, 12);
    track->max_growth = 8 * track->rowCount();
    track->color = [groups = layout_.groups, by = layout_.grouping](ItemId id) {
      return groupColor(by, (*groups)[id]);
    };
    track->classes = IntervalTrack::Classes{*layout_.groups};
    track->event_of = [index](ItemId id) {
      const trace::WaveRef wave = index->locate(id);
      return index->trace().engines[wave.engine].stream.waves[wave.index].event;
    };
    track->describe = [index, capture = snapshot_.capture](const TrackItem& item, const timeline::TimeFormat& format) {
      return waveSummary(*capture, index->locate(item.id), format);
    };
    tracks_.push_back(track);
    simd_tracks_.push_back(track.get());
  }
}

void WaveTracks::addUnits() {
  const trace::WaveIndex& index = *layout_.overall->index;
  const auto& units = index.units();
  double peak = 0;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    peak = std::max<double>(peak, (*layout_.overall->by_unit->overall())[unit].peak());
  }
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    if (unit == 0 || units[unit].shader_engine != units[unit - 1].shader_engine) {
      tracks_.push_back(std::make_shared<HeadingTrack>(QString("Engine %1").arg(units[unit].shader_engine)));
      tracks_.back()->subtitle =
          unit == 0 ? "each unit, from 0 to " + countText(std::ceil(peak), "wave") + "; click one to see its waves"
                    : QString();
    }
    const ColorSource color = [unit, shown = layout_.unit] {
      return unit == shown ? theme().accent : groupColor(Grouping::kUnit, unit);
    };
    const auto track =
        std::make_shared<OccupancyTrack>(unitName(index.trace(), units[unit].cu), layout_.overall->by_unit,
                                         std::vector<OccupancyTrack::Series>{{unit, "Waves", color}}, peak);
    track->click_id = unit;
    track->help =
        "A workgroup processor (WGP) or compute unit (CU) has four SIMDs. In a number such as 1.3, the first part is "
        "its shader array.";
    tracks_.push_back(track);
  }
}

std::optional<TrackItem> WaveTracks::itemOf(EventIndex event) const {
  const auto& events = snapshot_.capture->trace->events;
  for (std::size_t i = 0; i < event_tracks_.size() && event < events.size(); ++i) {
    if (const auto item =
            event_tracks_[i]->find(event, layout_.overall->index->map().placeOf(events[event].work.begin))) {
      return item;
    }
  }
  return std::nullopt;
}

std::optional<EventIndex> WaveTracks::eventOf(const TrackItem& item) const {
  return std::count(event_tracks_.begin(), event_tracks_.end(), item.track) != 0 ? std::optional<EventIndex>(item.id)
                                                                                 : std::nullopt;
}

std::optional<trace::WaveRef> WaveTracks::waveOf(const TrackItem& item) const {
  return std::count(simd_tracks_.begin(), simd_tracks_.end(), item.track) != 0
             ? std::optional(layout_.overall->index->locate(item.id))
             : std::nullopt;
}

}  // namespace rollscope::ui
