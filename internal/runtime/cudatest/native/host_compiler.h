// Compiles a kernel's source for the host. The results are cached in the driver's own folder.
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <vector>

#include "attachment.h"
#include "errors.h"
#include "kernel_interface.h"

inline std::string driver_path() {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&cuInit), &library);
  return library.dli_fname;
}

inline std::string driver_folder() { return driver_path().substr(0, driver_path().rfind('/')); }

// A file that exists only in memory, for the input or the output of a process.
struct MemoryFile {
  int descriptor = memfd_create("kernel", MFD_CLOEXEC);
  ~MemoryFile() { close(descriptor); }
};

inline void run_process(const std::vector<const char *> &arguments, const std::string &input) {
  MemoryFile in, out;
  require(pwrite(in.descriptor, input.data(), input.size(), 0) == ssize_t(input.size()), CUDA_ERROR_UNKNOWN,
          "cannot pass the source to the host's compiler");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor, STDERR_FILENO);
  pid_t process;
  int error = posix_spawn(&process, arguments[0], &actions, nullptr, const_cast<char *const *>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  require(error == 0, CUDA_ERROR_UNKNOWN, "cannot start the host's compiler");
  int status = -1;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  if (status == 0) return;
  std::string log(4096, 0);
  log.resize(std::max<ssize_t>(0, pread(out.descriptor, log.data(), log.size(), 0)));
  throw Rejection{CUDA_ERROR_NOT_SUPPORTED, "the test driver cannot compile the kernel for the host:\n" + log};
}

inline void compile_library(const std::string &program, const std::string &path) {
  std::string driver = driver_path(), prelude = driver_folder() + "/native/kernel_prelude.h";
  std::string unfinished = path + "." + std::to_string(gettid());
  run_process({HOST_COMPILER, "-std=c++17", "-Og", "-w", "-pipe", "-shared", "-fPIC", "-fno-plt", "-nostdinc", "-nostdlib",
               "-fvisibility-inlines-hidden", "-fno-gnu-unique", "-fno-exceptions", "-fno-asynchronous-unwind-tables",
               "-ffp-contract=off", "-fno-strict-aliasing", "-fno-math-errno", "-fno-omit-frame-pointer",
               "-mstringop-strategy=libcall", "-Wl,-Bsymbolic",
               // These insert the calls that kernel_checks.h answers.
               "-fsanitize=kernel-address,alignment,integer-divide-by-zero",
               "-fno-sanitize-recover=alignment,integer-divide-by-zero",
               "--param=asan-instrumentation-with-call-threshold=0", "--param=asan-stack=0", "--param=asan-globals=0",
               "-include", prelude.c_str(), "-o", unfinished.c_str(), "-xc++", "-", "-xnone", driver.c_str(),
               "-lm", "-lgcc", nullptr},
              program);
  require(rename(unfinished.c_str(), path.c_str()) == 0, CUDA_ERROR_UNKNOWN, "cannot cache the compiled kernel");
}

// The library stays loaded until the process ends.
inline const test_driver::Entry *compile_for_host(const std::string &source, const std::string &name) {
  std::string program =
      source + "extern \"C\" const test_driver::Entry test_driver_entry = test_driver::Adapter<" + name + ">::entry;\n";
  std::string path = driver_folder() + "/kernel-" + attachment::checksum(program) + ".so";
  if (access(path.c_str(), R_OK) != 0) compile_library(program, path);
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw Rejection{CUDA_ERROR_NOT_SUPPORTED, std::string("the test driver cannot load the kernel: ") + dlerror()};
  return static_cast<const test_driver::Entry *>(dlsym(library, "test_driver_entry"));
}
