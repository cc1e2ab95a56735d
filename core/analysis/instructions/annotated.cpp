#include "core/analysis/instructions/annotated.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "capture_format/support/text.h"
#include "core/analysis/instructions/text.h"
#include "core/base/files.h"
#include "core/base/safe_text.h"

namespace rollscope::isa {
namespace {

constexpr std::size_t kMarkedLines = 5;
constexpr double kLeastMarkedShare = 0.02;

// A capture may name any path, so only a plain file of a likely size is read.
std::vector<std::string> linesOfFile(const std::filesystem::path& path) {
  constexpr std::uintmax_t kMostBytes = 4 << 20;
  constexpr std::size_t kLongestLine = 200;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  const SharedBytes bytes = error || size == 0 || size > kMostBytes || path == "-"
                                ? SharedBytes()
                                : platform::readFile(path).value_or(SharedBytes());
  std::vector<std::string> lines;
  for (std::string_view rest = asText(bytes); !rest.empty();) {
    std::string_view line = takeUntil(rest, '\n');
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    lines.push_back(oneLine(validUtf8(std::string(line.substr(0, kLongestLine)))));
  }
  return lines;
}

void addSource(const std::vector<SourcePlace>& sources, AnnotatedCode& code) {
  std::map<std::string, std::vector<std::string>> files;
  for (std::size_t line = 0; line < sources.size(); ++line) {
    const SourcePlace& place = sources[line];
    const std::size_t row = code.row_of_line[line];
    if (place.line == 0 || (!code.listing[row - 1].is_label && place == sources[line - 1])) {
      continue;
    }
    const auto [file, is_new] = files.try_emplace(place.file);
    if (is_new) {
      file->second = linesOfFile(place.file);
    }
    code.source.resize(code.listing.size());
    code.source[row] =
        oneLine(place.text()) + (place.line <= file->second.size() ? "  " + file->second[place.line - 1] : "");
  }
}

RowFigures lineFigures(const code::Instruction& instruction, const LineTimes& times, double waves, double cycles,
                       Per per) {
  const auto hits = static_cast<double>(times.hits);
  const double count = per == Per::kAll ? 1 : per == Per::kWave ? waves : std::max(hits, 1.0);
  return {
      .traced = instruction.traced == code::Traced::kAlways || instruction.type == code::Class::kBarrier || hits > 0,
      .hits = per == Per::kWave ? hits / waves : hits,
      .latency = static_cast<double>(times.latency) / count,
      .stall = static_cast<double>(times.stall) / count,
      .idle = static_cast<double>(times.idle) / count,
      .share = static_cast<double>(times.time) / std::max(cycles, 1.0),
      .taken = instruction.is_conditional && hits > 0 ? std::optional(static_cast<double>(times.taken) / hits)
                                                      : std::nullopt};
}

}  // namespace

AnnotatedCode annotate(const Program& program) {
  std::vector<Place> places;
  addPlaces(program, places);
  const Disassembly assembly = disassemble(places);
  const std::vector<bool> starts = blockStarts(program);
  AnnotatedCode code{.remark = assembly.remark};
  for (const Place& place : places) {
    if (starts[place.line]) {
      code.listing.push_back({.code = labelOf(place.get().address) + ':', .is_label = true});
    }
    code.row_of_line.push_back(code.listing.size());
    code.listing.push_back({assembly.lines[place.line], wordsOf(place)});
    code.line_of_row.resize(code.listing.size(), place.line);
  }
  for (const Place& place : places) {
    if (place.get().target != kNoLine) {
      code.listing[code.row_of_line[place.line]].target = code.row_of_line[place.get().target] - 1;
    }
  }
  addSource(sourcesOf(places), code);
  return code;
}

ShownFigures figuresOf(const AnnotatedCode& code, const KernelTiming& kernel, std::optional<std::size_t> wave,
                       Per per) {
  std::vector<LineTimes> times = wave ? std::vector<LineTimes>(kernel.times.size()) : kernel.times;
  if (wave) {
    walkWave(*kernel.program, kernel.waves[*wave], [&](const Visit& visit) { addVisit(visit, times); });
  }
  const auto waves = static_cast<double>(wave ? 1 : kernel.waves.size());
  const auto cycles = static_cast<double>(wave ? kernel.waves[*wave].cycles() : kernel.wave_cycles);
  ShownFigures shown{.rows = std::vector<RowFigures>(code.listing.size())};
  std::vector<std::int64_t> time_of_row(code.listing.size());
  for (std::size_t row = 0, label = 0; row < shown.rows.size(); ++row) {
    if (code.listing[row].is_label) {
      label = row;
      shown.rows[label].traced = false;
      continue;
    }
    const std::uint32_t line = code.line_of_row[row];
    const RowFigures own = lineFigures(kernel.program->lines()[line].instruction, times[line], waves, cycles, per);
    shown.rows[row] = own;
    shown.rows[label].traced |= own.traced;
    shown.rows[label].hits = std::max(shown.rows[label].hits, own.hits);
    shown.rows[label].share += own.share;
    shown.longest = std::max(shown.longest, own.idle + own.latency);
    time_of_row[row] = own.share >= kLeastMarkedShare ? times[line].time : 0;
  }
  const std::vector<std::uint32_t> hottest = largestOf(time_of_row, kMarkedLines);
  shown.hottest.assign(hottest.begin(), hottest.end());
  return shown;
}

}  // namespace rollscope::isa
