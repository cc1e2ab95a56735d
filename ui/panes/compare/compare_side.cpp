#include "ui/panes/compare/compare_side.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSpinBox>
#include <tuple>

#include "core/model/worst_frame.h"
#include "ui/document/snapshots.h"
#include "ui/document/titles.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

TimelinePair::Side ComparedCapture::prepare(const QString& role) const {
  Snapshot chosen = frame ? holding(snapshot, {*frame, *frame}).value_or(snapshot) : snapshot;
  chosen.scope = scope;
  if (frame) {
    chosen.pager = nullptr;
    chosen.scope.frames.reset();
    chosen.scope.time_ns.reset();
    chosen.scope.pass.reset();
  }
  const bool differs = frame || gpu != nullptr || scope != snapshot.scope;
  if (differs) {
    auto capture = std::make_shared<Capture>(frame ? onlyFrame(*chosen.capture, *frame) : *chosen.capture);
    capture->gpu = gpu != nullptr ? gpu : capture->gpu;
    chosen.capture = capture;
    // A file that can no longer be read gives a report that compares with none.
    chosen.report = std::make_shared<const Report>(reportOn(chosen, chosen.scope).value_or(Report{.complete = false}));
  }
  const std::uint32_t shown = worstFrameNumber(*chosen.report);
  if (!isInMemory(chosen, {shown, shown})) {
    chosen = holding(chosen, {shown, shown}).value_or(chosen);
  } else if (differs) {
    chosen.in_scope =
        std::make_shared<const std::vector<bool>>(eventsInScope({.capture = chosen.capture,
                                                                 .schedule = chosen.pager ? chosen.schedule : nullptr,
                                                                 .settings = chosen.settings,
                                                                 .run = chosen.run,
                                                                 .scope = chosen.scope}));
  }
  QString caption = role + ": " + title;
  if (snapshot.whole_report->frames.size() > 1) {
    caption += QString(chosen.report->frames.size() == 1 ? ", frame %1" : ", worst frame (%1)").arg(shown);
  }
  if (gpu != nullptr) {
    caption += ", modelled on " + toQString(gpu->name);
  }
  return {caption, chosen,
          std::make_shared<const FrameView>(buildFrameView(*chosen.capture, shown, chosen.settings, chosen.run))};
}

SidePicker::SidePicker(const QString& role, Document& own)
    : own_(own), capture_(new QComboBox), frame_(new QSpinBox), gpu_(new QComboBox) {
  capture_->setAccessibleName(role + ": capture");
  capture_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  capture_->setMinimumContentsLength(12);
  frame_->setAccessibleName(role + ": frame");
  frame_->setSpecialValueText("All frames");
  frame_->setPrefix("Frame ");
  frame_->setKeyboardTracking(false);
  frame_->setRange(-1, -1);
  gpu_->setAccessibleName(role + ": GPU");
  gpu_->setToolTip(
      plainTooltip("Runs the same packets through the model of another GPU. To compare what its driver would submit, "
                   "record on it."));
  gpu_->addItem("Its own GPU");
  for (const Gpu& gpu : knownGpus()) {
    gpu_->addItem(toQString(gpu.name));
  }
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(makeLabel(role, TextStyle::kStrong));
  row->addWidget(capture_, 1);
  row->addWidget(frame_);
  row->addWidget(gpu_);
  connect(capture_, &QComboBox::activated, this, [this](int index) {
    picked_ = documents_.at(index);
    showChoices();
    emit changed();
  });
  connect(frame_, &QSpinBox::valueChanged, this, &SidePicker::changed);
  connect(gpu_, &QComboBox::activated, this, &SidePicker::changed);
}

void SidePicker::refresh(bool prefer_other) {
  documents_ = {&own_};
  for (Document* other : own_.others()) {
    if (other->hasSnapshot()) {
      documents_.emplace_back(other);
    }
  }
  capture_->clear();
  int current = prefer_other ? static_cast<int>(documents_.size()) - 1 : 0;
  for (const auto& document : documents_) {
    current = document == picked_ ? capture_->count() : current;
    capture_->addItem(titleOf(*document));
  }
  capture_->setCurrentIndex(current);
  showChoices();
}

Document& SidePicker::chosen() const {
  Document* const document = documents_.at(capture_->currentIndex());
  return document != nullptr && document->hasSnapshot() ? *document : own_;
}

void SidePicker::showChoices() {
  const QSignalBlocker quiet(frame_);
  const Report& report = *chosen().snapshot().whole_report;
  const bool several = report.frames.size() > 1;
  const bool all_frames = frame_->value() == frame_->minimum();
  // The value before the first frame stands for all of them.
  const auto number = [](const FrameSummary& frame) {
    return static_cast<int>(std::min<std::uint32_t>(frame.frame, INT_MAX));
  };
  frame_->setRange(several ? number(report.frames.front()) - 1 : -1, several ? number(report.frames.back()) : -1);
  frame_->setValue(all_frames ? frame_->minimum() : frame_->value());
  frame_->setSpecialValueText(own_.snapshot().scope.frames ? "As scoped" : "All frames");
  frame_->setVisible(several);
  gpu_->setVisible(report.drop_redundant.has_value());
}

void SidePicker::swapWith(SidePicker& other) {
  const auto choices = [](const SidePicker& side) {
    return std::tuple(&side.chosen(), side.choice().frame, side.gpu_->currentIndex());
  };
  for (const auto& [side, taken] : {std::pair(this, choices(other)), std::pair(&other, choices(*this))}) {
    const auto& [document, frame, gpu] = taken;
    const QSignalBlocker quiet(side->frame_);
    side->picked_ = document;
    side->refresh(false);
    side->frame_->setValue(frame ? static_cast<int>(*frame) : side->frame_->minimum());
    side->gpu_->setCurrentIndex(gpu);
  }
  emit changed();
}

ComparedCapture SidePicker::choice() const {
  return {chosen().snapshot(), titleOf(chosen()),
          frame_->value() > frame_->minimum() ? std::optional<std::uint32_t>(frame_->value()) : std::nullopt,
          !gpu_->isHidden() && gpu_->currentIndex() > 0 ? &knownGpus()[gpu_->currentIndex() - 1] : nullptr,
          own_.snapshot().scope};
}

}  // namespace rollscope::ui
