// Macros for standing in front of another library's function.
#pragma once

#include <dlfcn.h>

// Marks a function that a preloaded library puts in front of the one with the same name.
#define ROLLSCOPE_EXPORT extern "C" __attribute__((visibility("default")))

// The function that would have been called without this library.
#define ROLLSCOPE_NEXT(name)                                                               \
  [] {                                                                                     \
    static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return next;                                                                           \
  }()
