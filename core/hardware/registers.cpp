#include "core/hardware/registers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

constexpr std::pair<std::string_view, std::string_view> kTableTexts[] = {
#include "register_tables.inc"
};

using EnumTexts = std::map<std::string_view, std::string_view>;

unsigned takeNumber(std::string_view& text, char separator) {
  return parseInteger<unsigned>(takeUntil(text, separator)).value_or(0);
}

std::vector<RegisterField> parseFields(std::string_view text, EnumTexts& enums) {
  std::vector<RegisterField> fields;
  while (!text.empty()) {
    std::string_view item = takeUntil(text, ' ');
    const std::string_view name = takeUntil(item, ':');
    const unsigned low = takeNumber(item, ':');
    const unsigned high = takeNumber(item, ':');
    fields.push_back({name, bitsOf(~0U, high, low) << low, enums[item]});
  }
  return fields;
}

bool holdsFloat(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {"PA_CL_VPORT_",   "PA_CL_GB_",          "PA_CL_UCP_",
                                            "PA_SC_VPORT_ZM", "PA_SU_POLY_OFFSET_", "DB_DEPTH_BOUNDS_",
                                            "DB_DEPTH_CLEAR", "CB_BLEND_"};
  return std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](std::string_view prefix) { return name.starts_with(prefix); });
}

void classify(Register& reg) {
  static const StateMask other = stateMask("other");
  if (reg.fields.empty()) {
    reg.fields.emplace_back();
  }
  const RegisterStates states(reg.name);
  for (RegisterField& field : reg.fields) {
    field.state = states.ofField(field.name);
    reg.states |= StateMask{1} << field.state;
  }
  if (reg.states != other) {
    reg.states &= ~other;
  }
  reg.is_float = reg.fields[0].mask == ~0U && holdsFloat(reg.name);
}

}  // namespace

StateMask Register::statesOf(std::uint32_t bits) const {
  if (bits == ~0U) {
    return states;
  }
  StateMask found = 0;
  for (const RegisterField& field : fields) {
    found |= static_cast<StateMask>((field.mask & bits) != 0) << field.state;
  }
  return found == 0 && bits != 0 ? states : found;
}

std::string Register::describe(const RegisterField& field, pm4::RegisterValue value) const {
  if (value == pm4::kUnknownValue) {
    return "unknown";
  }
  const std::uint32_t number = field.of(static_cast<std::uint32_t>(value));
  if (is_float) {
    return fmt::format("{}", std::bit_cast<float>(number));
  }
  for (std::string_view rest = field.value_names; !rest.empty();) {
    std::string_view item = takeUntil(rest, ' ');
    if (takeNumber(item, '=') == number) {
      return std::string(item);
    }
  }
  return std::popcount(field.mask) > 16 && number > 9 ? fmt::format("{:#x}", number) : std::to_string(number);
}

const RegisterTable& RegisterTable::of(Family family) {
  static std::array<std::once_flag, kFamilyCount> once;
  static std::array<std::optional<RegisterTable>, kFamilyCount> tables;
  const auto index = static_cast<std::size_t>(family);
  std::call_once(once[index], [&] {
    const auto* const text = std::find_if(std::begin(kTableTexts), std::end(kTableTexts),
                                          [&](const auto& entry) { return entry.first == familyName(family); });
    tables[index] = RegisterTable(text->second);
  });
  return *tables[index];
}

RegisterTable::RegisterTable(std::string_view text) : registers_(pm4::kContextRegisters) {
  EnumTexts enums;
  while (!text.empty()) {
    std::string_view line = takeUntil(text, '\n');
    const std::string_view first = takeUntil(line, ' ');
    const std::string_view name = takeUntil(line, ' ');
    if (first == "enum") {
      enums[name] = line;
    } else if (const auto index = parseInteger<RegisterId>(first)) {
      Register& reg = registers_.at(*index);
      reg.name = name;
      const auto twin = line.starts_with('=') ? parseInteger<RegisterId>(line.substr(1)) : std::nullopt;
      reg.fields = twin ? registers_.at(*twin).fields : parseFields(line, enums);
      classify(reg);
    }
  }
  Register unnamed;
  classify(unnamed);
  for (std::size_t index = 0; index < registers_.size(); ++index) {
    if (registers_[index].name.empty()) {
      registers_[index] = unnamed;
      registers_[index].name = fmt::format("{:#x}", pm4::kContextBaseBytes + index * 4);
    }
  }
}

std::optional<RegisterId> RegisterTable::find(std::string_view name) const {
  const auto found =
      std::find_if(registers_.begin(), registers_.end(), [&](const Register& reg) { return reg.name == name; });
  return found == registers_.end() ? std::nullopt : std::optional(static_cast<RegisterId>(found - registers_.begin()));
}

}  // namespace rollscope
