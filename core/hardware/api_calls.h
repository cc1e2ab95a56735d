// The calls with which programs of other APIs than Vulkan set each state.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "capture_format/rscap/records.h"
#include "core/hardware/api_state.h"

namespace rollscope {

using rscap::Api;

// "Direct3D 11"; empty if it is unknown.
std::string_view apiName(Api api);
// "Direct3D 11 through DXVK 2.6.0"; empty unless the API is translated.
std::string describeApi(const rscap::Info& source);
// Whether the program's calls are others than Vulkan's.
bool isTranslated(Api api);
// Whether a call that changes nothing is dropped on the way, so that a redundant roll is not the program's own doing.
bool dropsIdleCalls(Api api);

// States that changed at one draw. The program's calls are not recorded, so they are inferred from this.
struct StateChange {
  StateMask states = 0;
  bool keeps_pixel_shader = false;  // that is known
};

// The call that set one of those states, in a translated API: "RSSetState". Empty if it has none for it.
std::string_view apiCallFor(Api api, StateId state, const StateChange& change);
// "RSSetState (CullMode) and PSSetShader". Empty if it has none for any of them.
std::string describeApiCalls(Api api, const StateChange& change, std::size_t at_most = 4);

// One piece of advice for each API. Where one has none of its own, Vulkan's serves.
struct ApiAdvice {
  std::string_view vulkan;
  std::string_view direct3d;
  std::string_view direct3d12;  // if it differs
  std::string_view opengl;
  std::string_view webgpu;

  // Packets alone do not tell Vulkan from OpenGL, and so get both.
  std::string in(Api api) const;
};

}  // namespace rollscope
