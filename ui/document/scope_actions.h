// The ways from a row or a bar to its scope and its events, for links and context menus.
#pragma once

#include <vector>

#include "ui/document/document.h"

class QMenu;

namespace rollscope::ui {

// A *part* is a Scope with one thing set. It takes the place of the same thing in `scope`.
Scope narrowed(Scope scope, const Scope& part);
// "frame 6", "label GBuffer": short enough for a menu.
QString partText(const Scope& part);
Scope partOfFrame(std::uint32_t frame);
// "3-5", "3-" or "3".
std::optional<Scope::Frames> parseFrames(const QString& text);
// "A", "A / B" and "A / B / C", for the last of these.
std::vector<Scope> partsOfLabel(std::string_view path);

// Its frame if there are several, its pass, each label around it, and its pipeline.
std::vector<Scope> partsOfEvent(const Capture& capture, EventIndex event);
// The frame, pass, label or pipeline that a row of any table is about, told by the titles of its columns.
std::optional<Scope> partOfRow(const Table& table, std::size_t row);
// Likewise, the API state.
std::optional<StateId> causeOfRow(const Table& table, std::size_t row);

// Narrows the scope, and brings up its events.
void showEventsOf(Document& document, const Scope& part);
// Brings up the draws that this state or habit made roll.
void showRollsOf(Document& document, const QString& cause);

// "Only frame 6" and so on, but for those that are in force.
void addScopeActions(QMenu& menu, Document& document, const std::vector<Scope>& parts);
// The panes that show the event, and its scopes.
void addEventActions(QMenu& menu, Document& document, EventIndex event);

}  // namespace rollscope::ui
