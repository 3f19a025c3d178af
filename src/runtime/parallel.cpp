#include "runtime/parallel.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/main_thread.h"

namespace loadstone {
namespace {

using Clock = std::chrono::steady_clock;
using Task = std::function<void(Index)>;

constexpr auto kPollInterval = std::chrono::milliseconds(100);
// Waking a sleeping thread takes longer than many of the loops it would join.
constexpr auto kSpinTime = std::chrono::microseconds(500);

// Unwinds a task after another one has thrown.
struct Cancelled : std::exception {};

thread_local Team::State* current_team = nullptr;
thread_local bool inside_task = false;

}  // namespace

class Team::State {
 public:
  State(Index threads, Poll poll) : threads_(threads), poll_(std::move(poll)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    announce([&] { closing_ = true; });
    for (std::thread& worker : workers_) worker.join();
  }

  bool is_parallel() const { return threads_ > 1; }

  void set_progress(double share) { progress_ = share; }

  void checkpoint() {
    if (cancelled_) throw Cancelled();
    if (std::this_thread::get_id() != owner_) return;
    run_errand();
    if (Clock::now() < next_poll_) return;
    poll_(progress_);
    next_poll_ = Clock::now() + kPollInterval;
  }

  void run(Index count, const Task& task) {
    hire(std::min(threads_, count) - 1);
    task_ = &task;
    unfinished_ = count;
    count_ = count;
    announce([&] { unclaimed_ = count; });
    work();
    while (unfinished_ > 0) {
      await([&] { return unfinished_ == 0 || errands_.any(); });
      run_errand();
      if (unfinished_ > 0) guarded([&] { checkpoint(); });
    }
    if (!cancelled_) return;
    cancelled_ = false;
    std::rethrow_exception(error_);
  }

 private:
  // The team is busy, so any loop in it must be serial.
  void run_errand() {
    const bool outer = std::exchange(inside_task, true);
    errands_.run(cancelled_);
    inside_task = outer;
  }

  void hire(Index workers) {
    try {
      while (workers_.size() < workers) workers_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      // The result does not depend on the thread count, so go on with fewer.
      threads_ = workers_.size() + 1;
    }
  }

  void serve() {
    current_team = this;
    errands_.enlist();
    while (!closing_) {
      if (await([&] { return closing_ || unclaimed_ > 0; })) work();
    }
  }

  void work() {
    inside_task = true;
    for (Index left = unclaimed_; left > 0; left = unclaimed_) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      guarded([&] {
        checkpoint();
        (*task_)(count_ - left);
      });
      if (--unfinished_ == 0) announce([] {});
    }
    inside_task = false;
  }

  template <class Action>
  void guarded(const Action& action) {
    if (cancelled_) return;
    try {
      action();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!cancelled_) error_ = std::current_exception();
      cancelled_ = true;
    }
  }

  template <class Change>
  void announce(const Change& change) {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      change();
    }
    changed_.notify_all();
  }

  // Waits for at most one poll interval and returns whether `ready` holds.
  template <class Ready>
  bool await(const Ready& ready) {
    for (const auto end = Clock::now() + kSpinTime; Clock::now() < end;) {
      if (ready()) return true;
      std::this_thread::yield();
    }
    std::unique_lock<std::mutex> lock(mutex_);
    return changed_.wait_for(lock, kPollInterval, ready);
  }

  Index threads_;
  const Poll poll_;
  const std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Errands errands_{[this] { announce([] {}); }};
  std::exception_ptr error_;
  const Task* task_ = nullptr;
  Index count_ = 0;
  std::atomic<Index> unclaimed_{0};
  std::atomic<Index> unfinished_{0};
  std::atomic<double> progress_{-1.0};
  std::atomic<bool> cancelled_{false};
  std::atomic<bool> closing_{false};
};

Team::Team(Index threads, Poll poll)
    : state_(std::make_unique<State>(threads, std::move(poll))), outer_(current_team) {
  current_team = state_.get();
}

Team::~Team() { current_team = outer_; }

void parallel_for(Index count, const Task& task) {
  if (count > 1 && !inside_task && current_team != nullptr && current_team->is_parallel()) {
    current_team->run(count, task);
    return;
  }
  for (Index i = 0; i < count; ++i) {
    if (i > 0) checkpoint();
    task(i);
  }
}

void checkpoint() {
  if (current_team != nullptr) current_team->checkpoint();
}

void report_progress(Index done, Index total) {
  if (current_team == nullptr) return;
  current_team->set_progress(static_cast<double>(done) / static_cast<double>(total));
}

}  // namespace loadstone
