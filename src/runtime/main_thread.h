#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

namespace loadstone {

// Runs `action` on the thread that R runs on, and rethrows what it throws. A worker waits until
// that thread is at a checkpoint or idle, and so must hold no lock.
void on_main_thread(const std::function<void()>& action);

// The actions that a team's workers are waiting for.
class Errands {
 public:
  // `wake` tells the main thread, if it is idle, that there is one.
  explicit Errands(std::function<void()> wake) : wake_(std::move(wake)) {}

  // Makes the calling thread a worker whose actions come here.
  void enlist();
  bool any() const { return any_; }
  // For the main thread. With `refuse`, the workers get an exception instead.
  void run(bool refuse);

 private:
  friend void on_main_thread(const std::function<void()>& action);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::deque<std::packaged_task<void()>> waiting_;
  std::atomic<bool> any_{false};
};

}  // namespace loadstone
