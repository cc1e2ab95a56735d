// What the rules that judge each of Report::shaders have in common.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/model/report.h"

namespace rollscope {

inline constexpr std::string_view kNeedsShaders = "shaders' registers, which `record --virtual GPU` gives";

// Says what is wrong with a shader, as a clause with the shader for its subject; nothing if all is well.
using JudgeShader = std::optional<std::string>(const Gpu& gpu, const ShaderUse& shader, const BoundShader& bound);

// A pass with one finding for all the shaders that `judge` objects to. It must come after the one that lists them.
std::unique_ptr<Pass> makeShaderRule(const Rule& rule, JudgeShader* judge, const char* remedy);

}  // namespace rollscope
