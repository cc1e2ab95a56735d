#include "ui/document/trend_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "ui/document/snapshots.h"

namespace rollscope::ui {
namespace {

// Under `title`, the first few of `changes`, which come with the largest first.
template <typename Change, typename Side>
void addLargest(RichText& text, const QString& title, const std::vector<Change>& changes, const Side& side) {
  constexpr std::size_t kMostListed = 3;
  if (!changes.empty()) {
    text.subheading(title);
  }
  for (const Change& change : std::span(changes).first(std::min(changes.size(), kMostListed))) {
    text.change(toQString(change.name), side(change, false), side(change, true));
  }
}

void addGroupChanges(RichText& text, const Document& document, const Diff& diff) {
  if (diff.time && diff.time->basis != Basis::kModelled) {
    const auto time = [&](const GroupTimeChange& change, bool after) {
      const std::optional<double> ns = after ? change.after_ns : change.before_ns;
      return ns ? document.nanosecondsText(std::llround(*ns)) : QString("none");
    };
    addLargest(text, "Time by label", diff.time->labels, time);
    addLargest(text, "Time by kernel", diff.time->kernels, time);
    addLargest(text, "Time by pipeline", diff.time->pipelines, time);
  }
  const auto rolls = [](const CostChange& change, bool after) {
    return countText((after ? change.after : change.before).rolls);
  };
  addLargest(text, "Rolls by label", diff.labels, rolls);
  addLargest(text, "Rolls by state", diff.causes, rolls);
}

}  // namespace

QString figureName(FrameFigure figure) {
  constexpr std::array kNames{"Modelled loss", "Measured time", "Rolls", "Events"};
  return kNames.at(static_cast<std::size_t>(figure));
}

QString figureText(const Document& document, FrameFigure figure, std::int64_t value) {
  return figure == FrameFigure::kLoss       ? document.cyclesText(value)
         : figure == FrameFigure::kMeasured ? document.nanosecondsText(value)
                                            : countText(value);
}

std::optional<Outlier> outlierAt(const Snapshot& snapshot, std::uint32_t number) {
  const Report& whole = *snapshot.whole_report;
  const std::optional<std::size_t> place = placeOfFrame(whole, number);
  if (!place) {
    return std::nullopt;
  }
  const std::optional<FrameTrend> trend = trendBrokenBy(whole, *place, snapshot.run);
  return trend ? std::optional(Outlier{*trend, whole.frames[*place], whole.frames[trend->median_frame]}) : std::nullopt;
}

Outlier explained(const Snapshot& snapshot, Outlier outlier) {
  const auto report_on = [&](const FrameSummary& frame) {
    return reportOn(snapshot, {.frames = Scope::Frames{frame.frame, frame.frame}});
  };
  const Result<Report> median = report_on(outlier.median);
  const Result<Report> own = report_on(outlier.frame);
  if (median && own) {
    outlier.diff = compare(*median, *own);
  }
  return outlier;
}

RichText outlierText(const Document& document, const Outlier& outlier) {
  const Snapshot& snapshot = document.snapshot();
  RichText text;
  text.heading("An outlier in " + figureName(outlier.trend.figure).toLower());
  text.note(QString("From the median frame, %1, to this one:").arg(outlier.median.frame));
  for (const FrameFigure figure : figuresOf(*snapshot.whole_report)) {
    const auto usual = valueOf(outlier.median, figure, snapshot.run);
    const auto own = valueOf(outlier.frame, figure, snapshot.run);
    if (usual && own && *usual == *own) {
      text.change(figureName(figure), figureText(document, figure, *own), "the same");
    } else if (usual && own) {
      text.change(figureName(figure), figureText(document, figure, *usual), figureText(document, figure, *own));
    }
  }
  if (outlier.diff) {
    addGroupChanges(text, document, *outlier.diff);
  }
  return text;
}

}  // namespace rollscope::ui
