#include "core/analysis/frame/target_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/hardware/registers.h"

namespace rollscope {
namespace {

// A field's value by its name, less `prefix`.
std::string enumName(Family family, std::string_view register_name, std::string_view field_name, std::uint32_t value,
                     std::string_view prefix = {}) {
  const RegisterTable& table = RegisterTable::of(family);
  const Register& reg = table[table.find(register_name).value()];
  const RegisterField& field = *std::find_if(reg.fields.begin(), reg.fields.end(),
                                             [&](const RegisterField& each) { return each.name == field_name; });
  const std::string name = reg.describe(field, value << std::countr_zero(field.mask));
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace

std::string targetFormat(Family family, const Target& target) {
  if (target.isDepth()) {
    return target.format == 0 ? "S8"
                              : enumName(family, "DB_Z_INFO", "FORMAT", target.format) + (target.stencil ? " S8" : "");
  }
  const std::string bits = enumName(family, "CB_COLOR0_INFO", "FORMAT", target.format, "COLOR_");
  return fmt::format("{} {}{}", bits, enumName(family, "CB_COLOR0_INFO", "NUMBER_TYPE", target.number_type, "NUMBER_"),
                     target.swap == 1 && std::count(bits.begin(), bits.end(), '_') == 3 ? " BGRA" : "");
}

std::optional<std::string> compressionNames(const Target& target) {
  if (!target.compression) {
    return std::nullopt;
  }
  constexpr std::string_view kNames[] = {"dcc", "cmask", "fmask", "htile", "hiz"};
  std::string text;
  for (std::size_t bit = 0; bit < std::size(kNames); ++bit) {
    if ((*target.compression >> bit & 1) != 0) {
      text.append(text.empty() ? "" : " ").append(kNames[bit]);
    }
  }
  return text.empty() ? "none" : text;
}

std::string describeTargets(const std::vector<Target>& targets) {
  if (targets.empty()) {
    return {};
  }
  const Target& first = targets.front();
  const bool depth = targets.back().isDepth();
  const std::size_t colours = targets.size() - (depth ? 1 : 0);
  return fmt::format("{}x{}{}, {}{}{}", first.width, first.height,
                     first.samples > 1 ? fmt::format(" {}x MSAA", first.samples) : "",
                     colours > 1 ? fmt::format("{} ", colours) : "", colours > 0 ? "colour" : "",
                     !depth        ? ""
                     : colours > 0 ? " + depth"
                                   : "depth");
}

}  // namespace rollscope
