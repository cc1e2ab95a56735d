#include "ui/panes/compute/compute_pane.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>

#include "ui/panes/compute/plot_card.h"
#include "ui/panes/compute/repeat_card.h"
#include "ui/panes/compute/workgroup_panel.h"
#include "ui/widgets/timeline/timeline_view.h"
#include "ui/widgets/timeline/zoom_buttons.h"

namespace rollscope::ui {
namespace {

constexpr int kPlayPeriodMs = 100;
constexpr int kCardGap = 8;

QString frameFigures(const compute::FrameTimeline& frame, const Report& report, const Document& document) {
  const FrameSummary& summary = *std::find_if(report.frames.begin(), report.frames.end(),
                                              [&](const FrameSummary& other) { return other.frame == frame.frame; });
  QStringList parts{summary.measured_ns > 0 ? document.nanosecondsText(summary.measured_ns) + " on the GPU"
                                            : "GPU time unknown"};
  if (summary.draws > 0) {
    parts << countText(summary.draws, "draw");
  }
  if (summary.dispatches > 0 || summary.draws == 0) {
    parts << countText(summary.dispatches, "dispatch");
  }
  parts << countText(frame.submits.size(), "submit");
  if (frame.untimed_events > 0) {
    parts << countText(frame.untimed_events, "event") + " left out for want of good timestamps";
  }
  return parts.join("  ·  ");
}

}  // namespace

ComputePane::ComputePane(Document& document)
    : Pane(document),
      view_(new TimelineView),
      binding_(new TimelineBinding(
          document, *view_, [this](EventIndex event) { return tracks_ ? tracks_->itemOf(event) : std::nullopt; })),
      workgroups_(new WorkgroupPanel(document)) {
  view_->setAccessibleName("Queue timeline");

  splitter_ = makeSplitter(Qt::Vertical, {view_, workgroups_, makeCards()});
  splitter_->setStretchFactor(1, 1);
  splitter_->setStretchFactor(2, 1);
  column()->addWidget(makeBar());
  column()->addWidget(splitter_, 1);

  setFocusProxy(view_);
  connect(view_, &TimelineView::itemSelected, this, &ComputePane::selectItem);
  connect(view_, &TimelineView::selectionCleared, this, [this] { select({.frame = this->document().currentFrame()}); });
  connect(workgroups_, &WorkgroupPanel::chosen, this, &ComputePane::select);
  connect(&play_timer_, &QTimer::timeout, this, &ComputePane::playNextFrame);
}

QWidget* ComputePane::makeBar() {
  verdict_ = makeBadge({});
  summary_ = new ElidedLabel;
  timing_ = makeBadge({});
  play_ = makeButton("Play", ButtonStyle::kLink, [this] { setPlaying(!play_timer_.isActive()); });
  play_->setToolTip("Steps through the frames");
  play_->setMinimumWidth(52);
  return new PaneBar({{verdict_}, {summary_, 1}, {timing_}, {play_}, {makeZoomButtons(*view_)}});
}

QWidget* ComputePane::makeCards() {
  auto* row = new QWidget;
  card_row_ = new QHBoxLayout(row);
  card_row_->setContentsMargins(kCardGap, kCardGap, kCardGap, kCardGap);
  card_row_->setSpacing(kCardGap);
  repeat_ = new RepeatCard;
  card_row_->addWidget(repeat_, 2);
  QScrollArea* area = makeScrollArea(row);
  area->setAccessibleName("Plots");
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
  cards_ = area;
  return area;
}

void ComputePane::rebuild() {
  wanted_frame_.reset();
  const rscap::Info& info = document().capture().info;
  const bool instrumented = info.distortion.find("distorted") != std::string::npos;
  timing_->setText(instrumented                          ? "distorted times"
                   : info.timing == rscap::Timing::kFull ? "full timing"
                                                         : "light timing");
  timing_->setToolTip(plainTooltip(toQString(info.distortion)));
  setTone(timing_, instrumented ? Tone::kWarning : Tone::kNeutral);
  play_->setVisible(document().report().frames.size() > 1);
}

void ComputePane::showSelection(bool reveal) {
  const std::vector<FrameSummary>& frames = document().report().frames;
  const std::uint32_t frame = frames[document().currentFrame()].frame;
  must_reveal_when_built_ |= reveal;
  if (std::exchange(wanted_frame_, frame) != frame) {
    laying_out_ = true;
    job_.start(
        [capture = document().snapshot().capture, frame] {
          return std::tuple(
              std::make_shared<const compute::FrameTimeline>(compute::buildFrameTimeline(*capture, frame)),
              compute::annotationsOf(*capture, frame), races::checkedDispatchesOf(*capture, frame));
        },
        [this, snapshot = document().snapshot()](auto built) {
          laying_out_ = false;
          auto& [times, annotations, checked] = built;
          present(std::make_unique<ComputeTracks>(snapshot, times), std::move(annotations), std::move(checked));
        });
  } else if (!laying_out_) {
    highlightSelection(std::exchange(must_reveal_when_built_, false));
  }
}

void ComputePane::present(std::unique_ptr<ComputeTracks> tracks, compute::FrameAnnotations annotations,
                          std::vector<races::CheckedDispatch> checked) {
  const bool first_sight = !tracks_;
  const bool was_snug = view_->height() == view_->sizeHint().height();
  tracks_ = std::move(tracks);
  tracks_->showIn(*view_);
  showSummary(annotations.checks);
  showCharts(std::move(annotations.charts));
  workgroups_->showFrame(tracks_->snapshot().capture, std::move(checked), plots_.empty() ? nullptr : plots_.front());
  // A frame with more lanes gets room for them, unless the user has chosen a height.
  if (first_sight || (was_snug && view_->sizeHint().height() > view_->height())) {
    const int total = splitter_->height();
    const int workgroups = workgroups_->isHidden() ? 0 : total / 4;
    const int wanted = std::min(view_->sizeHint().height(), workgroups == 0 ? total * 3 / 5 : total * 2 / 5);
    splitter_->setSizes({wanted, workgroups, total - wanted - workgroups});
  }
  highlightSelection(std::exchange(must_reveal_when_built_, false));
}

void ComputePane::showSummary(const std::vector<compute::ResultCheck>& checks) {
  summary_->setText(frameFigures(tracks_->frame(), *tracks_->snapshot().report, document()));
  verdict_->setVisible(!checks.empty());
  if (checks.empty()) {
    return;
  }
  const auto failed = std::find_if(checks.begin(), checks.end(), [](const auto& check) { return !check.passed(); });
  const compute::ResultCheck& shown = failed != checks.end() ? *failed : checks.back();
  verdict_->setText((shown.passed() ? "Correct: " : "Wrong result: ") + toQString(compute::checkFigures(shown)));
  verdict_->setToolTip(plainTooltip("The program's own check '" + toQString(shown.name) + "', in this frame."));
  setTone(verdict_, shown.passed() ? Tone::kGood : Tone::kCritical);
}

void ComputePane::showCharts(std::vector<compute::Chart> charts) {
  const auto same_name = [](const PlotCard* card, const compute::Chart& chart) {
    return card->chart().name == chart.name;
  };
  const bool other_charts = !std::equal(plots_.begin(), plots_.end(), charts.begin(), charts.end(), same_name);
  if (other_charts) {
    qDeleteAll(std::exchange(plots_, {}));
    for (const compute::Chart& chart : charts) {
      auto* card = new PlotCard(toQString(chart.name));
      card_row_->insertWidget(static_cast<int>(plots_.size()), card, plots_.empty() ? 5 : 3);
      plots_.push_back(card);
    }
  }
  for (std::size_t index = 0; index < charts.size(); ++index) {
    plots_[index]->showChart(std::move(charts[index]));
    if (other_charts) {
      plots_[index]->follow(*plots_.front());
    }
  }
}

void ComputePane::showFold(const compute::Fold* fold) {
  repeat_->setVisible(fold != nullptr);
  cards_->setVisible(fold != nullptr || !plots_.empty());
  if (fold != nullptr) {
    repeat_->showFold(tracks_->snapshot().capture, *fold);
  }
}

void ComputePane::highlightSelection(bool reveal) {
  const Selection& selection = document().selection();
  if (selection.details && !selection.event && !reveal) {
    return;  // a bar of this pane that is no event, and is outlined already
  }
  showFold(tracks_->frame().foldFor(selection.event));
  workgroups_->showDispatchAt(selection.event);
  const std::optional<EventIndex> event = selection.event ? selection.event : workgroups_->shownEvent();
  const std::optional<TrackItem> item = event ? tracks_->itemOf(*event) : std::nullopt;
  view_->setHighlights(item ? std::vector{*item} : std::vector<TrackItem>());
  if (item && reveal && selection.event) {
    binding_->reveal(*item, *selection.event);
  }
}

void ComputePane::selectItem(const TrackItem& item) {
  if (const compute::Fold* fold = tracks_->foldOf(item)) {
    showFold(fold);
  }
  select(tracks_->selectionOf(item, document(), view_->axis().format()));
}

void ComputePane::setPlaying(bool playing) {
  playing ? play_timer_.start(kPlayPeriodMs) : play_timer_.stop();
  play_->setText(playing ? "Pause" : "Play");
}

void ComputePane::playNextFrame() {
  if (!laying_out_ && QGuiApplication::mouseButtons() == Qt::NoButton) {
    document().select({.frame = (document().currentFrame() + 1) % document().report().frames.size()});
  }
}

void ComputePane::hideEvent(QHideEvent* /*event*/) { setPlaying(false); }

}  // namespace rollscope::ui
