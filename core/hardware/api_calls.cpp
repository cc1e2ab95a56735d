#include "core/hardware/api_calls.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

// For Direct3D 9, 11 and 12, OpenGL and WebGPU: the call, then after a colon which part of its argument.
using Setters = std::array<std::string_view, 5>;

constexpr std::pair<std::string_view, Setters> kSetters[] = {
    {"depthTestEnable",
     {"SetRenderState(D3DRS_ZENABLE)", "OMSetDepthStencilState:DepthEnable", "SetPipelineState:DepthEnable",
      "glEnable(GL_DEPTH_TEST)", "setPipeline:depthCompare"}},
    {"depthWriteEnable",
     {"SetRenderState(D3DRS_ZWRITEENABLE)", "OMSetDepthStencilState:DepthWriteMask", "SetPipelineState:DepthWriteMask",
      "glDepthMask", "setPipeline:depthWriteEnabled"}},
    {"depthCompareOp",
     {"SetRenderState(D3DRS_ZFUNC)", "OMSetDepthStencilState:DepthFunc", "SetPipelineState:DepthFunc", "glDepthFunc",
      "setPipeline:depthCompare"}},
    {"depthBoundsTestEnable",
     {"", "", "SetPipelineState:DepthBoundsTestEnable", "glEnable(GL_DEPTH_BOUNDS_TEST_EXT)", ""}},
    {"depthBounds", {"", "", "OMSetDepthBounds", "glDepthBoundsEXT", ""}},
    {"stencilTestEnable",
     {"SetRenderState(D3DRS_STENCILENABLE)", "OMSetDepthStencilState:StencilEnable", "SetPipelineState:StencilEnable",
      "glEnable(GL_STENCIL_TEST)", "setPipeline:stencilFront"}},
    {"stencilCompareOp",
     {"SetRenderState(D3DRS_STENCILFUNC)", "OMSetDepthStencilState:StencilFunc", "SetPipelineState:StencilFunc",
      "glStencilFunc", "setPipeline:stencilFront"}},
    {"stencilOp",
     {"SetRenderState(D3DRS_STENCILPASS):or another operation", "OMSetDepthStencilState:stencil operations",
      "SetPipelineState:stencil operations", "glStencilOp", "setPipeline:stencilFront"}},
    {"stencilReference",
     {"SetRenderState(D3DRS_STENCILREF)", "OMSetDepthStencilState:StencilRef", "OMSetStencilRef", "glStencilFunc",
      "setStencilReference"}},
    {"stencilCompareMask",
     {"SetRenderState(D3DRS_STENCILMASK)", "OMSetDepthStencilState:StencilReadMask", "SetPipelineState:StencilReadMask",
      "glStencilFunc", "setPipeline:stencilReadMask"}},
    {"stencilWriteMask",
     {"SetRenderState(D3DRS_STENCILWRITEMASK)", "OMSetDepthStencilState:StencilWriteMask",
      "SetPipelineState:StencilWriteMask", "glStencilMask", "setPipeline:stencilWriteMask"}},
    {"blendEnable",
     {"SetRenderState(D3DRS_ALPHABLENDENABLE)", "OMSetBlendState:BlendEnable", "SetPipelineState:BlendEnable",
      "glEnable(GL_BLEND)", "setPipeline:blend"}},
    {"blendEquation",
     {"SetRenderState(D3DRS_DESTBLEND):or another factor", "OMSetBlendState:blend factors",
      "SetPipelineState:blend factors", "glBlendFunc", "setPipeline:blend"}},
    {"colorWriteMask",
     {"SetRenderState(D3DRS_COLORWRITEENABLE)", "OMSetBlendState:RenderTargetWriteMask",
      "SetPipelineState:RenderTargetWriteMask", "glColorMask", "setPipeline:writeMask"}},
    {"logicOp", {"", "OMSetBlendState:LogicOp", "SetPipelineState:LogicOp", "glLogicOp", ""}},
    {"blendConstants",
     {"SetRenderState(D3DRS_BLENDFACTOR)", "OMSetBlendState:BlendFactor", "OMSetBlendFactor", "glBlendColor",
      "setBlendConstant"}},
    {"cullMode",
     {"SetRenderState(D3DRS_CULLMODE)", "RSSetState:CullMode", "SetPipelineState:CullMode",
      "glEnable(GL_CULL_FACE) or glCullFace", "setPipeline:cullMode"}},
    {"frontFace",
     {"SetRenderState(D3DRS_CULLMODE)", "RSSetState:FrontCounterClockwise", "SetPipelineState:FrontCounterClockwise",
      "glFrontFace", "setPipeline:frontFace"}},
    {"polygonMode",
     {"SetRenderState(D3DRS_FILLMODE)", "RSSetState:FillMode", "SetPipelineState:FillMode", "glPolygonMode", ""}},
    {"provokingVertexMode", {"", "", "", "glProvokingVertex", ""}},
    {"depthBiasEnable",
     {"SetRenderState(D3DRS_DEPTHBIAS)", "RSSetState:DepthBias", "SetPipelineState:DepthBias",
      "glEnable(GL_POLYGON_OFFSET_FILL)", "setPipeline:depthBias"}},
    {"depthBias",
     {"SetRenderState(D3DRS_DEPTHBIAS)", "RSSetState:DepthBias", "SetPipelineState:DepthBias", "glPolygonOffset",
      "setPipeline:depthBias"}},
    {"rasterizerDiscardEnable",
     {"", "GSSetShader", "SetPipelineState:StreamOutput", "glEnable(GL_RASTERIZER_DISCARD)", ""}},
    {"depthClipEnable",
     {"", "RSSetState:DepthClipEnable", "SetPipelineState:DepthClipEnable", "glEnable(GL_DEPTH_CLAMP)",
      "setPipeline:unclippedDepth"}},
    {"lineWidth", {"", "", "", "glLineWidth", ""}},
    {"lineStipple", {"", "", "", "glLineStipple", ""}},
    {"conservativeRasterizationMode",
     {"", "RSSetState:ConservativeRaster", "SetPipelineState:ConservativeRaster", "", ""}},
    {"viewports", {"SetViewport", "RSSetViewports", "RSSetViewports", "glViewport or glDepthRange", "setViewport"}},
    {"scissors", {"SetScissorRect", "RSSetScissorRects", "RSSetScissorRects", "glScissor", "setScissorRect"}},
    {"sampleMask",
     {"SetRenderState(D3DRS_MULTISAMPLEMASK)", "OMSetBlendState:SampleMask", "SetPipelineState:SampleMask",
      "glSampleMaski", "setPipeline:multisample"}},
    {"alphaToCoverageEnable",
     {"", "OMSetBlendState:AlphaToCoverageEnable", "SetPipelineState:AlphaToCoverageEnable",
      "glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE)", "setPipeline:alphaToCoverageEnabled"}},
    {"primitiveRestartEnable",
     {"", "IASetPrimitiveTopology", "SetPipelineState:IBStripCutValue", "glEnable(GL_PRIMITIVE_RESTART)",
      "setPipeline:stripIndexFormat"}},
    {"topology",
     {"DrawPrimitive:PrimitiveType", "IASetPrimitiveTopology", "IASetPrimitiveTopology", "glDraw*:mode",
      "setPipeline:topology"}},
    {"patchControlPoints", {"", "IASetPrimitiveTopology", "IASetPrimitiveTopology", "glPatchParameteri", ""}},
    {"tessellationDomain", {"", "HSSetShader", "SetPipelineState:HS", "glUseProgram", ""}},
    {"vertexOutputs", {"SetVertexShader", "VSSetShader", "SetPipelineState:VS", "glUseProgram", "setPipeline:vertex"}},
    {"shaderStages",
     {"SetVertexShader", "VSSetShader or GSSetShader", "SetPipelineState:VS", "glUseProgram", "setPipeline:vertex"}},
    {"fragmentInputs",
     {"SetPixelShader", "PSSetShader", "SetPipelineState:PS", "glUseProgram", "setPipeline:fragment"}},
    {"fragmentDepthControl",
     {"SetPixelShader", "PSSetShader", "SetPipelineState:PS", "glUseProgram", "setPipeline:fragment"}},
    {"fragmentOutputs",
     {"SetPixelShader", "PSSetShader", "SetPipelineState:PS", "glUseProgram", "setPipeline:fragment"}},
    {"colorAttachments",
     {"SetRenderTarget", "OMSetRenderTargets", "OMSetRenderTargets", "glBindFramebuffer", "beginRenderPass"}},
    {"depthAttachment",
     {"SetDepthStencilSurface", "OMSetRenderTargets", "OMSetRenderTargets", "glBindFramebuffer", "beginRenderPass"}},
    {"renderArea",
     {"SetRenderTarget", "OMSetRenderTargets", "OMSetRenderTargets", "glBindFramebuffer", "beginRenderPass"}},
    {"occlusionQuery",
     {"Issue:an occlusion query", "Begin:an occlusion query", "BeginQuery", "glBeginQuery", "beginOcclusionQuery"}},
    {"shadingRate", {"", "", "RSSetShadingRate", "", ""}},
    {"transformFeedback", {"", "SOSetTargets", "SOSetTargets", "glBeginTransformFeedback", ""}},
};

