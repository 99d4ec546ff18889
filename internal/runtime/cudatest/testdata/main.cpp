// Compiles the probe kernel, runs every check, and prints "ok NAME" or "failed NAME" after each.
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iterator>

#include "kernels.h"
#include "ordering.h"
#include "rejections.h"

#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(...) QUOTE(__VA_ARGS__)

void compile(const char *path) {
  std::ifstream file(path);
  std::string source = "enum { " EXPANDED(MODES) " };\n" + std::string(std::istreambuf_iterator<char>(file), {});
  const char *options[] = {"--gpu-architecture=sm_90", "--fmad=false"};
  nvrtcProgram program;
  size_t size;
  EXPECT(!nvrtcCreateProgram(&program, source.c_str(), path, 0, nullptr, nullptr));
  EXPECT(!nvrtcCompileProgram(program, 2, options));
  EXPECT(!nvrtcGetCUBINSize(program, &size));
  cubin.resize(size);
  EXPECT(!nvrtcGetCUBIN(program, cubin.data()));
  EXPECT(!nvrtcGetPTXSize(program, &size));
  ptx.resize(size);
  EXPECT(!nvrtcGetPTX(program, ptx.data()));
}

int main(int, char **arguments) {
  setbuf(stdout, nullptr);
  compile(arguments[1]);
  for (Check check : checks) {
    if (fork() == 0) {
      alarm(60);
      check.run();
      _exit(0);
    }
    int status;
    wait(&status);
    if (WIFSIGNALED(status)) puts(strsignal(WTERMSIG(status)));
    printf("%s %s\n", status == 0 ? "ok" : "failed", check.name);
  }
}
