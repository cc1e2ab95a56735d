#include "core/model/frame_parts.h"

#include <iterator>

namespace rollscope {
namespace {

struct ActionText {
  std::string_view name;
  ActionSort sort;
  std::string_view words;
};

// By bit.
constexpr ActionText kActionTexts[] = {
    {"flush_cb", ActionSort::kFlush, "colour"},
    {"flush_cb_meta", ActionSort::kFlush, "colour metadata"},
    {"flush_db", ActionSort::kFlush, "depth"},
    {"flush_db_meta", ActionSort::kFlush, "depth metadata"},
    {"inv_gl1", ActionSort::kInvalidate, "GL1"},
    {"inv_instruction", ActionSort::kInvalidate, "instruction"},
    {"inv_l2", ActionSort::kInvalidate, "L2"},
    {"inv_l2_meta", ActionSort::kInvalidate, "L2 metadata"},
    {"inv_scalar", ActionSort::kInvalidate, "scalar"},
    {"inv_vector", ActionSort::kInvalidate, "vector"},
    {"sync_pfp", ActionSort::kWait, "command processor"},
    {"vgt_flush", ActionSort::kFlush, "geometry state"},
    {"wait_cs", ActionSort::kWait, "compute shaders"},
    {"wait_eop", ActionSort::kWait, "end of pipe"},
    {"wait_ps", ActionSort::kWait, "fragment shaders"},
    {"wait_targets", ActionSort::kWait, "targets"},
    {"wait_vs", ActionSort::kWait, "vertex shaders"},
    {"wb_l2", ActionSort::kFlush, "L2"},
};

std::string joinActions(std::uint32_t actions, std::optional<ActionSort> sort) {
  std::string text;
  for (std::size_t bit = 0; bit < std::size(kActionTexts); ++bit) {
    const ActionText& action = kActionTexts[bit];
    if ((actions >> bit & 1) != 0 && sort.value_or(action.sort) == action.sort) {
      text.append(text.empty() ? "" : sort ? ", " : " ").append(sort ? action.words : action.name);
    }
  }
  return text;
}

}  // namespace

std::string actionNames(std::uint32_t actions) { return joinActions(actions, std::nullopt); }

std::string actionWords(std::uint32_t actions, ActionSort sort) { return joinActions(actions, sort); }

std::string_view drawKindName(DrawKind kind) {
  constexpr std::string_view kNames[kDrawKinds] = {"no_test",
                                                   "early",
                                                   "discard_with_write",
                                                   "depth_export",
                                                   "late_stores",
                                                   "late_other",
                                                   "colour_rectangle",
                                                   "depth_rectangle",
                                                   "depth_fast_clear",
                                                   "eliminate_fast_clear",
                                                   "resolve",
                                                   "fmask_decompress",
                                                   "dcc_decompress",
                                                   "depth_decompress"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string_view shaderStageName(ShaderStage stage) {
  constexpr std::string_view kNames[] = {"vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute",
                                         "task",   "mesh"};
  return kNames[static_cast<std::size_t>(stage)];
}

}  // namespace rollscope
