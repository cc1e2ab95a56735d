#include "core/output/waves_csv.h"

#include <charconv>
#include <string>

namespace rollscope::trace {
namespace {

void appendCell(std::string& row, std::uint64_t value, bool known = true) {
  std::array<char, 24> digits{};
  row.append(digits.data(), known ? std::to_chars(digits.begin(), digits.end(), value).ptr : digits.data()) += ',';
}

void appendWave(std::string& row, const sqtt::Wave& wave, const Engine& engine, Clock clock) {
  appendCell(row, engine.shader_engine);
  appendCell(row, wave.cu);
  appendCell(row, wave.simd);
  appendCell(row, wave.slot);
  appendCell(row, wave.start_cycles, wave.has_start);
  appendCell(row, wave.end_cycles, wave.has_end);
  appendCell(row, clock.toNs(engine.clock.timeOf(wave.start_cycles)), wave.has_start);
  appendCell(row, clock.toNs(engine.clock.timeOf(wave.end_cycles)), wave.has_end);
  appendCell(row, engine.frame);
  appendCell(row, wave.event, wave.event != sqtt::kNoEvent);
  row.append(wave.has_start ? sqtt::stageName(sqtt::originOf(engine.stream.generation, wave.source).stage) : "") += ',';
  appendCell(row, wave.lanes, wave.lanes != 0);
}

}  // namespace

void writeWavesCsv(const ThreadTrace& trace, const std::function<void(std::string_view)>& write) {
  constexpr std::size_t kFlushBytes = 1 << 16;
  std::string text = "se,cu,simd,slot,start_cycles,end_cycles,start_ns,end_ns,frame,event,stage,lanes";
  for (std::size_t category = 0; category < sqtt::kCategoryCount; ++category) {
    text.append(",").append(sqtt::categoryName(static_cast<sqtt::Category>(category)));
  }
  text += '\n';
  for (const Engine& engine : trace.engines) {
    auto traced = engine.stream.traced_waves.begin();
    std::uint32_t index = 0;
    for (const sqtt::Wave& wave : engine.stream.waves) {
      appendWave(text, wave, engine, trace.clock);
      if (traced != engine.stream.traced_waves.end() && traced->wave == index) {
        for (const std::uint32_t count : (traced++)->instructions) {
          appendCell(text, count);
        }
      } else {
        text.append(sqtt::kCategoryCount, ',');
      }
      text.back() = '\n';
      ++index;
      if (text.size() >= kFlushBytes) {
        write(text);
        text.clear();
      }
    }
  }
  write(text);
}

}  // namespace rollscope::trace
