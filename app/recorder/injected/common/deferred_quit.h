// Keeps Wine from ending a thread while it holds the recorder's locks.
#pragma once

#include <pthread.h>

#include <csignal>

namespace rollscope::recorder {

// When a Windows program exits, Wine ends its other threads with SIGQUIT and unwinds nothing. The exit handlers would
// then wait for ever for a lock of theirs. While one of these exists, that signal waits.
class DeferredQuit {
 public:
  DeferredQuit() {
    sigset_t quit;
    sigemptyset(&quit);
    sigaddset(&quit, SIGQUIT);
    pthread_sigmask(SIG_BLOCK, &quit, &before_);
  }
  ~DeferredQuit() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  DeferredQuit(const DeferredQuit&) = delete;
  DeferredQuit& operator=(const DeferredQuit&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace rollscope::recorder
