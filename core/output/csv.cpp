#include <fmt/format.h>

#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/rolls/scheduler.h"
#include "core/base/safe_text.h"
#include "core/model/event_times.h"
#include "core/output/export.h"

namespace rollscope {
namespace {

template <typename T>
std::string numberCell(const std::optional<T>& value) {
  return value ? std::to_string(*value) : std::string();
}

std::string registerCell(pm4::RegisterValue value) {
  return value == pm4::kUnknownValue ? std::string() : fmt::format("{:#010x}", value);
}

std::string sizeCells(const Block& block, std::size_t row) {
  const rscap::Commands& events = block.events;
  if (events.size_x.empty() || events.kind[row] == EventKind::kBarrier || block.has(row, rscap::kSizeUnknown)) {
    return ",,";
  }
  return fmt::format("{},{},{}", events.size_x[row], valueAt(events.size_y, row),
                     block.isDraw(row) ? "" : std::to_string(valueAt(events.size_z, row)));
}

}  // namespace

void writeEventsCsv(const Capture& capture, const ExportOptions& options, const WriteOut& write) {
  write(
      "index,frame,kind,name,label,context,start_ns,end_ns,stall_ns,basis,run,pipeline,rolled,redundant,size_x,size_y,"
      "size_z\n");
  Scheduler scheduler(options.settings, options.run);
  const std::int64_t origin_ns = measuredOriginNs(capture);
  const Names& names = capture.names;
  for (const auto& block : capture.blocks) {
    const auto schedule = scheduler.next(capture, *block);
    const std::string_view run = !canModel(capture, *block) ? "" : (options.run == Run::kLight ? "light" : "heavy");
    const rscap::Commands& events = block->events;
    for (std::size_t row = 0; row < block->size(); ++row) {
      const EventTimes times = eventTimes(*block, schedule.get(), row, origin_ns);
      const auto flag = [&](std::uint16_t which) {
        return block->rolls && block->isDraw(row) ? (block->has(row, which) ? "1" : "0") : "";
      };
      write(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", block->first_event + row, block->frame,
                        kindName(events.kind[row]), csvCell(names.text(valueAt(events.name, row))),
                        csvCell(names.labelPath(valueAt(events.label, row))), numberCell(times.context),
                        numberCell(times.start_ns), numberCell(times.end_ns), numberCell(times.stall_ns),
                        basisName(times.basis.value_or(Basis::kExact)), run,
                        csvCell(names.pipelineName(valueAt(events.pipeline, row))), flag(kRolled), flag(kRedundant),
                        sizeCells(*block, row)));
    }
  }
}

void writeRollsCsv(const Capture& capture, const WriteOut& write) {
  write("event,redundant,register,before,after,changed\n");
  if (capture.gpu == nullptr) {
    return;
  }
  const RegisterTable& registers = RegisterTable::of(capture.gpu->family);
  for (const auto& block : capture.blocks) {
    forEachDrawState(
        *block, [&](std::size_t row, const std::vector<pm4::RegisterWrite>& writes, const pm4::ContextState&) {
          if (!block->has(row, kRolled)) {
            return true;
          }
          const std::string roll = fmt::format("{},{:d}", block->first_event + row, block->has(row, kRedundant));
          for (const pm4::RegisterWrite& change : writes) {
            write(fmt::format("{},{},{},{},{:d}\n", roll, registers[change.reg].name, registerCell(change.before),
                              registerCell(change.after), change.changed()));
          }
          if (writes.empty()) {
            write(roll + ",,,,\n");
          }
          return true;
        });
  }
}

}  // namespace rollscope
