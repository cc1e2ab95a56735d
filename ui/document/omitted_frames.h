// The line above a table or a timeline of a paged capture that says which frames it covers, and offers to read the
// others.
#pragma once

#include <string_view>

#include "ui/document/document.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

// Whether the table with this id lists what is in blocks, and not in the report.
bool isFromBlocks(std::string_view table);

class OmittedFrames : public PaneBar {
 public:
  explicit OmittedFrames(Document& document);

  // It hides if what it heads is not made from blocks, or all of the scope is in memory.
  void refresh(bool from_blocks);

 private:
  Document& document_;
  QLabel* words_;
  QPushButton* read_all_;
};

}  // namespace rollscope::ui