// A change of the first state moves the others too, with no call of theirs.
constexpr std::pair<std::string_view, std::string_view> kSideEffects[] = {
    {"colorAttachments", "fragmentOutputs"},
    {"topology", "shaderStages viewports"},
    {"fragmentInputs", "vertexOutputs shadingRate"},
    {"fragmentDepthControl", "shadingRate"},
    {"blendEnable", "blendEquation fragmentOutputs"},
    {"blendEquation", "fragmentOutputs"},
    {"colorWriteMask", "fragmentOutputs"},
    {"alphaToCoverageEnable", "fragmentOutputs fragmentDepthControl"},
    {"depthBiasEnable", "depthBias"},
    {"depthTestEnable", "depthWriteEnable depthCompareOp"},
    {"stencilTestEnable", "stencilCompareOp stencilOp stencilReference stencilCompareMask stencilWriteMask"},
    {"viewports", "scissors"}};

std::string_view leaderOf(StateId state, StateMask together) {
  const std::string_view name = apiStates()[state].name;
  // Where a pass begins, so much changes that states meet by chance.
  if (const StateMask targets = stateMask("colorAttachments"); (together & targets) != 0) {
    together = targets;
  }
  for (const auto& [leader, followers] : kSideEffects) {
    if (contains(followers, name) && (together & stateMask(leader)) != 0) {
      return leader;
    }
  }
  return name;
}

