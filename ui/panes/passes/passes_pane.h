// The render passes, and the targets, barriers, costliest work and picture of one.
#pragma once

#include <optional>

#include "ui/document/pane.h"

class QVBoxLayout;

namespace rollscope::ui {

class ElidedLabel;
class PictureView;
class SegmentedControl;
class TableWidget;

class PassesPane : public Pane {
 public:
  explicit PassesPane(Document& document);

 protected:
  void rebuild() override;
  bool showsAllBlocks() const override { return true; }
  void showSelection(bool reveal) override;

 private:
  void choosePass();
  void listParts();
  void showPicture(std::optional<EventIndex> first_event);

  QVBoxLayout* bar_place_;
  TableWidget* passes_;
  ElidedLabel* caption_;
  SegmentedControl* topic_;
  SegmentedControl* reach_;
  TableWidget* parts_;
  PictureView* picture_;
  std::optional<std::uint32_t> chosen_;
};

}  // namespace rollscope::ui
