// Joins what the layer noted of passes and barriers with what packets tell of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/block.h"

namespace rollscope {

struct RowSpan {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

// Barrier commands that follow one another, and the rows among which the driver emitted what they need.
struct BarrierRun {
  std::uint32_t first_command = 0;
  std::uint32_t end_command = 0;
  RowSpan rows;
};

// The first row whose packet is at or after that word.
std::uint32_t rowAtWord(const Block& block, std::uint32_t word);

// `command_rows` has the rows between each command's tags, in order.
std::vector<BarrierRun> findBarrierRuns(const rscap::Batch& batch, std::span<const RowSpan> command_rows,
                                        const Block& block);

// Gives barriers their calls, targets their images, and passes their pictures.
void attachLayerDetails(const rscap::Batch& batch, std::span<const RowSpan> command_rows,
                        std::span<const BarrierRun> runs, Block& block);

}  // namespace rollscope
