// Ties a value to the mutex that guards it.
#pragma once

#include <mutex>

namespace rollscope::layer {

// A value behind a mutex. `->` holds the mutex until the end of the statement, so a statement may use it only once.
template <typename T>
class Guarded {
 public:
  struct Locked {
    std::unique_lock<std::mutex> lock;
    T* value;

    T* operator->() const { return value; }
  };

  Locked lock() { return {std::unique_lock(mutex_), &value_}; }
  Locked operator->() { return lock(); }
  // For members that are safe to read from any thread.
  const T& unlocked() const { return value_; }

 private:
  std::mutex mutex_;
  T value_;
};

}  // namespace rollscope::layer
