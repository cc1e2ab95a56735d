// Starts a thread that takes none of the program's signals.
#pragma once

#include <pthread.h>

#include <csignal>
#include <functional>
#include <thread>

namespace rollscope::recorder {

// A thread for use inside a recorded program, whose signals must not be delivered to a thread that it does
// not know of.
inline std::thread startQuietThread(std::function<void()> work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread thread(std::move(work));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_setname_np(thread.native_handle(), "rollscope");
  return thread;
}

}  // namespace rollscope::recorder
