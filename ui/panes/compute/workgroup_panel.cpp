#include "ui/panes/compute/workgroup_panel.h"

#include <QBoxLayout>
#include <QPushButton>

#include "ui/widgets/timeline/timeline_view.h"
#include "ui/widgets/timeline/zoom_buttons.h"

namespace rollscope::ui {

WorkgroupPanel::WorkgroupPanel(Document& document)
    : document_(document), view_(new TimelineView), own_strip_(new ConflictStrip) {
  view_->setAccessibleName("Workgroup timeline");
  view_->setCornerText("measured, distorted");
  QVBoxLayout* column = makeFlushColumn(this);
  column->addWidget(makeBar());
  column->addWidget(view_, 1);
  column->addWidget(own_strip_);
  hide();
  connect(view_, &TimelineView::itemSelected, this, [this](const TrackItem& item) {
    emit chosen({.frame = document_.currentFrame(), .details = [track = track_, item, format = view_->axis().format()] {
                   return track->describe(item.id, format);
                 }});
  });
}

QWidget* WorkgroupPanel::makeBar() {
  verdict_ = makeBadge({});
  verdict_->setAccessibleName("Race verdict");
  summary_ = new ElidedLabel;
  auto* bar = new PaneBar;
  bar->row()->addWidget(verdict_);
  bar->row()->addWidget(summary_, 1);
  for (const int direction : {-1, 1}) {
    QPushButton* button =
        makeButton(direction < 0 ? "Previous" : "Next", ButtonStyle::kLink, [this, direction] { step(direction); });
    button->setAccessibleName(button->text() + " dispatch");
    button->setToolTip(button->accessibleName());
    bar->row()->addWidget(button);
  }
  bar->row()->addWidget(makeZoomButtons(*view_));
  return bar;
}

void WorkgroupPanel::showFrame(std::shared_ptr<const Capture> capture, std::vector<races::CheckedDispatch> dispatches,
                               PlotCard* plot) {
  capture_ = std::move(capture);
  dispatches_ = std::make_shared<const std::vector<races::CheckedDispatch>>(std::move(dispatches));
  shown_.reset();
  if (plot_ != plot) {
    delete plot_strip_;
    plot_ = plot;
    if (plot != nullptr) {
      plot_strip_ = new ConflictStrip(plot);
      plot->body()->addWidget(plot_strip_);
    }
  }
  if (plot_strip_) {
    plot_strip_->showRaces(nullptr);
  }
  setVisible(!dispatches_->empty());
  showDispatchAt(document_.selection().event);
}

void WorkgroupPanel::showDispatchAt(std::optional<EventIndex> event) {
  if (!dispatches_ || dispatches_->empty()) {
    return;
  }
  const auto find = [&](const auto& wanted) { return std::find_if(dispatches_->begin(), dispatches_->end(), wanted); };
  auto found = find([&](const races::CheckedDispatch& dispatch) { return dispatch.event == event; });
  if (found == dispatches_->end()) {
    if (shown_) {
      return;
    }
    found = find(std::mem_fn(&races::CheckedDispatch::hasProvedRace));
  }
  const races::CheckedDispatch* wanted = found == dispatches_->end() ? &dispatches_->front() : &*found;
  if (wanted != shown_.get()) {
    present({dispatches_, wanted});
  }
}

void WorkgroupPanel::step(int direction) {
  const auto index = shown_.get() - dispatches_->data() + direction;
  if (index >= 0 && index < std::ssize(*dispatches_)) {
    emit chosen({.event = (*dispatches_)[index].event});
  }
}

QString WorkgroupPanel::summaryOf(const races::CheckedDispatch& dispatch) const {
  const hazards::KernelCheckResult& check = dispatch.check;
  QStringList parts{QString("Dispatch %1, %2")
                        .arg(countText(dispatch.event), toQString(capture_->names.pipelineName(dispatch.pipeline)))};
  if (check.group_count != 0) {
    const std::size_t timed = check.group_end_ns.size();
    parts << countText(check.group_count, "workgroup") + (timed == 0 ? ", untimed: this device has no shader clock"
                                                          : timed < check.group_count
                                                              ? ", the first " + countText(timed) + " timed"
                                                              : QString());
  }
  if (const auto [between, within] = races::provedWords(dispatch.races); between != 0 && within != 0) {
    parts << countText(within) + " more race within workgroups (amber)";
  }
  for (const races::BlindSpot& spot : dispatch.blind_spots) {
    parts << toQString("unchecked: " + spot.what + " (" + spot.reason + ")");
  }
  return parts.join("  ·  ");
}

void WorkgroupPanel::present(SharedDispatch dispatch) {
  shown_ = std::move(dispatch);
  const bool is_clean = shown_->races.empty() && shown_->check.unchecked_reason.empty();
  verdict_->setText(toQString(shown_->verdict()));
  setTone(verdict_, shown_->hasProvedRace() || !shown_->check.faults.empty() ? Tone::kCritical
                    : is_clean                                               ? Tone::kGood
                                                                             : Tone::kWarning);
  summary_->setText(summaryOf(*shown_));

  track_ = std::make_shared<WorkgroupTrack>(shown_);
  view_->setTracks({track_});
  view_->axis().setExtent(track_->extent(), timeline::TickRate::nanoseconds());

  const bool under_plot = plot_strip_ && ConflictStrip::linesUp(*shown_, plot_->chart());
  own_strip_->showRaces(under_plot ? nullptr : shown_);
  if (plot_strip_) {
    plot_strip_->showRaces(under_plot ? shown_ : nullptr);
  }
}

}  // namespace rollscope::ui
