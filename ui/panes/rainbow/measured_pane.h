// The timeline of one frame's draws as any GPU measured them, where there is no context to give them lanes by.
#pragma once

#include <memory>
#include <optional>

#include "ui/document/pane.h"
#include "ui/document/timeline_binding.h"
#include "ui/panes/compute/compute_tracks.h"

namespace rollscope::ui {

class MeasuredPane : public Pane {
 public:
  explicit MeasuredPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  void highlightSelection();

  TimelineView* view_;
  TimelineBinding* binding_;
  std::unique_ptr<ComputeTracks> tracks_;
  std::optional<std::uint32_t> wanted_frame_;  // shown, or being laid out
  bool must_reveal_when_built_ = false;
  Job job_;
};

}  // namespace rollscope::ui
