#include "ui/panes/rainbow/rainbow_tracks.h"

#include "core/model/terms.h"
#include "ui/document/event_text.h"
#include "ui/document/pass_text.h"
#include "ui/document/scope_actions.h"
#include "ui/panes/rainbow/context_track.h"
#include "ui/widgets/timeline/counter_track.h"

namespace rollscope::ui {
namespace {

using timeline::TimeFormat;

QString lengthText(const TrackItem& item, const TimeFormat& format) {
  return toQString(format.duration(item.range.length()));
}

// A tooltip that names the item, and then tells of its event.
auto describeWithEvent(const Snapshot& snapshot, const QString& lead) {
  return [snapshot, lead](const TrackItem& item, const TimeFormat& format) {
    RichText text;
    if (!lead.isEmpty()) {
      text.paragraph(lead.arg(lengthText(item, format)));
    }
    return text.append(eventSummary(snapshot, item.id, format.unit));
  };
}

// Slimmer than the lane where there is room, so that draws stand out by shape as well as by shade.
class HeldContexts : public IntervalTrack {
 public:
  using IntervalTrack::IntervalTrack;

  std::pair<int, int> rowSpan(int row, int track_height) const override {
    const auto [top, bottom] = IntervalTrack::rowSpan(row, track_height);
    const int inset = std::clamp((bottom - top - 14) / 4, 0, 16);
    return {top + inset, bottom - inset};
  }
};

bool holdsAny(const timeline::LaneStack& lanes) {
  return std::any_of(lanes.rows().begin(), lanes.rows().end(),
                     [](const timeline::Lane& lane) { return !lane.empty(); });
}

}  // namespace

QColor classColor(ColorBy by, std::uint8_t event_class) {
  if (event_class == 0) {
    return theme().neutral;
  }
  if (by == ColorBy::kRoll) {
    return theme().rainbow[event_class == EventClasses::kRedundantRoll ? 1 : 5];
  }
  return theme().category(event_class - 1);
}

RainbowTracks::RainbowTracks(Snapshot snapshot, std::shared_ptr<const Rainbow> rainbow,
                             const std::shared_ptr<const EventClasses>& classes)
    : snapshot_(std::move(snapshot)), rainbow_(std::move(rainbow)) {
  addStructure();
  addPressure();
  const auto& contexts = snapshot_.report->contexts;
  const Gpu* gpu = snapshot_.capture->gpu;
  std::vector<std::uint8_t> usable = gpu != nullptr ? usableBanks(gpu->family) : std::vector<std::uint8_t>();
  usable.resize(std::min<std::size_t>(usable.size(), contexts ? contexts->usable : 0));
  for (std::uint8_t place = 1; place <= kContextBanks; ++place) {
    const std::uint8_t bank = place % kContextBanks;
    if (holdsAny(rainbow_->work.at(bank)) || std::count(usable.begin(), usable.end(), bank) > 0) {
      addBank(bank, classes);
    }
  }
  addWaits();
  for (const auto& track : eventTracks()) {
    track->event_of = [](ItemId event) { return event; };
  }
}

std::vector<std::shared_ptr<IntervalTrack>> RainbowTracks::eventTracks() const {
  std::vector<std::shared_ptr<IntervalTrack>> tracks{stalls_, idle_, barriers_};
  tracks.insert(tracks.end(), banks_.begin(), banks_.end());
  std::erase(tracks, nullptr);
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    if (auto backdrop = std::dynamic_pointer_cast<IntervalTrack>(tracks[index]->backdrop)) {
      tracks.push_back(std::move(backdrop));
    }
  }
  return tracks;
}

RichText RainbowTracks::headOf(const TrackItem& item) const {
  const auto& track = static_cast<const IntervalTrack&>(*item.track);
  return &track.lanes() == &rainbow_->passes ? passSummary(*snapshot_.capture, rainbow_->pass_outlines[item.id])
                                             : RichText().title(track.label(item.id));
}

RainbowTracks::Totals RainbowTracks::totalsIn(TimeRange range) const {
  Totals totals{.stalls = stalls_->counted().total(range), .starved = idle_->counted().total(range).covered};
  for (const auto& bank : banks_) {
    totals.events += bank ? bank->counted().total(range).count : 0;
  }
  return totals;
}

void RainbowTracks::countStallsInScope() {
  if (const auto& starvation = snapshot_.report->starvation; starvation && !snapshot_.scope.isWhole()) {
    stalls_->subtitle =
        countText((snapshot_.run == Run::kLight ? starvation->light : starvation->heavy).stalls) + " in the scope";
  }
}

timeline::TickRate RainbowTracks::rate() const {
  return timeline::TickRate::cycles(static_cast<double>(rainbow_->clock.hz));
}

std::shared_ptr<IntervalTrack> RainbowTracks::add(const QString& title, const timeline::LaneStack& lanes,
                                                  const char* help) {
  auto track = std::make_shared<IntervalTrack>(title, std::shared_ptr<const timeline::LaneStack>(rainbow_, &lanes));
  track->help = help;
  track->row_height = 17;
  all_.push_back(track);
  return track;
}

