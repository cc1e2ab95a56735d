#include "core/analysis/instructions/timing_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "capture_format/support/text.h"
#include "core/analysis/instructions/text.h"
#include "core/analysis/tables.h"

namespace rollscope {
namespace isa {
namespace {

constexpr Basis kTraced = Basis::kMeasured;
constexpr std::size_t kLinesInJson = 10;

struct TimedLine {
  const KernelTiming* kernel = nullptr;
  std::uint32_t line = 0;

  Place place() const { return {kernel->program.get(), line}; }
  const LineTimes& times() const { return kernel->times[line]; }
};

// A table's rows, whose text is worked out when it is first read.
class TimedLines {
 public:
  TimedLines(std::shared_ptr<const Timing> timing, std::vector<TimedLine> lines)
      : rows(std::move(lines)), timing_(std::move(timing)) {}

  const Disassembly& assembly() const {
    std::call_once(disassembled_, [&] { assembly_ = disassemble(places()); });
    return assembly_;
  }
  const std::string& textOf(const TimedLine& row) const { return assembly().lines[&row - rows.data()]; }
  std::string sourceOf(const TimedLine& row) const {
    std::call_once(located_, [&] { sources_ = sourcesOf(places()); });
    return sources_[&row - rows.data()].text();
  }

  const std::vector<TimedLine> rows;

 private:
  std::vector<Place> places() const {
    std::vector<Place> all(rows.size());
    std::transform(rows.begin(), rows.end(), all.begin(), [](const TimedLine& row) { return row.place(); });
    return all;
  }