std::string_view setterOf(Api api, StateId state, const StateChange& change) {
  std::string_view name = leaderOf(state, change.states);
  if (change.keeps_pixel_shader && name == "fragmentInputs") {
    name = "vertexOutputs";
  } else if (change.keeps_pixel_shader && name.starts_with("fragment")) {
    return api == Api::kDirect3d9 && name == "fragmentDepthControl" ? "SetRenderState(D3DRS_ALPHATESTENABLE)" : "";
  }
  const auto* const row =
      std::find_if(std::begin(kSetters), std::end(kSetters), [&](const auto& each) { return each.first == name; });
  return row != std::end(kSetters) && isTranslated(api)
             ? row->second[static_cast<std::size_t>(api) - static_cast<std::size_t>(Api::kDirect3d9)]
             : "";
}

}  // namespace

std::string_view apiName(Api api) {
  constexpr std::string_view kNames[] = {"", "Vulkan", "Direct3D 9", "Direct3D 11", "Direct3D 12", "OpenGL", "WebGPU"};
  return api == Api::kVulkan || isTranslated(api) ? kNames[static_cast<std::size_t>(api)] : "";
}

std::string describeApi(const rscap::Info& source) {
  return isTranslated(source.api) ? fmt::format("{}{}{}", apiName(source.api),
                                                source.translator.empty() ? "" : " through ", source.translator)
                                  : "";
}

bool isTranslated(Api api) { return api >= Api::kDirect3d9 && api <= Api::kWebGpu; }

bool dropsIdleCalls(Api api) { return api == Api::kDirect3d9 || api == Api::kDirect3d11 || api == Api::kOpenGl; }

std::string_view apiCallFor(Api api, StateId state, const StateChange& change) {
  std::string_view setter = setterOf(api, state, change);
  return takeUntil(setter, ':');
}

std::string describeApiCalls(Api api, const StateChange& change, std::size_t at_most) {
  std::vector<std::pair<std::string_view, std::vector<std::string_view>>> calls;
  forEachState(change.states, [&](StateId state) {
    std::string_view part = setterOf(api, state, change);
    const std::string_view call = takeUntil(part, ':');
    auto entry = std::find_if(calls.begin(), calls.end(), [&](const auto& each) { return each.first == call; });
    if (entry == calls.end() && !call.empty()) {
      entry = calls.insert(calls.end(), {call, {}});
    }
    if (!part.empty() && std::find(entry->second.begin(), entry->second.end(), part) == entry->second.end()) {
      entry->second.push_back(part);
    }
  });
  std::string text;
  for (std::size_t index = 0; index < std::min(calls.size(), at_most); ++index) {
    const auto& [call, parts] = calls[index];
    text.append(index == 0 ? "" : index + 1 == calls.size() ? " and " : ", ").append(call);
    text += parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
  }
  return calls.size() > at_most ? fmt::format("{} and {} more", text, calls.size() - at_most) : text;
}

std::string ApiAdvice::in(Api api) const {
  if (api == Api::kUnknown && !opengl.empty()) {
    return fmt::format("{} In OpenGL, {}{}", vulkan, lowerCase(opengl.substr(0, 1)), opengl.substr(1));
  }
  const Setters own{direct3d, direct3d, direct3d12.empty() ? direct3d : direct3d12, opengl, webgpu};
  const std::string_view text =
      isTranslated(api) ? own[static_cast<std::size_t>(api) - static_cast<std::size_t>(Api::kDirect3d9)] : "";
  return std::string(text.empty() ? vulkan : text);
}

}  // namespace rollscope
