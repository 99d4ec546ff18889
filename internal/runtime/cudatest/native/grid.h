// Runs the blocks of a launch, in a scrambled order, on the calling thread and one helper.
#pragma once

#include <signal.h>

#include <condition_variable>
#include <thread>

#include "block.h"

// The new thread takes only the signals that it causes, so the rest go to threads that Go knows.
template <class Body>
std::thread start_thread(Body body) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  std::thread thread([body] {
    unlock_device_memory();
    body();
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

class GridRunner {
 public:
  GridRunner() : helper(start_thread([this] { help(); })) {}

  ~GridRunner() {
    std::unique_lock lock(mutex);
    closing = true;
    lock.unlock();
    work_arrived.notify_one();
    helper.join();
  }

  std::optional<Rejection> run(const Launch &next_launch) {
    std::unique_lock lock(mutex);
    launch = &next_launch;
    unclaimed = volume(launch->grid);
    turns = Scramble(unclaimed, ++seed);
    fault.reset();
    if (unclaimed > 1) work_arrived.notify_one();
    run_blocks(lock, runners[0]);
    helper_done.wait(lock, [&] { return !helping; });
    return fault;
  }

 private:
  void help() {
    std::unique_lock lock(mutex);
    while (!closing) {
      helping = true;
      run_blocks(lock, runners[1]);
      helping = false;
      helper_done.notify_one();
      work_arrived.wait(lock, [&] { return closing || unclaimed > 0; });
    }
  }

  void run_blocks(std::unique_lock<std::mutex> &lock, BlockRunner &runner) {
    while (unclaimed > 0) {
      unclaimed--;
      uint64_t block = turns.next(), block_seed = ++seed;
      lock.unlock();
      std::optional<Rejection> result = runner.run(*launch, block, block_seed);
      lock.lock();
      if (result && !fault) {
        fault = result;
        unclaimed = 0;
      }
    }
  }

  std::mutex mutex;
  std::condition_variable work_arrived, helper_done;
  const Launch *launch = nullptr;
  uint64_t unclaimed = 0, seed = 0;
  Scramble turns{1, 0};
  std::optional<Rejection> fault;
  bool helping = false, closing = false;
  BlockRunner runners[2];
  std::thread helper;
};
