// The ways of the Go menu to another event, frame or bookmark.
#pragma once

#include <cstdint>

#include "ui/document/document.h"

class QMenu;
class QWidget;

namespace rollscope::ui {

// To the scope's next or previous event in submission order; with none selected, to the current frame's first.
void stepEvent(Document& document, bool forward);

// To the first frame from this number on, or else the last. A scope that holds nothing of it moves there.
void goToFrame(Document& document, std::uint32_t number);
void askForFrame(Document& document, QWidget* parent);

void toggleBookmark(Document& document);
// Wraps around.
void stepBookmark(Document& document, bool forward);
void addBookmarks(QMenu& menu, Document& document);

}  // namespace rollscope::ui
