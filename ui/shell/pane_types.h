#pragma once

#include <vector>

#include "ui/document/pane.h"

namespace rollscope::ui {

struct PaneType {
  const char* id;  // for --view and Document::showPane()
  const char* title;
  const char* help;
  Pane* (*create)(Document& document);
  // A tab with nothing to show is dimmed. It still opens, and its pane says why it is empty.
  bool (*has_content)(const Snapshot& snapshot) = [](const Snapshot&) { return true; };
  bool shows_events = false;  // findings and search lead to the first such pane with content, or else to Events
  bool details_panel = false;
  bool frame_strip = false;
};

// In the order of their tabs.
const std::vector<PaneType>& paneTypes();

// Its place in that order, or -1.
int paneIndex(const QString& id);

}  // namespace rollscope::ui
