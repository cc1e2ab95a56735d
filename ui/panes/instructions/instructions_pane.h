// A traced kernel's code with what each instruction cost, for all its waves or for one.
#pragma once

#include <memory>
#include <optional>

#include "core/analysis/instructions/annotated.h"
#include "ui/document/pane.h"

class QComboBox;
class QLabel;
class QStackedWidget;

namespace rollscope::ui {

class EmptyState;
class IsaView;
class SegmentedControl;
class TimelineView;
class WavePicker;

class InstructionsPane : public Pane {
 public:
  explicit InstructionsPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  QWidget* makeTimingPage();
  void askForCode();
  const isa::KernelTiming& kernel() const { return timing_->kernels[kernel_]; }
  void showKernel(std::size_t index, std::optional<std::size_t> wave);
  void showCode(isa::AnnotatedCode code);
  void showWave(std::optional<std::size_t> wave);
  void showFigures();
  void followLine();

  QStackedWidget* pages_;
  EmptyState* absence_;
  QComboBox* kernels_;
  SegmentedControl* waves_;
  SegmentedControl* per_;
  QLabel* bound_;
  QLabel* remarks_;
  IsaView* view_;
  WavePicker* picker_;
  QStackedWidget* wave_side_;
  TimelineView* timeline_;

  std::shared_ptr<const isa::Timing> timing_;
  std::size_t kernel_ = 0;
  std::optional<std::size_t> wave_;
  std::shared_ptr<const isa::AnnotatedCode> code_;  // null while it is made
  isa::ShownFigures figures_;
  Job job_;
};

}  // namespace rollscope::ui
