#include "ui/panes/instructions/timing_columns.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "capture_format/support/text.h"
#include "ui/widgets/timeline/interval_track.h"

namespace rollscope::ui {
namespace {

QColor idleColor() { return theme().neutral; }
QColor stallColor() { return theme().tone(Tone::kWarning); }
QColor issueColor() { return theme().accent; }

QString meanText(double mean) {
  return toQString(timeline::groupDigits(mean, mean < 100 && mean != std::round(mean) ? 1 : 0));
}

QString shareText(double share) { return toQString(formatShare(share, 1)).replace("under ", "<"); }

void paintLatency(QPainter& painter, const QRect& box, const isa::RowFigures& row, double longest) {
  QRectF part = QRectF(box).adjusted(0, 3, 0, -3);
  for (const auto& [cycles, color] : {std::pair(row.idle, idleColor()), std::pair(row.stall, stallColor()),
                                      std::pair(row.latency - row.stall, issueColor())}) {
    if (cycles > 0) {
      part.setWidth(std::max((box.width() - 2) * cycles / longest, 1.0));
      painter.fillRect(part, color);
      part.moveLeft(part.right());
    }
  }
}

}  // namespace

std::vector<IsaColumn> timingColumns(const isa::Program& program, const isa::AnnotatedCode& code,
                                     const isa::ShownFigures& figures) {
  const auto ran = [&figures](std::size_t row) { return figures.rows[row].hits > 0; };
  const auto if_instruction = [&code](std::size_t row, const QString& text) {
    return code.listing[row].is_label ? QString() : text;
  };
  std::vector<IsaColumn> columns{
      {.title = "Address",
       .width_digits = 7,
       .text =
           [&, if_instruction](std::size_t row) {
             return if_instruction(row, "0x" + QString::number(program.lines()[code.line_of_row[row]].address, 16));
           }},
      {.title = "Hits",
       .help = "How often the traced waves ran it. Hints and exports leave no token, and have none.",
       .width_digits = 9,
       .text =
           [&figures](std::size_t row) {
             return figures.rows[row].traced ? meanText(figures.rows[row].hits) : QString();
           }},
      {.title = "Share",
       .help = "Of the waves' time. Beside a label, that of its whole block.",
       .width_digits = 5,
       .text = [&figures, ran](std::size_t row) { return ran(row) ? shareText(figures.rows[row].share) : QString(); }},
      {.title = "Latency",
       .help = "Measured cycles of stall and of issue.",
       .width_digits = 11,
       .text =
           [&figures, ran, if_instruction](std::size_t row) {
             return if_instruction(row, ran(row) ? meanText(figures.rows[row].latency) : QString());
           }},
      {.title = "Idle, stall, issue",
       .help = "Idle: the wave had nothing ready. Stall: it could not issue this, or waited here. Issue: it ran.",
       .width_digits = 18,
       .text = [](std::size_t) { return QString(); },
       .paint = [&figures](QPainter& painter, const QRect& box,
                           std::size_t row) { paintLatency(painter, box, figures.rows[row], figures.longest); },
       .alignment = Qt::AlignLeft},
      {.title = "Taken",
       .help = "How often a conditional branch jumped.",
       .width_digits = 5,
       .text = [&figures](std::size_t row) {
         const std::optional<double> taken = figures.rows[row].taken;
         return taken ? shareText(*taken) : QString();
       }}};
  if (!code.source.empty()) {
    columns.push_back({.title = "Source",
                       .width_digits = 30,
                       .text = [&code](std::size_t row) { return toQString(code.source[row]); },
                       .alignment = Qt::AlignLeft,
                       .after_code = true});
  }
  return columns;
}

std::vector<Legend::Entry> latencyLegend() {
  return {{"Idle", idleColor}, {"Stall", stallColor}, {"Issue", issueColor}};
}

Tracks instructionTracks(const std::shared_ptr<const isa::WaveLanes>& lanes,
                         const std::shared_ptr<const isa::AnnotatedCode>& code) {
  Tracks tracks;
  const auto text_of = [code](ItemId line) { return toQString(code->listing[code->row_of_line[line]].code); };
  for (std::size_t index = 0; index < lanes->size(); ++index) {
    if ((*lanes)[index].rows().empty()) {
      continue;
    }
    const auto word = static_cast<IsaWord>(index);
    const std::string_view name = isaClassName(word);
    const auto track =
        std::make_shared<IntervalTrack>(toQString(upperCase(name.substr(0, 1)).append(name.substr(1))),
                                        std::shared_ptr<const timeline::LaneStack>(lanes, &(*lanes)[index]));
    track->swatch = [word] { return isaColor(word); };
    track->noun = "instruction";
    track->row_height = 14;
    track->max_growth = 8;
    track->label = text_of;
    track->describe = [text_of](const TrackItem& item, const timeline::TimeFormat& format) {
      return RichText()
          .title(text_of(item.id))
          .row("Start", toQString(format.position(item.range.begin, 1)))
          .row("Latency", countText(item.range.length(), "cycle"));
    };
    tracks.push_back(track);
  }
  return tracks;
}

}  // namespace rollscope::ui
