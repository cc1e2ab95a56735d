#include <algorithm>

#include "core/analysis/rolls/draw_state.h"
#include "core/analysis/tables.h"
#include "core/model/terms.h"

namespace rollscope {
namespace {

// A register written in a roll. A roll that names none has one row without it.
struct RollRow {
  EventIndex event = 0;
  bool redundant = false;
  std::optional<pm4::RegisterWrite> write;
};

// Values are decoded a block at a time.
class RollRows {
 public:
  explicit RollRows(std::shared_ptr<const Capture> capture) : capture_(std::move(capture)) {
    for (const auto& block : capture_->blocks) {
      std::size_t rows = ends_.empty() ? 0 : ends_.back();
      for (std::size_t row = 0; block->rolls && capture_->gpu != nullptr && row < block->size(); ++row) {
        rows += block->has(row, kRolled) ? std::max<std::size_t>(block->rolls->setOf(row).written.size(), 1) : 0;
      }
      ends_.push_back(rows);
    }
  }

  std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }

  const RollRow& operator()(std::size_t row) {
    if (row - first_ >= decoded_.size()) {
      const auto end = std::upper_bound(ends_.begin(), ends_.end(), row);
      first_ = end == ends_.begin() ? 0 : *std::prev(end);
      decode(*capture_->blocks[end - ends_.begin()]);
      decoded_.resize(*end - first_);
    }
    return decoded_[row - first_];
  }

 private:
  void decode(const Block& block) {
    decoded_.clear();
    forEachDrawState(
        block, [&](std::size_t row, const std::vector<pm4::RegisterWrite>& writes, const pm4::ContextState&) {
          for (std::size_t i = 0; block.has(row, kRolled) && i < std::max<std::size_t>(writes.size(), 1); ++i) {
            decoded_.push_back({block.first_event + row, block.has(row, kRedundant),
                                writes.empty() ? std::nullopt : std::optional(writes[i])});
          }
          return true;
        });
  }

  std::shared_ptr<const Capture> capture_;
  std::vector<std::size_t> ends_;  // of each block's rows
  std::size_t first_ = 0;
  std::vector<RollRow> decoded_;
};

Cell registerCell(const RollRow& roll, pm4::RegisterValue pm4::RegisterWrite::*side) {
  return roll.write && *roll.write.*side != pm4::kUnknownValue ? Cell(*roll.write.*side) : Cell();
}

}  // namespace

Result<Table> rollTable(const TableSource& source) {
  const Capture& capture = *source.capture;
  if (!capture.trace && std::none_of(capture.blocks.begin(), capture.blocks.end(),
                                     [](const auto& block) { return block->rolls.has_value(); })) {
    return fail(kRollsUnknown);
  }
  const RegisterTable* const registers = capture.gpu != nullptr ? &RegisterTable::of(capture.gpu->family) : nullptr;
  RollRows rows(source.capture);
  using Row = const RollRow&;
  Table table = tableOf<RollRow>(
      rows.size(), rows,
      {{{"event", "Draw", Unit::kNumber}, &RollRow::event},
       {{"redundant", "Redundant", Unit::kFlag, terms::kRedundantRoll}, &RollRow::redundant},
       {{"register", "Register"},
        [registers](Row roll) { return roll.write ? Cell((*registers)[roll.write->reg].name) : Cell(); }},
       {{"before", "Before", Unit::kHex}, [](Row roll) { return registerCell(roll, &pm4::RegisterWrite::before); }},
       {{"after", "After", Unit::kHex}, [](Row roll) { return registerCell(roll, &pm4::RegisterWrite::after); }},
       {{"changed", "Changed", Unit::kFlag},
        [](Row roll) { return roll.write ? Cell(roll.write->changed()) : Cell(); }}});
  table.event = [rows](std::size_t row) mutable { return rows(row).event; };
  table.by_event = true;
  return table;
}

}  // namespace rollscope
