#include "ui/document/scope_actions.h"

#include <QMenu>
#include <algorithm>
#include <bit>

namespace rollscope::ui {
namespace {

constexpr std::string_view kLabelSeparator = " / ";
constexpr qsizetype kLongestPartName = 48;

Cell cellUnder(const Table& table, std::size_t row, std::string_view title) {
  const auto found = std::find_if(table.columns.begin(), table.columns.end(),
                                  [&](const Column& column) { return column.title == title; });
  return found != table.columns.end() ? table.cell(row, found - table.columns.begin()) : Cell();
}

// Tables put words in brackets, such as "(no label)", where there is no name.
std::optional<std::string> nameUnder(const Table& table, std::size_t row, std::string_view title) {
  const std::string_view name = cellUnder(table, row, title).text();
  return name.empty() || name.starts_with("(no ") ? std::nullopt : std::optional<std::string>(name);
}

}  // namespace

Scope narrowed(Scope scope, const Scope& part) {
  if (part.frames) {
    scope.frames = part.frames;
    scope.time_ns.reset();
    scope.pass.reset();
  }
  scope.pass = part.pass ? part.pass : scope.pass;
  scope.time_ns = part.time_ns ? part.time_ns : scope.time_ns;
  scope.label = part.label ? part.label : scope.label;
  scope.pipeline = part.pipeline ? part.pipeline : scope.pipeline;
  return scope;
}

QString partText(const Scope& part) {
  if (!part.label && !part.pipeline) {
    return toQString(part.text());
  }
  QString name =
      part.label ? toQString(*part.label).section(toQString(kLabelSeparator), -1) : toQString(*part.pipeline);
  name = name.simplified();
  name = name.size() > kLongestPartName ? name.left(kLongestPartName - 1) + "…" : name;
  return part.label ? "label " + name : name.startsWith("pipeline ") ? name : "pipeline " + name;
}

Scope partOfFrame(std::uint32_t frame) { return {.frames = Scope::Frames{frame, frame}}; }

std::optional<Scope::Frames> parseFrames(const QString& text) {
  const QStringList ends = text.split('-');
  bool has_first = false;
  bool has_last = true;
  const Scope::Frames frames{ends.first().toUInt(&has_first),
                             ends.last().isEmpty() ? Scope::Frames::kToTheEnd : ends.last().toUInt(&has_last)};
  return ends.size() <= 2 && has_first && has_last && frames.first <= frames.last ? std::optional(frames)
                                                                                  : std::nullopt;
}

std::vector<Scope> partsOfLabel(std::string_view path) {
  constexpr std::size_t kMostParts = 8;
  std::vector<Scope> parts;
  while (!path.empty() && parts.size() < kMostParts) {
    parts.insert(parts.begin(), Scope{.label = std::string(path)});
    const std::size_t cut = path.rfind(kLabelSeparator);
    path = path.substr(0, cut == std::string_view::npos ? 0 : cut);
  }
  return parts;
}

std::vector<Scope> partsOfEvent(const Capture& capture, EventIndex event) {
  const EventRef place = capture.locate(event);
  if (place.block == nullptr) {
    return {};
  }
  const Block& block = *place.block;
  std::vector<Scope> parts = partsOfLabel(capture.names.labelPath(valueAt(block.events.label, place.row)));
  if (const RenderPass* const pass = block.passOf(place.row)) {
    parts.insert(parts.begin(), Scope{.pass = pass->number});
  }
  if (capture.blocks.front()->frame != capture.blocks.back()->frame) {
    parts.insert(parts.begin(), partOfFrame(block.frame));
  }
  if (const PipelineId pipeline = valueAt(block.events.pipeline, place.row)) {
    parts.push_back({.pipeline = capture.names.pipelineName(pipeline)});
  }
  return parts;
}

std::optional<Scope> partOfRow(const Table& table, std::size_t row) {
  if (const auto label = nameUnder(table, row, "Label")) {
    return Scope{.label = label};
  }
  for (const char* title : {"Pipeline", "Kernel"}) {
    if (const auto pipeline = nameUnder(table, row, title)) {
      return Scope{.pipeline = pipeline};
    }
  }
  if (const auto pass = cellUnder(table, row, "Pass").number()) {
    return Scope{.pass = static_cast<std::uint32_t>(*pass)};
  }
  if (const auto frame = cellUnder(table, row, "Frame").number()) {
    return partOfFrame(static_cast<std::uint32_t>(*frame));
  }
  return std::nullopt;
}

std::optional<StateId> causeOfRow(const Table& table, std::size_t row) {
  const StateMask mask = stateMask(cellUnder(table, row, "State").text());
  return mask != 0 ? std::optional(static_cast<StateId>(std::countr_zero(mask))) : std::nullopt;
}

void showEventsOf(Document& document, const Scope& part) {
  document.setScope(narrowed(document.scope(), part), Selection{});
  document.showPane("events");
}

void showRollsOf(Document& document, const QString& cause) {
  document.select({.frame = document.selection().frame, .cause = cause});
  document.showPane("rolls");
}

void addScopeActions(QMenu& menu, Document& document, const std::vector<Scope>& parts) {
  menu.addSeparator();
  for (const Scope& part : parts) {
    if (narrowed(document.scope(), part) != document.scope()) {
      menu.addAction("Only " + partText(part).replace('&', "&&"), &document,
                     [&document, part] { document.setScope(narrowed(document.scope(), part)); });
    }
  }
  if (!document.scope().isWhole()) {
    menu.addAction("The whole capture", &document, [&document] { document.setScope({}); });
  }
  menu.addSeparator();
}

void addEventActions(QMenu& menu, Document& document, EventIndex event) {
  const EventRef place = document.capture().locate(event);
  if (place.block == nullptr) {
    return;
  }
  const auto add_pane = [&](const char* text, const QString& pane) {
    menu.addAction(text, &document, [&document, event, pane] {
      document.select({.event = event});
      document.showPane(pane);
    });
  };
  add_pane("Show in the timeline", {});
  add_pane("Show among the events", "events");
  if (place.block->rolls && place.block->isDraw(place.row)) {
    add_pane("Show its state", "state");
  }
  addScopeActions(menu, document, partsOfEvent(document.capture(), event));
}

}  // namespace rollscope::ui
