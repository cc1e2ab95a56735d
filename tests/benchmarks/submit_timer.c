// For tap_cost.sh: a preloaded library that sums the thread's CPU time in amdgpu's submit call, and prints it at exit.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

static _Atomic long long total_ns;

static long long threadNs(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int ioctl(int descriptor, unsigned long request, void* argument) {
  static int (*next)(int, unsigned long, ...);
  if (next == NULL) {
    next = (int (*)(int, unsigned long, ...))dlsym(RTLD_NEXT, "ioctl");
  }
  const int submits = (request & 0xFFFF) == 0x6444;
  const long long before = submits ? threadNs() : 0;
  const int result = next(descriptor, request, argument);
  total_ns += submits ? threadNs() - before : 0;
  return result;
}

__attribute__((destructor)) static void printTotal(void) {
  if (total_ns != 0) {
    fprintf(stderr, "\nsubmit-timer %s %lld\n", PLACE, total_ns);
  }
}
