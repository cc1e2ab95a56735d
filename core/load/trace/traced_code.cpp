#include "core/load/trace/traced_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "capture_format/sqtt/markers/rocm.h"
#include "capture_format/support/text.h"
#include "core/base/safe_text.h"

namespace rollscope::trace {
namespace {

void addRocmAddresses(const sqtt::EngineTrace& stream, std::vector<LoadedCode>& code) {
  std::multimap<std::uint64_t, std::vector<std::uint64_t>*> addresses_of_id;
  for (LoadedCode& file : code) {
    if (const auto id = leadingInteger<std::uint64_t>(textAfter(file.name, "code_object_id_")); id && !file.frame) {
      addresses_of_id.emplace(*id, &file.addresses);
    }
  }
  if (addresses_of_id.empty()) {
    return;
  }
  for (const markers::RocmLoad& load : markers::rocmLoads(stream)) {
    for (auto [entry, end] = addresses_of_id.equal_range(load.id); entry != end; ++entry) {
      if (entry->second->empty() || entry->second->back() != load.address) {
        entry->second->push_back(load.address);
      }
    }
  }
}

}  // namespace

std::vector<LoadedCode> takeCodeFiles(std::vector<TraceFile>& files, std::vector<rscap::Note>& notes) {
  std::vector<LoadedCode> code;
  for (const TraceFile& file : files) {
    if (!file.isCode()) {
      continue;
    }
    if (auto object = code::readCodeObject(file.bytes)) {
      code.push_back({std::make_shared<const code::CodeObject>(std::move(*object)), validUtf8(file.name)});
    } else {
      notes.push_back({false, fmt::format("{} is left out: {}", file.name, object.error().message)});
    }
  }
  std::erase_if(files, [](const TraceFile& file) { return file.isCode(); });
  return code;
}

void addRunsCode(const TracedRun& traced, std::uint32_t frame, std::vector<LoadedCode>& code) {
  for (const Engine& engine : traced.engines) {
    addRocmAddresses(engine.stream, code);
  }
  std::multimap<std::uint64_t, const rgp::Pipeline*> pipelines;
  for (const rgp::Pipeline& pipeline : traced.profile.pipelines) {
    pipelines.emplace(pipeline.hash, &pipeline);
  }
  for (const rgp::Code& stored : traced.profile.code) {
    LoadedCode& loaded = code.emplace_back(LoadedCode{stored.object, "", frame, stored.addresses});
    for (auto [entry, end] = pipelines.equal_range(stored.hash); entry != end; entry = pipelines.erase(entry)) {
      loaded.api_hashes.push_back(entry->second->api_hash);
      loaded.name = loaded.name.empty() ? validUtf8(entry->second->name) : loaded.name;
    }
    if (loaded.api_hashes.empty()) {
      loaded.api_hashes = {stored.hash};
    }
    if (loaded.name.empty()) {
      loaded.name = fmt::format("pipeline {:016x}", loaded.api_hashes.front());
    }
  }
}

void markLosses(sqtt::EngineTrace& stream) {
  if (stream.wave_steps.empty() || stream.lost_packets.count == 0) {
    return;
  }
  std::vector<std::uint64_t> losses;
  for (const sqtt::Token& token : stream.tokens) {
    if (token.kind == sqtt::Token::Kind::kPacketsLost) {
      losses.push_back(token.cycles);
    }
  }
  for (sqtt::WaveSteps& traced : stream.wave_steps) {
    const sqtt::Wave& wave = stream.waves[traced.wave];
    const auto next = std::lower_bound(losses.begin(), losses.end(), wave.start_cycles);
    traced.broken |= next != losses.end() && *next <= wave.end_cycles;
  }
}

}  // namespace rollscope::trace
