#include "core/hardware/api_state.h"

#include <algorithm>
#include <array>
#include <vector>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

struct StateRule {
  ApiState state;
  std::string_view patterns;  // REGISTER or REGISTER.FIELD; * is any text and # one digit
};

// The first rule that matches wins. Rules go by name because gfx12 moved many registers. The mapping
// follows from what the registers mean; no driver publishes one.
constexpr StateRule kStateRules[] = {
    {{"Depth and stencil", "depthTestEnable", "depth test", "vkCmdSetDepthTestEnable"}, "DB_DEPTH_CONTROL.Z_ENABLE"},
    {{"Depth and stencil", "depthWriteEnable", "depth write", "vkCmdSetDepthWriteEnable"},
     "DB_DEPTH_CONTROL.Z_WRITE_ENABLE"},
    {{"Depth and stencil", "depthCompareOp", "depth compare", "vkCmdSetDepthCompareOp"}, "DB_DEPTH_CONTROL.ZFUNC"},
    {{"Depth and stencil", "depthBoundsTestEnable", "depth bounds test", "vkCmdSetDepthBoundsTestEnable"},
     "DB_DEPTH_CONTROL.DEPTH_BOUNDS_ENABLE"},
    {{"Depth and stencil", "depthBounds", "depth bounds", "vkCmdSetDepthBounds"}, "DB_DEPTH_BOUNDS_*"},
    {{"Depth and stencil", "stencilTestEnable", "stencil test", "vkCmdSetStencilTestEnable"},
     "DB_DEPTH_CONTROL.STENCIL_ENABLE DB_DEPTH_CONTROL.BACKFACE_ENABLE"},
    {{"Depth and stencil", "stencilCompareOp", "stencil compare", "vkCmdSetStencilOp"},
     "DB_DEPTH_CONTROL.STENCILFUNC*"},
    {{"Depth and stencil", "stencilOp", "stencil operations", "vkCmdSetStencilOp"},
     "DB_STENCIL_CONTROL DB_STENCIL_OPVAL DB_STENCILREFMASK*.STENCILOPVAL*"},
    {{"Depth and stencil", "stencilReference", "stencil reference", "vkCmdSetStencilReference"},
     "DB_STENCILREFMASK*.STENCILTESTVAL* DB_STENCIL_REF"},
    {{"Depth and stencil", "stencilCompareMask", "stencil compare mask", "vkCmdSetStencilCompareMask"},
     "DB_STENCILREFMASK*.STENCILMASK* DB_STENCIL_READ_MASK"},
    {{"Depth and stencil", "stencilWriteMask", "stencil write mask", "vkCmdSetStencilWriteMask"},
     "DB_STENCILREFMASK*.STENCILWRITEMASK* DB_STENCIL_WRITE_MASK"},
    {{"Colour blend", "blendEnable", "blending", "vkCmdSetColorBlendEnableEXT"}, "CB_BLEND*_CONTROL.ENABLE"},
    {{"Colour blend", "blendEquation", "blend factors", "vkCmdSetColorBlendEquationEXT"},
     "CB_BLEND*_CONTROL SX_MRT*_BLEND_OPT"},
    {{"Colour blend", "colorWriteMask", "colour write mask", "vkCmdSetColorWriteMaskEXT"}, "CB_TARGET_MASK"},
    {{"Colour blend", "logicOp", "logic operation", "vkCmdSetLogicOpEXT"}, "CB_COLOR_CONTROL.ROP3"},
    {{"Colour blend", "blendConstants", "blend constants", "vkCmdSetBlendConstants"}, "CB_BLEND_*"},
    {{"Rasterization", "cullMode", "cull mode", "vkCmdSetCullMode"}, "PA_SU_SC_MODE_CNTL.CULL_*"},
    {{"Rasterization", "frontFace", "front face", "vkCmdSetFrontFace"}, "PA_SU_SC_MODE_CNTL.FACE"},
    {{"Rasterization", "polygonMode", "polygon mode", "vkCmdSetPolygonModeEXT"},
     "PA_SU_SC_MODE_CNTL.POLY_MODE PA_SU_SC_MODE_CNTL.POLYMODE_* PA_SU_SC_MODE_CNTL.KEEP_TOGETHER_ENABLE"},
    {{"Rasterization", "provokingVertexMode", "provoking vertex", "vkCmdSetProvokingVertexModeEXT"},
     "PA_SU_SC_MODE_CNTL.PROVOKING_VTX_LAST"},
    {{"Rasterization", "depthBiasEnable", "depth bias switch", "vkCmdSetDepthBiasEnable"},
     "PA_SU_SC_MODE_CNTL.POLY_OFFSET_*"},
    {{"Rasterization", "depthBias", "depth bias", "vkCmdSetDepthBias"}, "PA_SU_POLY_OFFSET_*"},
    {{"Rasterization", "rasterizerDiscardEnable", "rasterizer discard", "vkCmdSetRasterizerDiscardEnable"},
     "PA_CL_CLIP_CNTL.DX_RASTERIZATION_KILL"},
    {{"Rasterization", "depthClipEnable", "depth clip", "vkCmdSetDepthClipEnableEXT"},
     "PA_CL_CLIP_CNTL.ZCLIP_* DB_VIEWPORT_CONTROL"},
    {{"Rasterization", "clipping", "clipping", "vkCmdBindPipeline"}, "PA_CL_CLIP_CNTL PA_CL_UCP_*"},
    {{"Rasterization", "lineWidth", "line width", "vkCmdSetLineWidth"}, "PA_SU_LINE_CNTL"},
    {{"Rasterization", "lineStipple", "line stipple", "vkCmdSetLineStippleEXT"},
     "PA_SC_LINE_STIPPLE* PA_SU_LINE_STIPPLE_*"},
    {{"Rasterization", "lineRasterizationMode", "line mode", "vkCmdSetLineRasterizationModeEXT"}, "PA_SC_LINE_CNTL"},
    {{"Rasterization", "pointSize", "point size", "vkCmdBindPipeline"}, "PA_SU_POINT_* PA_CL_POINT_*"},
    {{"Rasterization", "conservativeRasterizationMode", "conservative rasterization",
      "vkCmdSetConservativeRasterizationModeEXT"},
     "PA_SC_CONSERVATIVE_*"},
    {{"Viewport", "viewports", "viewport", "vkCmdSetViewport"},
     "PA_CL_VPORT_* PA_SC_VPORT_ZM* PA_CL_GB_* PA_SU_HARDWARE_SCREEN_OFFSET"},
    {{"Viewport", "scissors", "scissor", "vkCmdSetScissor"}, "PA_SC_VPORT_*"},
    {{"Viewport", "discardRectangles", "discard rectangles", "vkCmdSetDiscardRectangleEXT"}, "PA_SC_CLIPRECT_*"},
    {{"Multisample", "rasterizationSamples", "sample count", "vkCmdSetRasterizationSamplesEXT"},
     "PA_SC_AA_CONFIG DB_EQAA PA_SC_MODE_CNTL_0.MSAA_ENABLE"},
    {{"Multisample", "sampleMask", "sample mask", "vkCmdSetSampleMaskEXT"}, "PA_SC_AA_MASK_*"},
    {{"Multisample", "sampleLocations", "sample locations", "vkCmdSetSampleLocationsEXT"},
     "PA_SC_AA_SAMPLE_LOCS_* PA_SC_CENTROID_* PA_SC_SAMPLE_PROPERTIES"},
    {{"Multisample", "alphaToCoverageEnable", "alpha to coverage", "vkCmdSetAlphaToCoverageEnableEXT"},
     "DB_ALPHA_TO_MASK"},
    {{"Input assembly", "primitiveRestartEnable", "primitive restart", "vkCmdSetPrimitiveRestartEnable"},
     "VGT_MULTI_PRIM_IB_RESET_*"},
    {{"Input assembly", "topology", "topology", "vkCmdSetPrimitiveTopology"}, "VGT_GS_OUT_PRIM_TYPE"},
    {{"Tessellation", "patchControlPoints", "patch size", "vkCmdSetPatchControlPointsEXT"}, "VGT_LS_HS_CONFIG"},
    {{"Tessellation", "tessellationDomain", "tessellation domain", "vkCmdBindPipeline"},
     "VGT_TF_PARAM VGT_HOS_* VGT_TESS_*"},
    {{"Shaders", "vertexOutputs", "vertex shader outputs", "vkCmdBindPipeline"},
     "SPI_VS_OUT_CONFIG SPI_SHADER_POS_FORMAT SPI_SHADER_IDX_FORMAT PA_CL_VS_OUT_CNTL PA_CL_VTE_CNTL"},
    {{"Shaders", "shaderStages", "active shader stages", "vkCmdBindPipeline"},
     "VGT_SHADER_STAGES_EN VGT_GS* VGT_ES* GE_* VGT_PRIMITIVEID_* VGT_REUSE_OFF PA_CL_NGG_CNTL"},
    {{"Shaders", "fragmentInputs", "fragment shader inputs", "vkCmdBindPipeline"},
     "SPI_PS_IN* SPI_BARYC_* SPI_INTERP_*"},
    {{"Shaders", "fragmentDepthControl", "early depth mode", "vkCmdBindPipeline"}, "DB_SHADER_CONTROL"},
    {{"Shaders", "fragmentOutputs", "fragment shader outputs", "vkCmdBindPipeline"},
     "SPI_SHADER_COL_FORMAT SPI_SHADER_Z_FORMAT CB_SHADER_MASK"},
    {{"Attachments", "colorAttachments", "colour attachments", "vkCmdBeginRendering"},
     "CB_COLOR#* CB_MRT* CB_MEM* CB_DCC_CONTROL CB_FDCC_CONTROL"},
    {{"Attachments", "depthAttachment", "depth attachment", "vkCmdBeginRendering"},
     "DB_Z_* DB_HTILE_* DB_DEPTH_VIEW* DB_DEPTH_SIZE* DB_DEPTH_SLICE DB_DEPTH_INFO DB_DEPTH_CLEAR DB_STENCIL_CLEAR "
     "DB_STENCIL_INFO* DB_STENCIL_*_BASE* PA_SC_HIZ_* PA_SC_HIS_*"},
    {{"Attachments", "renderArea", "render area", "vkCmdBeginRendering"},
     "PA_SC_WINDOW_* PA_SC_SCREEN_SCISSOR_* PA_SC_GENERIC_SCISSOR_*"},
    {{"Other", "occlusionQuery", "occlusion query", "vkCmdBeginQuery"}, "DB_COUNT_CONTROL"},
    {{"Other", "shadingRate", "shading rate", "vkCmdSetFragmentShadingRateKHR"}, "*_VRS_*"},
    {{"Other", "transformFeedback", "transform feedback", "vkCmdBeginTransformFeedbackEXT"}, "VGT_STRMOUT_*"},
    {{"Driver", "binning", "binning", ""}, "PA_SC_BINNER_* PA_SC_MODE_CNTL_1 DB_DFSM_CONTROL"},
    {{"Driver", "internalPass", "internal passes", ""}, "DB_RENDER_* CB_COLOR_CONTROL"},
    {{"Driver", "exportTuning", "export tuning", ""}, "SX_*"},
    {{"Driver", "other", "other registers", ""}, "*"},
};
constexpr std::size_t kStateCount = std::size(kStateRules);
static_assert(kStateCount <= 62);

