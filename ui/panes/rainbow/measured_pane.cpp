#include "ui/panes/rainbow/measured_pane.h"

#include <QBoxLayout>
#include <utility>

#include "ui/widgets/timeline/zoom_buttons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

MeasuredPane::MeasuredPane(Document& document)
    : Pane(document), view_(new TimelineView), binding_(new TimelineBinding(document, *view_, [this](EventIndex event) {
        return tracks_ ? tracks_->itemOf(event) : std::nullopt;
      })) {
  auto* note = new ElidedLabel(
      "As the GPU measured it, coloured by pipeline. Contexts and stalls need a Radeon, real or virtual.",
      TextStyle::kMuted);
  column()->addWidget(new PaneBar({{note, 1}, {makeZoomButtons(*view_)}}));
  column()->addWidget(view_, 1);
  setFocusProxy(view_);
  view_->setAccessibleName("Measured timeline");
  connect(view_, &TimelineView::itemSelected, this, [this](const TrackItem& item) {
    select(tracks_->selectionOf(item, this->document(), view_->axis().format()));
  });
  connect(view_, &TimelineView::selectionCleared, this, [this] { select({.frame = this->document().currentFrame()}); });
}

void MeasuredPane::rebuild() { wanted_frame_.reset(); }

void MeasuredPane::showSelection(bool reveal) {
  const std::uint32_t frame = document().currentFrameNumber();
  must_reveal_when_built_ |= reveal;
  if (std::exchange(wanted_frame_, frame) != frame) {
    job_.start(
        [capture = document().snapshot().capture, frame] {
          return std::make_shared<const compute::FrameTimeline>(compute::buildFrameTimeline(*capture, frame));
        },
        [this, snapshot = document().snapshot()](const auto& built) {
          tracks_ = std::make_unique<ComputeTracks>(snapshot, built);
          for (const auto& track : tracks_->all()) {
            track->max_growth *= 3;
          }
          tracks_->showIn(*view_);
          highlightSelection();
        });
  } else if (tracks_ && tracks_->frame().frame == frame) {
    highlightSelection();
  }
}

void MeasuredPane::highlightSelection() {
  const bool reveal = std::exchange(must_reveal_when_built_, false);
  const std::optional<EventIndex> event = document().selection().event;
  if (const auto item = event ? tracks_->itemOf(*event) : std::nullopt) {
    view_->setHighlights({*item});
    if (reveal) {
      binding_->reveal(*item, event.value_or(0));
    }
  } else if (reveal) {
    view_->setHighlights({});
  }
}

}  // namespace rollscope::ui
