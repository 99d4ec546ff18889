// A queue of work and the thread that does it. Work is held back until someone waits for it or
// it has aged, so that a missing wait fails nearly always, rather than once in a while.
#pragma once

#include <chrono>
#include <functional>

#include "grid.h"

class Stream;

// A place in a stream's queue. With no stream, it stands for no work.
struct Mark {
  std::shared_ptr<Stream> stream;
  uint64_t count = 0;
  // When the stream came here, for an event that keeps time.
  std::shared_ptr<std::chrono::steady_clock::time_point> time = nullptr;
};

// The first fault of a kernel, which spoils its whole context.
using StickyFault = std::shared_ptr<std::optional<Rejection>>;

// All its functions need the driver's mutex held. Those that wait let go of it meanwhile.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  using Work = std::function<std::optional<Rejection>(GridRunner &)>;

  Stream(bool blocking, StickyFault fault) : blocking(blocking), fault(std::move(fault)) {}

  // Whether it is ordered with the default stream.
  const bool blocking;

  Mark end() { return {shared_from_this(), done + queue.size()}; }

  void enqueue(Work work, std::vector<Mark> after) {
    queue.push_back({std::move(work), std::move(after), Clock::now() + delay});
    if (!has_worker) {
      has_worker = true;
      start_thread([self = shared_from_this()] { self->work(); }).detach();
    }
    if (asleep) work_arrived.notify_one();
    if (queue.size() > max_queued) wait({shared_from_this(), done + max_queued / 2});
  }

  // Lets the worker end once the queue is empty.
  void close() {
    closed = true;
    work_arrived.notify_one();
  }

  static bool reached(const Mark &mark) { return !mark.stream || mark.stream->done >= mark.count; }

  static void wait(Mark mark) {
    if (reached(mark)) return;
    Stream &stream = *mark.stream;
    stream.queue[mark.count - stream.done - 1].awaited = true;
    stream.wanted = std::max(stream.wanted, mark.count);
    {
      Unlocked unlocked;
      stream.work_arrived.notify_one();
    }
    std::unique_lock lock(driver_mutex, std::adopt_lock);
    stream.progressed.wait(lock, [&] { return reached(mark); });
    lock.release();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds delay{5};
  static constexpr size_t max_queued = 1024;

  struct Operation {
    Work work;
    std::vector<Mark> after;
    Clock::time_point due;
    bool awaited = false;
  };

  void work() {
    auto grid = std::make_unique<GridRunner>();
    std::unique_lock lock(driver_mutex);
    while (!closed || !queue.empty()) {
      if (queue.empty()) {
        idle(lock);
      } else if (wanted <= done && Clock::now() < queue.front().due) {
        work_arrived.wait_until(lock, queue.front().due);
      } else {
        do_next(*grid);
      }
    }
  }

  // A short doze first spares a busy stream a wake-up for each enqueue.
  void idle(std::unique_lock<std::mutex> &lock) {
    work_arrived.wait_for(lock, delay);
    asleep = true;
    work_arrived.wait(lock, [&] { return closed || !queue.empty(); });
    asleep = false;
  }

  void do_next(GridRunner &grid) {
    Operation &operation = queue.front();
    for (const Mark &mark : operation.after) wait(mark);
    if (operation.work && !*fault) {
      std::optional<Rejection> result;
      {
        Unlocked unlocked;
        result = operation.work(grid);
      }
      if (result && !*fault) {
        *fault = result;
        report(*result);
      }
    }
    bool awaited = operation.awaited;
    queue.pop_front();
    done++;
    if (awaited) {
      Unlocked unlocked;
      progressed.notify_all();
    }
  }

  StickyFault fault;
  std::deque<Operation> queue;
  uint64_t done = 0, wanted = 0;
  bool has_worker = false, asleep = false, closed = false;
  std::condition_variable work_arrived, progressed;
};
