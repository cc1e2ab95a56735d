#include "core/analysis/rolls/draw_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

RegisterDetail detailOf(const pm4::RegisterWrite& write, Family family) {
  const Register& reg = RegisterTable::of(family)[write.reg];
  RegisterDetail detail{reg.name, write};
  for (const RegisterField& field : reg.fields) {
    detail.fields.push_back({std::string(field.name), field.state, reg.describe(field, write.before),
                             reg.describe(field, write.after), (write.changedBits() & field.mask) != 0});
  }
  return detail;
}

}  // namespace

void forEachDrawState(const Block& block, const DrawVisitor& visit) {
  if (!block.rolls) {
    return;
  }
  pm4::ContextState state;
  state.replay(block.rolls->checkpoint);
  std::vector<pm4::RegisterWrite> writes;
  std::size_t row = 0;
  bool going = true;
  pm4::forEachPacket(block.rolls->packets, [&](const pm4::Packet& packet) {
    if (!going) {
      return;
    }
    if (pm4::roleOf(packet.opcode) != pm4::Role::kDraw) {
      state.apply(packet);
      return;
    }
    writes.clear();
    state.draw([&](const pm4::RegisterWrite& write) { writes.push_back(write); });
    while (row < block.size() && !block.isDraw(row)) {
      ++row;
    }
    going = row < block.size() && visit(row++, writes, state);
  });
}

std::vector<RegisterDetail> rollDetail(const Block& block, std::size_t row, Family family) {
  std::vector<RegisterDetail> details;
  forEachDrawState(block, [&](std::size_t at, const auto& writes, const pm4::ContextState&) {
    for (std::size_t i = 0; at == row && i < writes.size(); ++i) {
      details.push_back(detailOf(writes[i], family));
    }
    return at < row;
  });
  std::stable_partition(details.begin(), details.end(),
                        [](const RegisterDetail& detail) { return detail.values.changed(); });
  return details;
}

std::vector<RegisterDetail> stateInForce(const Block& block, std::size_t row, Family family) {
  std::vector<RegisterDetail> details;
  forEachDrawState(block, [&](std::size_t at, const auto& writes, const pm4::ContextState& state) {
    auto write = writes.begin();
    for (RegisterId reg = 0; at == row && reg < pm4::kContextRegisters; ++reg) {
      if (write != writes.end() && write->reg == reg) {
        details.push_back(detailOf(*write++, family));
      } else if (state.value(reg) != pm4::kUnknownValue) {
        details.push_back(detailOf({reg, state.value(reg), state.value(reg)}, family));
      }
    }
    return at < row;
  });
  return details;
}

std::string describeStates(StateMask states, std::size_t at_most) {
  const auto total = static_cast<std::size_t>(std::popcount(states));
  std::string text;
  std::size_t named = 0;
  forEachState(states, [&](StateId state) {
    if (named < at_most) {
      text.append(named == 0 ? "" : (named + 1 == total ? " and " : ", ")).append(apiStates()[state].words);
      ++named;
    }
  });
  return named < total ? fmt::format("{} and {} more", text, total - named) : text;
}

std::string describeChange(Api api, const StateChange& change, std::size_t at_most) {
  // More than this change alike only where all state is set anew.
  constexpr int kMostFromCalls = 12;
  const std::string calls = std::popcount(change.states) > kMostFromCalls ? "" : describeApiCalls(api, change, at_most);
  return calls.empty() ? describeStates(change.states, at_most) : calls;
}

bool sharePixelShader(const Names& names, PipelineId a, PipelineId b) {
  const auto shader = [&](PipelineId id) {
    std::string_view rest = textAfter(names.text(names.pipeline(id).name), "FS_");
    return takeUntil(rest, ' ');
  };
  return !shader(a).empty() && shader(a) == shader(b);
}

}  // namespace rollscope