void RainbowTracks::addStructure() {
  const auto quiet = [](ItemId) { return mix(theme().surface, theme().neutral, 0.45); };
  const auto capture = snapshot_.capture;
  if (rainbow_->frames.total(rainbow_->extent).count > 1) {
    const auto frames = add("Frames", rainbow_->frames, "The model lays frames end to end.");
    frames->noun = "frame";
    frames->color = quiet;
    frames->label = [](ItemId frame) { return "Frame " + QString::number(frame); };
    frames->scopes_of = [](ItemId frame) { return std::vector{partOfFrame(frame)}; };
  }
  if (holdsAny(rainbow_->command_buffers)) {
    const auto buffers = add("Command buffers", rainbow_->command_buffers, "As the program submitted them.");
    buffers->color = quiet;
    buffers->label = [capture](ItemId name) {
      return name != 0 ? toQString(capture->names.text(name)) : "Command buffer";
    };
  }
  if (holdsAny(rainbow_->passes)) {
    addPasses();
  }
  if (holdsAny(rainbow_->labels)) {
    const auto labels = add("Labels", rainbow_->labels, "The program's debug labels, a row for each depth.");
    labels->color = [](ItemId) { return mix(theme().surface, theme().accent, 0.28); };
    labels->scopes_of = [capture](ItemId label) { return partsOfLabel(capture->names.labelPath(label)); };
    labels->label = [capture](ItemId label) {
      return toQString(capture->names.text(capture->names.label(label).name));
    };
  }
}

void RainbowTracks::addPasses() {
  const auto passes = add("Passes", rainbow_->passes, terms::kPass);
  passes->noun = "pass";
  passes->color = [](ItemId id) { return mix(theme().surface, theme().rainbow[3], id % 2 == 0 ? 0.3 : 0.45); };
  passes->label = [capture = snapshot_.capture, all = rainbow_](ItemId id) {
    return passTitle(*capture, all->pass_outlines[id]).section(' ', 1);  // the lane says "Passes"
  };
  passes->scopes_of = [all = rainbow_](ItemId id) { return std::vector{Scope{.pass = all->pass_outlines[id].number}}; };
  passes->describe = [capture = snapshot_.capture, all = rainbow_](const TrackItem& item,
                                                                   const timeline::TimeFormat& format) {
    return passSummary(*capture, all->pass_outlines[item.id])
        .row("Duration (" + toQString(basisName(all->basis)) + ")", toQString(format.duration(item.range.length())));
  };
}

void RainbowTracks::addPressure() {
  const std::uint32_t usable = snapshot_.report->contexts ? snapshot_.report->contexts->usable : kContextBanks - 1;
  const CounterSeries series{
      "Contexts", {rainbow_, &rainbow_->busy_contexts}, [] { return mix(theme().surface, theme().neutral, 0.45); }};
  const auto busy = std::make_shared<CounterTrack>("Busy contexts", std::vector{series},
                                                   std::max<double>(usable, rainbow_->busy_contexts.peak()));
  busy->subtitle = QString("limit %1").arg(usable);
  busy->help = "How many contexts are in flight. Darker at the limit, where the next roll stalls.";
  busy->limit = usable;
  busy->limit_color = [] { return mix(theme().surface, theme().idle, 0.62); };
  busy->preferred_height = 40;
  busy->max_growth = 50;
  all_.push_back(busy_ = busy);

  stalls_ = add("Stalls", rainbow_->stalls, terms::kStall);
  stalls_->hatched = true;
  stalls_->noun = "stall";
  stalls_->row_height = 20;
  stalls_->max_growth = 36;
  stalls_->subtitle = holdsAny(rainbow_->stalls) ? countText(rainbow_->stalls.total(rainbow_->extent).count) +
                                                       (snapshot_.pager ? " in these frames" : " in all")
                                                 : "none";
  if (!snapshot_.report->starvation) {
    stalls_->title = "Stalls (unknown)";
    stalls_->subtitle.clear();
    stalls_->help = toQString(snapshot_.report->no_verdict_reason);
  } else if (rainbow_->basis != Basis::kModelled) {
    stalls_->title = "Stalls (modelled)";
  }
  stalls_->swatch = [] { return theme().stall; };
  stalls_->describe = describeWithEvent(snapshot_, "A stall of %1, waiting for a free context before");
}

