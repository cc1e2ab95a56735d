// The words for events and findings that tooltips, tables and the details panel share.
#pragma once

#include "ui/document/document.h"

namespace rollscope::ui {

// "vkCmdDrawIndexed #120".
QString eventTitle(const Capture& capture, EventIndex event);

// "depth bias changed", "scissor rewritten, unchanged"; empty if the draw did not roll.
QString rollText(const EventRef& event);

// What an event is and when it ran, without the registers: enough for a tooltip.
RichText eventSummary(const Snapshot& snapshot, EventIndex event, timeline::TimeUnit unit);

// `index` is into Report::frames.
RichText frameSummary(const Document& document, std::size_t index);
// Likewise, for all the frames of the scope.
RichText scopeSummary(const Document& document);

// "navi21 (gfx10.3, virtual)".
QString deviceText(const Capture& capture);

// A sentence of the report, without the backticks that set a command apart in a terminal.
QString reportText(std::string_view sentence);

// The address of an event, for RichText::row; the details panel follows it.
QString eventLink(EventIndex event);

// "modelled, light run", or "measured" for a hardware trace.
QString scheduleBasisText(const Snapshot& snapshot);

// Adds the rows on stalls over a stretch of time, which are modelled even where the times are measured.
void addStallRows(RichText& text, const Document& document, std::uint64_t stalls, std::int64_t stall_cycles,
                  const QString& cost_name, std::int64_t cost_cycles);

// By pipeline: the same for measured work, its folds and their histogram.
QColor workColor(const Capture& capture, EventIndex event);

Tone toneOf(Severity severity);
Tone toneOf(Verdict verdict);

// A badge that names the basis, and explains it in its tooltip.
QWidget* makeBasisBadge(Basis basis);
// Shows and chooses the document's run of the model.
QWidget* makeRunControl(Document& document);

}  // namespace rollscope::ui
