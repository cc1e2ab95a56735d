#pragma once

#include <span>

#include "app/recorder/injected/layer/addon.h"

// The device functions that the layer intercepts while it records.
namespace rollscope::layer {

std::span<const Intercept> commandHooks();
std::span<const Intercept> stateHooks();  // only needed with tags
std::span<const Intercept> objectHooks();
std::span<const Intercept> queueHooks();

}  // namespace rollscope::layer

// An entry for `hook`, a function or function template, checked against the type of the Vulkan function.
#define ROLLSCOPE_HOOK(name, ...) intercept(#name, static_cast<PFN_##name>(&__VA_ARGS__))
