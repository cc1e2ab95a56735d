// The one list of panes, with what each needs of a capture.
#pragma once

#include <vector>

#include "ui/document/pane.h"

namespace rollscope::ui {

// Something that a capture may lack.
struct Need {
  bool (*met)(const Snapshot& snapshot);
  const char* lack;
  const char* remedy;  // which recording would have it
};

struct PaneType {
  const char* id;  // for --view and Document::showPane()
  const char* group;
  const char* title;
  const char* help;
  Pane* (*create)(Document& document);
  std::vector<const Need*> needs;  // the pane is shown only while all are met, and may rely on them
  bool shows_events = false;       // findings and search lead to the first such pane, or else to Events
  bool details_panel = false;
  bool frame_strip = false;
  bool docks_timeline = false;  // until the user lays it out otherwise

  // The first need that is not met, or null.
  const Need* lackIn(const Snapshot& snapshot) const;
  bool fits(const Snapshot& snapshot) const { return lackIn(snapshot) == nullptr; }
};

// In the order of the list at the window's side, a group after another.
const std::vector<PaneType>& paneTypes();

// Its place in that order, or -1.
int paneIndex(const QString& id);

}  // namespace rollscope::ui
