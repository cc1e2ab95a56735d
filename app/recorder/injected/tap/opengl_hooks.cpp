// Ends a frame at each OpenGL swap. A program may link the swap function, ask GetProcAddress for it,
// or open the library itself and ask dlsym (SDL, glmark2), so all three ways lead to the hooks here.

#include <atomic>
#include <cstring>

#include "app/recorder/injected/common/next_symbol.h"
#include "app/recorder/injected/tap/tap.h"

// Handles are given as the plain types that they are, so that building needs no OpenGL headers.
ROLLSCOPE_EXPORT void glXSwapBuffers(void* display, unsigned long drawable);
ROLLSCOPE_EXPORT unsigned eglSwapBuffers(void* display, void* surface);
ROLLSCOPE_EXPORT void* glXGetProcAddress(const char* name);
ROLLSCOPE_EXPORT void* glXGetProcAddressARB(const char* name);
ROLLSCOPE_EXPORT void* eglGetProcAddress(const char* name);

namespace rollscope::recorder {
namespace {

using SymbolFinder = decltype(&dlsym);
using ProcFinder = void* (*)(const char* name);

SymbolFinder realDlsym() {
  static const auto function = reinterpret_cast<SymbolFinder>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  return function;
}

enum HookId { kGlxSwap, kEglSwap, kEglDamageSwapKhr, kEglDamageSwapExt, kGlxProc, kGlxProcArb, kEglProc, kHookCount };

constexpr const char* kHookNames[kHookCount] = {"glXSwapBuffers",
                                                "eglSwapBuffers",
                                                "eglSwapBuffersWithDamageKHR",
                                                "eglSwapBuffersWithDamageEXT",
                                                "glXGetProcAddress",
                                                "glXGetProcAddressARB",
                                                "eglGetProcAddress"};

// What each hook stands in front of, where the program's own look-up has shown it.
std::atomic<void*> hooked_functions[kHookCount];

template <typename Function>
Function hooked(HookId id) {
  if (hooked_functions[id] == nullptr) {
    hooked_functions[id] = realDlsym()(RTLD_NEXT, kHookNames[id]);
  }
  // RTLD_NEXT misses a library that only a plug-in links.
  for (const char* library : {"libEGL.so.1", "libGL.so.1", "libGLX.so.0"}) {
    if (void* handle = hooked_functions[id] == nullptr ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : nullptr) {
      hooked_functions[id] = realDlsym()(handle, kHookNames[id]);
    }
  }
  return reinterpret_cast<Function>(hooked_functions[id].load());
}

void endFrameAfterSwap(HookId finder) {
  const auto find = hooked<ProcFinder>(finder);
  if (!Tap::instance().hasGpu() || find == nullptr) {
    return;
  }
  // zink presents through Vulkan, where the layer ends the frame. Asking costs a wait for the driver's thread.
  static const bool runs_on_vulkan = [&] {
    constexpr unsigned kGlRenderer = 0x1F01;
    const char* renderer = reinterpret_cast<const char* (*)(unsigned)>(find("glGetString"))(kGlRenderer);
    return renderer != nullptr && std::strstr(renderer, "zink") != nullptr;
  }();
  if (runs_on_vulkan) {
    return;
  }
  // radeonsi submits from a thread of its own, and not at all for the swap of an offscreen surface.
  reinterpret_cast<void (*)()>(find("glFinish"))();
  if (Tap::instance().endFrame()) {
    notifyLauncher(Notice::kFramesDone);
  }
}

template <HookId kId, typename... Arguments>
unsigned swapEgl(Arguments... arguments) {
  const unsigned swapped = hooked<unsigned (*)(Arguments...)>(kId)(arguments...);
  endFrameAfterSwap(kEglProc);
  return swapped;
}

HookId findHook(const char* name) {
  int id = 0;
  while (id < kHookCount && std::strcmp(name, kHookNames[id]) != 0) {
    ++id;
  }
  return static_cast<HookId>(id);
}

// Gives the hook in place of the function that a look-up found.
void* substitute(HookId id, void* found) {
  void* const hooks[kHookCount] = {reinterpret_cast<void*>(glXSwapBuffers),
                                   reinterpret_cast<void*>(eglSwapBuffers),
                                   reinterpret_cast<void*>(swapEgl<kEglDamageSwapKhr, void*, void*, const int*, int>),
                                   reinterpret_cast<void*>(swapEgl<kEglDamageSwapExt, void*, void*, const int*, int>),
                                   reinterpret_cast<void*>(glXGetProcAddress),
                                   reinterpret_cast<void*>(glXGetProcAddressARB),
                                   reinterpret_cast<void*>(eglGetProcAddress)};
  if (id == kHookCount || found == nullptr) {
    return found;
  }
  if (found == hooks[id]) {
    // Programs test for a library this way, so a hook with nothing behind it must not be found.
    return hooked<void*>(id) != nullptr ? found : nullptr;
  }
  hooked_functions[id] = found;
  return hooks[id];
}

void* findWithHook(void* handle, const char* name) noexcept {
  return substitute(findHook(name), realDlsym()(handle, name));
}

void* findProc(HookId finder, const char* name) {
  const auto find = hooked<ProcFinder>(finder);
  return find != nullptr && name != nullptr ? substitute(findHook(name), find(name)) : nullptr;
}

}  // namespace
}  // namespace rollscope::recorder

using namespace rollscope::recorder;

void glXSwapBuffers(void* display, unsigned long drawable) {
  hooked<decltype(&glXSwapBuffers)>(kGlxSwap)(display, drawable);
  endFrameAfterSwap(kGlxProcArb);
}

unsigned eglSwapBuffers(void* display, void* surface) { return swapEgl<kEglSwap>(display, surface); }

void* glXGetProcAddress(const char* name) { return findProc(kGlxProc, name); }
void* glXGetProcAddressARB(const char* name) { return findProc(kGlxProcArb, name); }
void* eglGetProcAddress(const char* name) { return findProc(kEglProc, name); }

extern "C" SymbolFinder rollscopeFinderFor(void* handle, const char* name) noexcept {
  return findHook(name) != kHookCount && handle != RTLD_NEXT ? findWithHook : realDlsym();
}

// The real one looks at its return address to learn who asks; a tail call leaves the caller's there.
#ifdef __i386__
// Compilers seldom make one in position-independent code here.
ROLLSCOPE_EXPORT __attribute__((naked)) void* dlsym(void* /*handle*/, const char* /*name*/) noexcept {
  asm("sub $4, %esp; pushl 12(%esp); pushl 12(%esp); call rollscopeFinderFor; add $12, %esp; jmp *%eax");
}
#else
ROLLSCOPE_EXPORT void* dlsym(void* handle, const char* name) noexcept {
  return rollscopeFinderFor(handle, name)(handle, name);
}
#endif