bool matchesPattern(std::string_view pattern, std::string_view text) {
  for (; !pattern.empty() && pattern[0] != '*'; pattern.remove_prefix(1), text.remove_prefix(1)) {
    if (text.empty() || (pattern[0] == '#' ? text[0] < '0' || text[0] > '9' : pattern[0] != text[0])) {
      return false;
    }
  }
  if (pattern.size() <= 1) {
    return !pattern.empty() || text.empty();
  }
  for (std::size_t skipped = 0; skipped <= text.size(); ++skipped) {
    if (matchesPattern(pattern.substr(1), text.substr(skipped))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::span<const ApiState> apiStates() {
  static constexpr auto kStates = [] {
    std::array<ApiState, kStateCount> states;
    std::transform(std::begin(kStateRules), std::end(kStateRules), states.begin(),
                   [](const StateRule& rule) { return rule.state; });
    return states;
  }();
  return kStates;
}

StateMask stateMask(std::string_view name) {
  const auto states = apiStates();
  const auto found =
      std::find_if(states.begin(), states.end(), [&](const ApiState& state) { return state.name == name; });
  return found == states.end() ? 0 : StateMask{1} << (found - states.begin());
}

RegisterStates::RegisterStates(std::string_view register_name) {
  static const std::vector<Pattern> patterns = [] {
    std::vector<Pattern> all;
    for (std::size_t state = 0; state < kStateCount; ++state) {
      for (std::string_view rest = kStateRules[state].patterns; !rest.empty();) {
        std::string_view field = takeUntil(rest, ' ');
        const std::string_view reg = takeUntil(field, '.');
        all.push_back({reg, field.empty() ? "*" : field, static_cast<StateId>(state)});
      }
    }
    return all;
  }();
  std::copy_if(patterns.begin(), patterns.end(), std::back_inserter(patterns_),
               [&](const Pattern& pattern) { return matchesPattern(pattern.reg, register_name); });
}

StateId RegisterStates::ofField(std::string_view field_name) const {
  return std::find_if(patterns_.begin(), patterns_.end(),
                      [&](const Pattern& pattern) { return matchesPattern(pattern.field, field_name); })
      ->state;
}

}  // namespace rollscope
