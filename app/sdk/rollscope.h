/* Attach plots, pass/fail checks, frame ends and triggers to a Rollscope capture. C99 or C++; nothing to link.
 * Outside `rollscope record` a call reads one cached word and returns. Calls are safe from any thread,
 * and take effect once the program has created its Vulkan instance (itself, or through WebGPU or zink).
 */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#if defined(__linux__)
#include <dlfcn.h>
#endif

/* One curve. Curves with the same chart name share axes. Everything is copied during the call. */
struct RollscopePlot {
  const char* chart;
  const char* series;
  const char* x_title;
  const float* values;
  uint32_t count;
  uint32_t stride;  /* floats from one value to the next; 0 means 1 */
  double x_first;   /* where values[0] lies */
  double x_step;    /* 0 means 1 */
  int is_reference; /* the expected values of the series of the same name */
};

/* The recorder's side. Its function rollscopeRecorderV1 returns this table. */
struct RollscopeRecorder {
  void (*plot)(const struct RollscopePlot* plot);
  void (*check)(const char* name, double error, double limit);
  void (*end_frame)(void);
};

/* NOLINTBEGIN(modernize-use-nullptr): this header is also C. */
static inline const struct RollscopeRecorder* rollscopeFindRecorder(void) {
#if defined(__linux__)
  static int absent;
  static const struct RollscopeRecorder* found;
  const struct RollscopeRecorder* recorder;
  void* layer;
  if (__atomic_load_n(&absent, __ATOMIC_RELAXED)) {
    return NULL;
  }
  recorder = __atomic_load_n(&found, __ATOMIC_ACQUIRE);
  if (recorder) {
    return recorder;
  }
  if (!getenv("ROLLSCOPE_STREAM_FOLDER")) {
    __atomic_store_n(&absent, 1, __ATOMIC_RELAXED);
    return NULL;
  }
  layer = dlopen("librollscope_layer.so", RTLD_LAZY | RTLD_NOLOAD);
  if (layer) {
    const struct RollscopeRecorder* (*get_recorder)(void);
    *(void**)&get_recorder = dlsym(layer, "rollscopeRecorderV1");
    recorder = get_recorder ? get_recorder() : NULL;
    __atomic_store_n(&found, recorder, __ATOMIC_RELEASE);
  }
  return recorder;
#else
  return NULL;
#endif
}

/* For skipping work that only feeds plots. */
static inline int rollscopeIsRecording(void) { return rollscopeFindRecorder() != NULL; }

/* Under `rollscope record --virtual` no shader runs, so no result can be checked. */
static inline int rollscopeIsVirtual(void) { return getenv("ROLLSCOPE_VIRTUAL_GPU") != NULL; }
/* NOLINTEND(modernize-use-nullptr) */

/* Adds a curve to the current frame. */
static inline void rollscopePlot(const struct RollscopePlot* plot) {
  const struct RollscopeRecorder* recorder = rollscopeFindRecorder();
  if (recorder) {
    recorder->plot(plot);
  }
}

/* Adds a check to the current frame, and returns whether it passed: it does if error <= limit, so NaN fails.
 * A failed check is reported as `wrong-result`. For a yes-or-no check, pass 0 or 1 against a limit of 0. */
static inline int rollscopeCheck(const char* name, double error, double limit) {
  const struct RollscopeRecorder* recorder = rollscopeFindRecorder();
  if (recorder) {
    recorder->check(name, error, limit);
  }
  return error <= limit;
}

/* Ends the current frame, as a present does. For programs that have no swapchain. */
static inline void rollscopeEndFrame(void) {
  const struct RollscopeRecorder* recorder = rollscopeFindRecorder();
  if (recorder) {
    recorder->end_frame();
  }
}

/* Under `rollscope record --trigger N`, saves the last N frames that have ended. Otherwise it does nothing. */
static inline void rollscopeTrigger(void) {
#if defined(__linux__)
  /* Not in the table, so that this header works with an older recorder too. */
  if (rollscopeIsRecording()) {
    void (*trigger)(void);
    *(void**)&trigger = dlsym(dlopen("librollscope_layer.so", RTLD_LAZY | RTLD_NOLOAD), "rollscopeTriggerV1");
    if (trigger) {
      trigger();
    }
  }
#endif
}
