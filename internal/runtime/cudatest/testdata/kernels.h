// What kernels compute, and the mistakes in them that must show.
#pragma once

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "harness.h"

template <class T>
T as(Word word) {
  T value;
  memcpy(&value, &word, sizeof value);
  return value;
}

// Each fault must be sticky, and end with its context.
#define FAULTS(call, code, phrase)                   \
  {                                                  \
    Rig r;                                           \
    FAILS(call, code, phrase);                       \
    FAILS(cuMemAlloc(&r.device, 8), code, phrase);   \
    OK(cuDevicePrimaryCtxRelease(0));                \
  }

CHECK(every_thread_runs_once_in_a_changing_order) {
  Rig r;
  for (auto [blocks, threads] : {std::pair{1, 96}, {96, 1}}) {
    std::vector<std::vector<Word>> orders;
    for (int i = 0; i < 4; i++) {
      r.zero();
      OK(r.run(ORDER, 0, blocks, threads));
      EXPECT(r.host[0] == 96);
      orders.emplace_back(r.host + 1, r.host + 97);
      std::sort(r.host + 1, r.host + 97);
      for (Word id = 0; id < 96; id++) EXPECT(r.host[1 + id] == id);
    }
    EXPECT(std::count(orders.begin(), orders.end(), orders[0]) < 4);
  }
}

CHECK(missing_barrier_gives_a_wrong_answer) {
  Rig r;
  for (bool barrier : {true, false}) {
    OK(r.run(ROTATE, barrier, 4, 256, 256 * 8));
    int wrong = 0;
    for (Word id = 0; id < 1024; id++) wrong += r.host[id] != id / 256 * 256 + (id + 1) % 256;
    EXPECT(barrier == (wrong == 0));
  }
}

CHECK(atomics) {
  Rig r;
  r.zero();
  OK(r.run(ATOMICS, 0, 500, 200));
  Word *got = r.host;
  EXPECT(got[0] == 200000 && as<double>(got[1]) == 50000 && as<float>(got[2]) == 100000 && got[3] == ~0ull);
  EXPECT(got[4] == Word(-199) && got[5] == 199 && got[6] == 9 && got[7] == 1 && got[8] == 1);
}

CHECK(arithmetic) {
  Rig r;
  OK(r.run(MATH, 0x3ff0000000400000));  // 1 + 2^-30
  EXPECT(as<double>(r.host[0]) == 0x1p-29 && as<double>(r.host[1]) == 0x1p-29 + 0x1p-60);
  EXPECT(as<float>(r.host[2]) == 3 && r.host[3] == 64 + 4 + 4 + 1024 + 1);
}

CHECK(fresh_memory_is_garbage) {
  Rig r;
  OK(r.run(ROTATE, 1, 1, 1, 8));
  OK(r.run(LOAD_SHARED, 0, 1, 1, 8));
  for (size_t i = 0; i < r.words; i++) EXPECT(std::isnan(as<double>(r.host[i])) && std::isnan(as<float>(r.host[i])));
}

CHECK(legal_accesses) {
  Rig r;
  OK(r.run(LOAD, r.device + r.bytes - 1));
  OK(r.run(LOAD_PAIR, r.device + 16));
  OK(r.run(LOAD_READ_ONLY, r.device + 8));
  EXPECT(r.host[0] == r.host[1]);
}

CHECK(stray_accesses) {
  static char on_host;
  FAULTS(r.run(LOAD, r.device + r.bytes), ILLEGAL_ADDRESS, "load of 1");
  FAULTS(r.run(LOAD, r.device - 1), ILLEGAL_ADDRESS, "load of 1");
  FAULTS(r.run(LOAD, 0), ILLEGAL_ADDRESS, "load of 1");
  FAULTS(r.run(LOAD, Word(&on_host)), ILLEGAL_ADDRESS, "load of 1");
  FAULTS(r.run(STORE, 0, 5, 205), ILLEGAL_ADDRESS, "block 4, thread 204: store of 8");
  FAULTS(r.run(LOAD_SHARED, 1, 1, 1, 8), ILLEGAL_ADDRESS, "load of 8");
  FAULTS(r.run(LOAD_READ_ONLY, 0, 1, 1, 8), ILLEGAL_ADDRESS, "__ldg");
  FAULTS(r.run(ATOMIC_AT, r.device + r.bytes), ILLEGAL_ADDRESS, "store of 8");
  FAULTS(r.run(ATOMIC_AT, 0), INVALID_ADDRESS_SPACE, "private");
}

CHECK(use_after_free) {
  Rig r;
  CUdeviceptr freed, later;
  OK(cuMemAlloc(&freed, 8));
  OK(r.run(LOAD, freed));
  OK(cuMemFree(freed));
  OK(cuMemAlloc(&later, 8));
  FAILS(r.run(LOAD, freed), ILLEGAL_ADDRESS, "");
}

CHECK(misaligned_accesses) {
  FAULTS(r.run(LOAD_PAIR, r.device + 24), MISALIGNED_ADDRESS, "");
  FAULTS(r.run(LOAD_READ_ONLY, r.device + 4), MISALIGNED_ADDRESS, "");
  FAULTS(r.run(ATOMIC_AT, r.device + 4), MISALIGNED_ADDRESS, "");
  FAULTS((r.device += 4, r.launch(STORE, 0), cuCtxSynchronize()), MISALIGNED_ADDRESS, "");
}

CHECK(division_by_zero) { FAULTS(r.run(DIVIDE, 0), LAUNCH_FAILED, "division"); }

CHECK(divergent_barriers) {
  for (int odd_one = 0; odd_one < 4; odd_one++) {
    FAULTS(r.run(EXIT_EARLY, odd_one, 1, 4), LAUNCH_FAILED, "exited");
    FAULTS(r.run(DIVERGE, odd_one, 1, 4), LAUNCH_FAILED, "different calls");
  }
  Rig r;
  OK(r.run(EXIT_EARLY, 4, 1, 4));
  OK(r.run(DIVERGE, 4, 1, 4));
}

CHECK(host_cannot_read_device_memory) {
  Rig r;
  // Without protection keys, only the guard pages are out of reach.
  std::vector<CUdeviceptr> addresses = {r.device - 4096, r.device + r.bytes + 4096};
  if (pkey_alloc(0, 0) >= 0) addresses.push_back(r.device);
  int ends[2];
  EXPECT(pipe(ends) == 0);
  EXPECT(write(ends[1], r.host, 1) == 1);
  for (CUdeviceptr address : addresses) EXPECT(write(ends[1], (void *)address, 1) < 0 && errno == EFAULT);
}

CHECK(workers_take_no_signals) {
  Rig r;
  OK(r.run(STORE, 0, 4));
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  // A worker that took it would end the process.
  kill(getpid(), SIGUSR1);
  OK(r.run(STORE, 0, 4));
  EXPECT(sigwaitinfo(&set, nullptr) == SIGUSR1);
}