  std::shared_ptr<const Timing> timing_;
  mutable std::once_flag disassembled_, located_;
  mutable Disassembly assembly_;
  mutable std::vector<SourcePlace> sources_;
};

std::vector<TimedLine> everyLine(const Timing& timing) {
  std::vector<TimedLine> lines;
  for (const KernelTiming& kernel : timing.kernels) {
    for (std::uint32_t line = 0; line < kernel.times.size(); ++line) {
      lines.push_back({&kernel, line});
    }
  }
  return lines;
}

std::string awaitedAddresses(const TimedLine& row) {
  std::vector<std::uint64_t> addresses;
  for (const std::uint32_t line : row.kernel->waits_for[row.line]) {
    addresses.push_back(row.kernel->program->lines()[line].address);
  }
  return fmt::format("{:#x}", fmt::join(addresses, " "));
}

Table lineTable(const std::shared_ptr<const TimedLines>& lines, bool with_text) {
  using enum Unit;
  using Row = const TimedLine&;
  const auto figure = [](std::int64_t LineTimes::*which) { return [which](Row row) { return row.times().*which; }; };
  constexpr auto kSum = Column::Total::kSum;
  std::vector<Field<TimedLine>> fields{
      {{"address", "Address", kText, "In the code object."},
       [](Row row) { return fmt::format("{:#x}", row.place().get().address); }},
      {{"hits", "Hits", kCount, "How often the traced waves ran it.", kTraced, kSum}, figure(&LineTimes::hits)},
      {{"taken", "Taken", kCount, "How often a branch jumped.", kTraced, kSum}, figure(&LineTimes::taken)},
      {{"gap", "Gap", kCount, "Cycles since the wave's previous issue. Gaps add up to the waves' lives.", kTraced,
        kSum},
       figure(&LineTimes::gap)},
      {{"latency", "Latency", kCount, "Cycles of stall and of issue.", kTraced, kSum}, figure(&LineTimes::latency)},
      {{"stall", "Stall", kCount, "Cycles in which it could not issue, or waited.", kTraced, kSum},
       figure(&LineTimes::stall)},
      {{"idle", "Idle", kCount, "Cycles before it in which the wave had nothing ready.", kTraced, kSum},
       figure(&LineTimes::idle)},
      {{"share", "Share", kShare, "Of the lives of its kernel's waves.", kTraced},
       [](Row row) {
         return static_cast<double>(row.times().time) /
                static_cast<double>(std::max<std::int64_t>(row.kernel->wave_cycles, 1));
       }},
      {{"kernel", "Kernel"}, [](Row row) { return std::string_view(row.kernel->name); }},
      {{"size", "", kCount}, [](Row row) { return row.place().get().instruction.size; }},
      {{"class", "Class"}, [](Row row) { return code::className(row.place().get().type()); }},
      {{"waits_for", "Waits for", kText, "The memory instructions that a wait saw finish."}, awaitedAddresses},
      {{"source", "Source"}, [lines](Row row) { return lines->sourceOf(row); }}};
  if (with_text) {
    fields.emplace_back(Column{"instruction", "Instruction"},
                        [lines](Row row) { return std::string_view(lines->textOf(row)); });
    fields.emplace_back(Column{"words", ""}, [](Row row) { return wordsOf(row.place()); });
  }
  Table table = tableOf<TimedLine>(lines, lines->rows, std::move(fields));
  table.order = {"kernel", "address", "instruction", "share"};
  return table;
}

Table kernelTable(const std::shared_ptr<const Timing>& timing) {
  using enum Unit;
  using Row = const KernelTiming&;
  const auto resource = [](auto code::Resources::*which) {
    return [which](Row row) { return row.program->entry().resources.*which; };
  };
  return tableOf<KernelTiming>(timing, timing->kernels,
                               {{{"name", ""}, &KernelTiming::name},
                                {{"waves", "", kCount}, [](Row row) { return row.waves.size(); }},
                                {{"unsound_waves", "", kCount}, &KernelTiming::unsound},
                                {{"cut_off_waves", "", kCount}, &KernelTiming::cut_off},
                                {{"wave_cycles", "", kCount}, &KernelTiming::wave_cycles},
                                {{"hits", "", kCount}, &KernelTiming::hits},
                                {{"bound", ""}, [](Row row) { return row.bound.id; }},
                                {{"summary", ""}, [](Row row) { return std::string_view(row.bound.sentence); }},
                                {{"wave_size", "", kCount}, resource(&code::Resources::wave_size)},
                                {{"vgprs", "", kCount}, resource(&code::Resources::vgprs)},
                                {{"sgprs", "", kCount}, resource(&code::Resources::sgprs)},
                                {{"lds_bytes", "", kCount}, resource(&code::Resources::lds_bytes)},
                                {{"scratch_bytes", "", kCount}, resource(&code::Resources::scratch_bytes)}});
}

}  // namespace

std::string asSentence(const std::string& clause) { return upperCase(clause.substr(0, 1)) + clause.substr(1) + '.'; }

std::string describeKernel(const KernelTiming& kernel) {
  const code::Resources& resources = kernel.program->entry().resources;
  std::string words = fmt::format("{} of {} cycles on average", countOf(kernel.waves.size(), "wave"),
                                  formatCount(nearestWhole(kernel.perWave(kernel.wave_cycles))));
  const auto add = [&](std::optional<std::uint64_t> count, std::string_view what) {
    words += count > 0U ? fmt::format(", {} {}", formatCount(count.value_or(0)), what) : "";
  };
  add(kernel.unsound, "more unsound");
  add(kernel.cut_off, "more cut off");
  add(resources.vgprs, "VGPRs");
  add(resources.sgprs, "SGPRs");
  add(resources.lds_bytes, "bytes of LDS");
  add(resources.scratch_bytes, "bytes of scratch");
  return words;
}

HottestLines hottestLines(const std::shared_ptr<const Timing>& timing, std::size_t count, bool with_text) {
  std::vector<TimedLine> all = everyLine(*timing);
  std::erase_if(all, [](const TimedLine& row) { return row.times().time == 0; });
  std::stable_sort(all.begin(), all.end(),
                   [](const TimedLine& a, const TimedLine& b) { return a.times().time > b.times().time; });
  all.resize(std::min(all.size(), count));
  const auto lines = std::make_shared<const TimedLines>(timing, std::move(all));
  HottestLines hottest{lineTable(lines, with_text), with_text ? lines->assembly().remark : ""};
  hottest.table.title = "Hottest instructions";
  const bool has_source = std::any_of(lines->rows.begin(), lines->rows.end(),
                                      [&](const TimedLine& row) { return !lines->sourceOf(row).empty(); });
  for (Column& column : hottest.table.columns) {
    const std::string& key = column.key;
    if (key == "taken" || key == "gap" || key == "class" || key == "waits_for" || (key == "source" && !has_source) ||
        (key == "kernel" && timing->kernels.size() == 1)) {
      column.title.clear();
    }
  }
  return hottest;
}

Fact timingFact(const std::shared_ptr<const Timing>& timing) {
  Fact::List warnings;
  for (const std::string& warning : timing->warnings) {
    warnings.push_back({"", "", warning});
  }
  const auto count = [](const char* key, std::uint64_t value) {
    return Fact{key, "", static_cast<std::int64_t>(value)};
  };
  return {"instruction_timing", "",
          Fact::Group{{"basis", "", std::string(basisName(kTraced))},
                      timing->absence.empty() ? Fact{"absent_because"} : Fact{"absent_because", "", timing->absence},
                      count("unsound_waves", timing->unsound),
                      count("cut_off_waves", timing->cut_off),
                      count("waves_without_code", timing->without_code),
                      {"warnings", "", warnings},
                      {"kernels", "", kernelTable(timing)},
                      {"hottest", "", hottestLines(timing, kLinesInJson, false).table}}};
}

}  // namespace isa

Result<Table> instructionTable(const TableSource& source) {
  const auto& timing = source.needReport()->instruction_timing;
  if (!timing || timing->kernels.empty()) {
    return fail("it holds no instruction timing: " +
                (timing ? timing->absence : "that comes from .rgp files and thread traces"));
  }
  return isa::lineTable(std::make_shared<const isa::TimedLines>(timing, isa::everyLine(*timing)), true);
}

}  // namespace rollscope
