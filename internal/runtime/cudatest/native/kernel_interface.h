// What the test driver and a kernel compiled for the host know of each other.
#pragma once

namespace test_driver {

struct Index {
  unsigned x, y, z;
};

// What a compiled kernel exports, under the name test_driver_entry.
struct Entry {
  void (*call)(void *const *parameters);
  int parameter_count;
  const unsigned *parameter_sizes;
  // The bounds of the library, which holds the kernel's constants.
  const char *image_start, *image_end;
};

void barrier(int line);
void check_atomic(const volatile void *address, unsigned long size);
void check_global_load(const void *address, unsigned long size);

}  // namespace test_driver

#define TEST_DRIVER_LOCAL __thread __attribute__((tls_model("initial-exec")))

extern TEST_DRIVER_LOCAL test_driver::Index threadIdx, blockIdx, blockDim, gridDim;
