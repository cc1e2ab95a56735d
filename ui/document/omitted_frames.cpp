#include "ui/document/omitted_frames.h"

#include <QHBoxLayout>
#include <QLocale>
#include <QPushButton>
#include <algorithm>

#include "core/load/pager.h"
#include "ui/document/snapshots.h"

namespace rollscope::ui {

bool isFromBlocks(std::string_view table) {
  return findTableType(table)
      .map([](const TableType* type) { return type->made_from != MadeFrom::kReport; })
      .value_or(false);
}

OmittedFrames::OmittedFrames(Document& document)
    : document_(document),
      words_(new ElidedLabel({}, TextStyle::kMuted)),
      read_all_(makeButton({}, ButtonStyle::kLink, [&document] { document.holdScope(); })) {
  row()->setContentsMargins(12, 2, 8, 2);
  row()->addWidget(words_, 1);
  row()->addWidget(read_all_);
  hide();
}

void OmittedFrames::refresh(bool from_blocks) {
  const Snapshot& snapshot = document_.snapshot();
  const Scope::Frames wanted = snapshot.scope.frames.value_or(kAllFrames);
  setVisible(from_blocks && !isInMemory(snapshot, wanted));
  if (isHidden()) {
    return;
  }
  const Scope::Frames held = framesInMemory(snapshot);
  const Scope shown{.frames = Scope::Frames{std::max(held.first, wanted.first), std::min(held.last, wanted.last)}};
  words_->setText("This is a long capture, so this covers only " + toQString(shown.text()) + ".");
  const auto bytes = static_cast<qint64>(Pager::bytesOf(snapshot.pager->pagesOf(wanted.first, wanted.last)));
  read_all_->setText(QString("Show all %1 (about %2 of memory)")
                         .arg(countText(snapshot.report->frames.size(), "frame"),
                              QLocale::c().formattedDataSize(bytes, bytes >> 30 == 0 ? 0 : 1)));
}

}  // namespace rollscope::ui
