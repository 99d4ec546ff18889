// When work happens. A spinning kernel holds a stream up for as long as a check likes.
#pragma once

#include <unistd.h>

#include <thread>

#include "harness.h"

CHECK(pinned_memory_is_read_late_and_pageable_early) {
  Rig r;
  Word pageable = r.host[0] = 1;
  OK(r.launch(SPIN, 0));
  OK(cuMemcpyHtoDAsync(r.device, r.host, 8, r.stream));
  OK(cuMemcpyHtoDAsync(r.device + 8, &pageable, 8, r.stream));
  pageable = r.host[0] = 2;
  FAILS(cuStreamQuery(r.stream), NOT_READY, "");
  r.end_spin();
  Word got[2];
  OK(cuMemcpyDtoHAsync(got, r.device, sizeof got, r.stream));
  EXPECT(got[0] == 2 && got[1] == 1);
}

CHECK(event_covers_only_earlier_work) {
  Rig r;
  CUevent before, after;
  OK(cuEventCreate(&before, 0));
  OK(cuEventCreate(&after, 0));
  OK(cuEventSynchronize(before));
  OK(cuMemsetD32Async(r.device, 7, 1, r.stream));
  OK(cuMemcpyDtoHAsync(r.host, r.device, 4, r.stream));
  OK(cuEventRecord(before, r.stream));
  OK(r.launch(SPIN, 0));
  OK(cuEventRecord(after, r.stream));
  OK(cuEventSynchronize(before));
  EXPECT(unsigned(r.host[0]) == 7);
  FAILS(cuEventQuery(after), NOT_READY, "");
  OK(cuStreamWaitEvent(nullptr, after, 0));
  usleep(30000);
  FAILS(cuStreamQuery(nullptr), NOT_READY, "");
  r.end_spin();
  OK(cuStreamSynchronize(nullptr));
  OK(cuEventQuery(after));
}

CHECK(default_stream_waits_only_for_blocking_streams) {
  Rig r;
  OK(r.launch(SPIN, 0));
  OK(cuMemsetD8Async(r.device, 0, 8, nullptr));
  OK(cuStreamSynchronize(nullptr));
  OK(cuStreamCreate(&r.stream, CU_STREAM_DEFAULT));
  OK(r.launch(SPIN, 0));
  OK(cuMemsetD8Async(r.device, 0, 8, nullptr));
  usleep(30000);
  FAILS(cuStreamQuery(nullptr), NOT_READY, "");
  r.end_spin();
  OK(cuCtxSynchronize());
}

CHECK(free_waits_for_the_device) {
  Rig r;
  OK(r.launch(SPIN, 0));
  OK(cuStreamDestroy(r.stream));
  std::thread([&] { usleep(30000), r.end_spin(); }).detach();
  OK(cuMemFree(r.device));
  EXPECT(*r.stop == 1);
}

CHECK(work_runs_without_a_wait) {
  Rig r;
  for (int value = 1; value < 3; value++) {
    OK(cuMemsetD32Async(r.stop_on_device, value, 1, r.stream));
    do usleep(20000);
    while (*r.stop != value);
  }
}

CHECK(long_queue_keeps_its_order) {
  Rig r;
  for (int i = 0; i <= 5000; i++) OK(r.launch(STORE, i, 2, 2));
  OK(r.fetch());
  EXPECT(r.host[3] == 5003);
}
