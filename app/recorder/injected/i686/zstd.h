// Stands in for the system's <zstd.h>, so that building needs no 32-bit libzstd. It is opened at run time, since a
// 32-bit Mesa brings it. Without it, chunks are stored as they are.
#pragma once

#include <dlfcn.h>

#include <cstddef>

struct ZSTD_CCtx_s;

template <typename Result, typename... Arguments>
Result callZstd(const char* name, Result otherwise, Arguments... arguments) {
  static void* const library = dlopen("libzstd.so.1", RTLD_LAZY);
  const auto function = reinterpret_cast<Result (*)(Arguments...)>(library != nullptr ? dlsym(library, name) : nullptr);
  return function != nullptr ? function(arguments...) : otherwise;
}

inline ZSTD_CCtx_s* ZSTD_createCCtx() { return callZstd<ZSTD_CCtx_s*>(__func__, nullptr); }
inline std::size_t ZSTD_freeCCtx(ZSTD_CCtx_s* context) { return callZstd<std::size_t>(__func__, 0, context); }
inline unsigned ZSTD_isError(std::size_t code) { return callZstd(__func__, 1U, code); }
inline std::size_t ZSTD_compressCCtx(ZSTD_CCtx_s* context, void* to, std::size_t room, const void* from,
                                     std::size_t size, int level) {
  return callZstd<std::size_t>(__func__, 0, context, to, room, from, size, level);
}
