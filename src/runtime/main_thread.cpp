#include "runtime/main_thread.h"

#include <utility>

namespace loadstone {
namespace {

thread_local Errands* worker_errands = nullptr;
// An action may pass a checkpoint, at which no other is to start.
thread_local bool in_action = false;

void run_alone(std::packaged_task<void()>& errand) {
  const bool outer = std::exchange(in_action, true);
  errand();
  in_action = outer;
}

}  // namespace

void on_main_thread(const std::function<void()>& action) {
  std::packaged_task<void()> errand(action);
  std::future<void> done = errand.get_future();
  if (Errands* const errands = worker_errands; errands != nullptr) {
    {
      const std::lock_guard<std::mutex> lock(errands->mutex_);
      errands->waiting_.push_back(std::move(errand));
      errands->any_ = true;
    }
    errands->wake_();
  } else {
    run_alone(errand);
  }
  done.get();
}

void Errands::enlist() { worker_errands = this; }

void Errands::run(bool refuse) {
  if (!any_ || in_action) return;
  std::packaged_task<void()> errand;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    errand = std::move(waiting_.front());
    waiting_.pop_front();
    any_ = !waiting_.empty();
  }
  if (!refuse) run_alone(errand);
}

}  // namespace loadstone
