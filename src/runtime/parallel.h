#pragma once

#include <functional>
#include <memory>

#include "runtime/index.h"

namespace loadstone {

// The threads of one call from R. They start on first use and are joined by the
// destructor, so none is alive when R forks.
class Team {
 public:
  // Runs on the creating thread about ten times a second, with the share of the
  // work that is done (negative if unknown). It throws to interrupt.
  using Poll = std::function<void(double)>;

  Team(Index threads, Poll poll);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  class State;

 private:
  std::unique_ptr<State> state_;
  State* outer_;
};

// The one parallel primitive: runs task(0), ..., task(count - 1) on the current
// team and rethrows the first exception. A nested call runs in its own thread.
// For the thread count not to change a result, tasks must write disjoint memory
// and `count` must follow from the shape of the problem alone.
void parallel_for(Index count, const std::function<void(Index)>& task);

// parallel_for() over pieces of at most `step` indices.
template <class Task>
void parallel_pieces(Range range, Index step, const Task& task) {
  parallel_for(ceil_div(range.size, step), [&](Index i) { task(range.piece(i, step)); });
}

// A point at which long serial work may be interrupted.
void checkpoint();

void report_progress(Index done, Index total);

}  // namespace loadstone
