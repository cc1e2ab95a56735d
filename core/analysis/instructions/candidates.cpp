#include "core/analysis/instructions/candidates.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/safe_text.h"

namespace rollscope::isa {
namespace {

// A runtime loads code objects at whole pages.
constexpr std::uint64_t kPageBytes = 4096;

bool canRunAs(const code::Function& function, sqtt::Stage stage) {
  const std::string& own = function.hardware_stage;
  switch (stage) {
    case sqtt::Stage::kPixel:
      return own == "ps";
    case sqtt::Stage::kOtherGraphics:
      return !own.empty() && own != "cs";
    default:
      return !own.empty() && own != "cs" && own != "ps";
  }
}

void addStages(const trace::LoadedCode& code, const Launch& launch, std::vector<Candidate>& found) {
  if (std::find(code.api_hashes.begin(), code.api_hashes.end(), launch.api_hash) == code.api_hashes.end()) {
    return;
  }
  for (const code::Function& function : code.object->functions) {
    if (canRunAs(function, launch.stage)) {
      found.push_back({&code, &function, code.addresses.empty() ? 0 : code.addresses.back()});
    }
  }
}

void addByAddress(const trace::LoadedCode& code, std::uint64_t entry, std::vector<Candidate>& found) {
  const auto starts_there = [&](std::uint64_t address) {
    const code::Function* const function = code.object->functionAt(entry - address);
    return function != nullptr && function->address == entry - address;
  };
  if (const auto address = std::find_if(code.addresses.begin(), code.addresses.end(), starts_there);
      address != code.addresses.end()) {
    found.push_back({&code, code.object->functionAt(entry - *address), *address});
  }
}

void addByPage(const trace::LoadedCode& code, std::uint64_t entry, std::vector<Candidate>& found) {
  for (const code::Function& function : code.object->functions) {
    if ((entry - function.address) % kPageBytes == 0) {
      found.push_back({&code, &function, entry - function.address});
    }
  }
}

}  // namespace

Launch launchOf(const ThreadTrace& trace, const trace::Engine& engine, const sqtt::Wave& wave) {
  const trace::EventWork event = wave.event < trace.events.size() ? trace.events[wave.event] : trace::EventWork();
  const sqtt::Origin origin = sqtt::originOf(engine.stream.generation, wave.source);
  if (origin.stage == sqtt::Stage::kCompute || origin.stage == sqtt::Stage::kAsyncCompute) {
    return {.frame = engine.frame, .entry_address = event.entry_address};
  }
  return {.frame = engine.frame, .api_hash = event.api_hash, .stage = origin.stage, .stage_code = origin.stage_code};
}

std::string Candidate::name() const {
  if (!function->hardware_stage.empty()) {
    return fmt::format("{} {}", code->name,
                       function->api_stage.empty() ? function->hardware_stage : function->api_stage);
  }
  return function->name.empty() ? code->name : validUtf8(function->name);
}

std::vector<Candidate> candidatesFor(const ThreadTrace& trace, const Launch& launch) {
  // A file of its own comes before the copy in a .rgp file, since it may have been built with -g.
  std::array<std::vector<Candidate>, 4> ranks;
  for (const trace::LoadedCode& code : trace.code) {
    if (code.frame.value_or(launch.frame) != launch.frame) {
      continue;
    }
    if (launch.stage != sqtt::Stage::kCompute) {
      addStages(code, launch, ranks[0]);
    } else if (launch.entry_address != 0 && code.addresses.empty()) {
      addByPage(code, launch.entry_address, ranks[code.frame ? 3 : 1]);
    } else {
      addByAddress(code, launch.entry_address, ranks[code.frame ? 2 : 0]);
    }
  }
  std::vector<Candidate> all;
  for (const std::vector<Candidate>& rank : ranks) {
    all.insert(all.end(), rank.begin(), rank.end());
  }
  return all;
}

}  // namespace rollscope::isa
