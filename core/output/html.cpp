#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "core/analysis/analyzer.h"
#include "core/base/safe_text.h"
#include "core/base/units.h"
#include "core/model/worst_frame.h"
#include "core/output/page.h"
#include "core/output/picture_gallery.h"
#include "core/output/svg_timeline.h"

namespace rollscope {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1c2026; --dim: #5b6470; --line: #dfe2e7 }
@media (prefers-color-scheme: dark) { :root { --page: #15181d; --card: #1f232a; --ink: #e6e9ee; --dim: #9aa3b0; --line: #343a44 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em; background: var(--page); color: var(--ink) }
h1 { font-size: 1.4em; margin: 0; overflow-wrap: anywhere } h2 { font-size: 1.05em; margin: 0 0 .4em } p { margin: .4em 0; overflow-wrap: anywhere }
small, th, header p { color: var(--dim); font-weight: normal }
section { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: .9em 1.1em; margin: .8em 0; overflow-x: auto }
.good { border-left: 5px solid #1a9a6c } .warning { border-left: 5px solid #e09b00 } .bad { border-left: 5px solid #d23b44 }
table { border-collapse: collapse; min-width: 40% } td { border-top: 1px solid var(--line) }
td, th { padding: .2em 0 .2em 2em; text-align: right; font-variant-numeric: tabular-nums }
td:first-child, th:first-child { padding-left: 0 } .t { text-align: left }
svg text { font-size: 12px; fill: var(--dim) } .lane { fill: var(--page) } .stall { fill: url(#hatch) }
.c0 { fill: #8a93a0 } .c1 { fill: #d55e00 } .c2 { fill: #e69f00 } .c3 { fill: #d9c91e }
.c4 { fill: #009e73 } .c5 { fill: #56b4e9 } .c6 { fill: #0072b2 } .c7 { fill: #cc79a7 }
.bar { width: 100%; height: 28px; border-radius: 4px } .key { width: .8em; height: .8em; margin-right: .5em }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 1em }
figure { margin: 0; overflow-wrap: anywhere } img { display: block; width: 100%; aspect-ratio: 4 / 3; object-fit: contain; background: var(--page); border-radius: 4px }
</style>
)";

std::string cellHtml(std::string_view tag, const Column& column, std::string_view text) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, column.unit == Unit::kText ? " class=t" : "", escapeHtml(text));
}

std::string barHtml(const std::vector<BarPart>& bar) {
  std::string parts;
  std::string legend;
  double left = 0;
  for (std::size_t index = 0; index < bar.size(); ++index) {
    const BarPart& part = bar[index];
    const std::size_t colour = part.pass ? 1 + index * 3 % kBarPasses : 0;  // neighbours differ in hue
    parts += fmt::format(R"(<rect class="c{}" x="{:.2f}%" width="{:.2f}%" height="100%"><title>{}</title></rect>)",
                         colour, left * 100, part.share * 100, escapeHtml(part.name));
    legend += fmt::format(
        R"(<tr><td class=t><svg class="key"><rect class="c{}" width="100%" height="100%"/></svg>{}</td><td>{}</td><td>{}</td></tr>)",
        colour, escapeHtml(part.name), part.value, escapeHtml(formatShare(part.share, 1)));
    left += part.share;
  }
  return fmt::format(R"(<svg class="bar" role="img" aria-label="Passes">{}</svg><table>{}</table>)", parts, legend);
}

std::string headingHtml(const Section& section) {
  constexpr std::string_view kToneClasses[] = {"plain", "good", "warning", "bad"};
  return fmt::format("<section class=\"{}\"><h2>{} <small>{}</small></h2>\n",
                     kToneClasses[static_cast<std::size_t>(section.tone)], escapeHtml(section.heading),
                     escapeHtml(section.aside));
}

std::string tableStartHtml(const Table& table) {
  std::string titles;
  for (const std::size_t column : table.shownColumns()) {
    titles += cellHtml("th", table.columns[column], table.columns[column].title);
  }
  return table.is_pairs || titles.empty() ? "<table>" : "<table><tr>" + titles + "</tr>\n";
}

void writeRowsHtml(const Table& table, const WriteOut& write) {
  const std::vector<std::size_t> shown = table.shownColumns();
  for (std::size_t row = 0; row < table.rows; ++row) {
    std::string html = "<tr>";
    for (const std::size_t column : shown) {
      html += cellHtml("td", table.columns[column], cellText(table.columns[column], table.cell(row, column)));
    }
    write(html + "</tr>\n");
  }
}

std::string sectionHtml(const Section& section) {
  std::string html = headingHtml(section);
  html += section.bar.empty() ? "" : barHtml(section.bar);
  if (section.table) {
    html += tableStartHtml(*section.table);
    writeRowsHtml(*section.table, [&](std::string_view row) { html += row; });
    html += "</table>";
  }
  for (const std::string& paragraph : section.paragraphs) {
    html += fmt::format("<p>{}</p>", escapeHtml(paragraph));
    if (&paragraph == section.paragraphs.data() && !section.listing.empty()) {
      html += fmt::format("<pre>{}</pre>", escapeHtml(fmt::to_string(fmt::join(section.listing, "\n"))));
    }
  }
  return html + "</section>\n";
}

// The file is for other people, who have no use for the author's folders.
Capture withoutFolders(Capture capture) {
  capture.file.erase(capture.file.find_last_not_of('/') + 1);
  capture.file.erase(0, capture.file.find_last_of('/') + 1);
  return capture;
}

std::string openingHtml(const Capture& capture, const std::string& title) {
  return fmt::format("{0}<title>{1} - Rollscope</title></head><body>\n<header><h1>{1}</h1><p>{2}</p></header>\n", kHead,
                     escapeHtml(title), escapeHtml(describeSource(capture)));
}

void writeReportHtml(const Capture& capture, const Report& report, const ExportOptions& options,
                     const WriteOut& write) {
  const Page page = reportPage(capture, report);
  write(openingHtml(capture, page.title));
  const auto first_table = std::find_if(page.sections.begin(), page.sections.end(),
                                        [](const Section& section) { return section.table.has_value(); });
  for (auto section = page.sections.begin(); section != page.sections.end(); ++section) {
    if (section == first_table) {
      write(svgTimeline(capture, options, worstFrameNumber(report)));
      write(pictureGallery(capture, options, worstFrameNumber(report)));
    }
    write(sectionHtml(*section));
  }
  Section notes{.heading = "Notes"};
  for (const rscap::Note& note : capture.notes) {
    notes.paragraphs.push_back(note.text);
  }
  write(notes.paragraphs.empty() ? "" : sectionHtml(notes));
  write("</body></html>\n");
}

}  // namespace

// Which columns people are shown is known only at the end, so a table in several pieces is read twice.
Status writeTableHtml(const ReadRows& read, const WriteOut& write) {
  Table shape;
  std::size_t pieces = 0;
  const auto write_rows = [&](const Capture& /*part*/, Table rows, bool /*is_last*/) {
    rows.columns = shape.columns;
    writeRowsHtml(rows, write);
  };
  const auto survey = [&](const Capture& part, const Table& rows, bool is_last) {
    if (pieces++ == 0) {
      shape = {.title = rows.title, .columns = rows.columns, .order = rows.order, .is_pairs = rows.is_pairs};
    }
    for (std::size_t column = 0; column < rows.columns.size(); ++column) {
      if (shape.columns[column].title.empty()) {
        shape.columns[column] = rows.columns[column];
      }
    }
    if (is_last) {
      write(openingHtml(part, withoutFolders(part).file) + headingHtml(tableSection(shape)) + tableStartHtml(shape));
    }
    if (is_last && pieces == 1) {
      write_rows(part, rows, is_last);
    }
  };
  return read(survey).and_then([&] { return pieces > 1 ? read(write_rows) : Status(); }).map([&] {
    write("</table></section>\n</body></html>\n");
  });
}

Status writeHtml(const ReadParts& read, const ExportOptions& options, const WriteOut& write) {
  std::optional<std::uint32_t> pictured;
  const auto read_renamed = [&](const TakePart& take) {
    return read([&](const Capture& part, bool is_last) {
      pictured = pictured ? pictured : firstPicturedFrame(part, options);
      return is_last ? take(withoutFolders(part), true) : take(part, false);
    });
  };
  return analyzeParts(read_renamed, options.settings, options.scope, options.run).and_then([&](Analysed&& analysed) {
    const std::uint32_t worst = worstFrameNumber(analysed.report);
    return keepFrames(read, {worst, pictured.value_or(worst)}, analysed.capture).map([&] {
      writeReportHtml(analysed.capture, analysed.report, options, write);
    });
  });
}

}  // namespace rollscope