void RainbowTracks::addBank(std::uint8_t bank, const std::shared_ptr<const EventClasses>& classes) {
  const auto color = [bank, classes, snapshot = snapshot_](ItemId event) {
    if (!snapshot.holds(event)) {
      return mix(theme().surface, theme().neutral, 0.3);
    }
    return classes->by == ColorBy::kContext ? theme().context(bank)
                                            : classColor(classes->by, classes->of_event[event - classes->first_event]);
  };
  const auto held = std::make_shared<HeldContexts>(
      QString(), std::shared_ptr<const timeline::LaneStack>(rainbow_, &rainbow_->contexts.at(bank)));
  held->color = [color](ItemId event) { return mix(theme().surface, color(event), theme().dark ? 0.7 : 0.6); };
  held->describe = describeWithEvent(snapshot_, QString("Context %1 is held for ").arg(bank) + "%1, starting with");

  const auto track = std::make_shared<ContextTrack>(
      bank, std::shared_ptr<const timeline::LaneStack>(rainbow_, &rainbow_->work.at(bank)), held);
  const auto capture = snapshot_.capture;
  track->color = color;
  if (!snapshot_.in_scope) {
    held->classes = track->classes =
        IntervalTrack::Classes{classes->of_event, static_cast<ItemId>(classes->first_event)};
  }
  track->label = [capture](ItemId event) { return eventTitle(*capture, event); };
  track->cause = [capture](ItemId event) { return rollText(capture->locate(event)); };
  track->describe = describeWithEvent(snapshot_, {});
  track->noun = bank == 0 ? "event" : "draw";
  track->help = bank == 0 ? "Dispatches run in context 0, which never rolls." : terms::kContext;
  track->row_height = track->rowCount() > 1 ? 9 : 18;
  track->max_growth = bank == 0 ? 10 : 76;
  if (classes->by == ColorBy::kContext) {
    track->swatch = [bank] { return theme().context(bank); };
  }
  if (bank == 0 && !holdsAny(rainbow_->contexts[0])) {
    track->title = "Dispatches";
  }
  all_.push_back(banks_.at(bank) = track);
}

void RainbowTracks::addWaits() {
  const auto gaps =
      std::make_shared<IntervalTrack>(QString(), std::shared_ptr<const timeline::LaneStack>(rainbow_, &rainbow_->idle));
  gaps->swatch = [] { return withAlpha(theme().idle, 0.35); };
  gaps->describe = describeWithEvent(snapshot_, "The GPU is idle for %1, until");
  idle_ = add("GPU idle", rainbow_->starved, terms::kIdle);
  idle_->backdrop = gaps;
  idle_->swatch = [] { return mix(theme().surface, theme().tone(Tone::kCritical), 0.62); };

  idle_->noun = "stall gap";
  idle_->max_growth = 14;
  idle_->describe = describeWithEvent(snapshot_, "The GPU is idle for %1 of the stall before");
  if (holdsAny(rainbow_->barriers)) {
    barriers_ = add("Barriers", rainbow_->barriers, terms::kBarrier);
    barriers_->noun = "barrier";
    barriers_->swatch = [] { return theme().barrier; };
    barriers_->max_growth = 6;
    barriers_->describe = describeWithEvent(snapshot_, {});
  }
}

Tracks RainbowTracks::compact() const {
  const auto first = std::find(all_.begin(), all_.end(), stalls_);
  return {first, std::next(std::find(first, all_.end(), idle_))};
}

std::optional<EventIndex> RainbowTracks::eventOf(const TrackItem& item) const {
  return static_cast<const IntervalTrack*>(item.track)->event_of ? std::optional<EventIndex>(item.id) : std::nullopt;
}

std::optional<TrackItem> RainbowTracks::itemOf(EventIndex event) const {
  const EventRef found = snapshot_.capture->locate(event);
  const Schedule* schedule = snapshot_.schedule->of(found);
  if (schedule == nullptr) {
    return std::nullopt;
  }
  const bool waits = found.block->events.kind[found.row] == EventKind::kBarrier;
  const auto& track = waits ? barriers_ : banks_.at(schedule->bank[found.row]);
  return track ? track->find(event, schedule->start[found.row]) : std::nullopt;
}

const Stall* RainbowTracks::stallOf(EventIndex event) const {
  const Schedule* schedule = snapshot_.schedule->of(snapshot_.capture->locate(event));
  return schedule != nullptr ? schedule->stallOf(event) : nullptr;
}

std::optional<TimeRange> RainbowTracks::highlight(TimelineView& view, EventIndex event) const {
  std::vector<TrackItem> items;
  std::vector<TrackLink> links;
  if (const auto item = itemOf(event)) {
    items.push_back(*item);
  }
  if (const Stall* stall = stallOf(event)) {
    if (const auto item = stalls_->find(event, stall->start)) {
      items.push_back(*item);
    }
    if (const auto blocker = itemOf(stall->blocker)) {
      items.push_back(*blocker);
      links.push_back({{stalls_.get(), 0, TimeRange{stall->start, stall->end}.middle()},
                       {blocker->track, blocker->row, blocker->range.end}});
    }
  }
  std::optional<TimeRange> all;
  for (const TrackItem& item : items) {
    all = timeline::joined(all, item.range);
  }
  // What the user clicked stays first, so that the arrow keys go on along its lane.
  if (!view.highlights().empty() && eventOf(view.highlights().front()) == event) {
    std::erase(items, view.highlights().front());
    items.insert(items.begin(), view.highlights().front());
  }
  view.setHighlights(std::move(items));
  view.setLinks(std::move(links));
  return all;
}

}  // namespace rollscope::ui
