// A shim over the real NVRTC that attaches each program's source to its PTX and its cubin.
#include <dlfcn.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

#include "attachment.h"

namespace {

void *real_symbol(const char *name) {
  static void *library = dlopen(REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
  void *symbol = library ? dlsym(library, name) : nullptr;
  if (!symbol) {
    fprintf(stderr, "NVRTC test shim: no %s in %s\n", name, REAL_NVRTC);
    abort();
  }
  return symbol;
}

#define REAL(name) reinterpret_cast<decltype(&name)>(real_symbol(#name))

std::mutex mutex;
std::map<nvrtcProgram, std::string> sources;

enum class Format { ptx, cubin };

template <class Size, class Get>
nvrtcResult fetch(nvrtcProgram program, Size get_size, Get get, std::string &bytes) {
  size_t size = 0;
  if (nvrtcResult result = get_size(program, &size)) return result;
  bytes.resize(size);
  return size ? get(program, bytes.data()) : NVRTC_SUCCESS;
}

nvrtcResult annotated(nvrtcProgram program, Format format, std::string &image) {
  std::string ptx, cubin;
  if (format == Format::cubin) {
    nvrtcResult result = fetch(program, REAL(nvrtcGetCUBINSize), REAL(nvrtcGetCUBIN), cubin);
    if (result || cubin.empty()) return result;
  }
  if (nvrtcResult result = fetch(program, REAL(nvrtcGetPTXSize), REAL(nvrtcGetPTX), ptx)) return result;
  std::lock_guard lock(mutex);
  image = ptx.size() > 1 ? attachment::annotate(cubin, ptx.c_str(), sources[program]) : ptx;
  return NVRTC_SUCCESS;
}

nvrtcResult image_size(nvrtcProgram program, Format format, size_t *size) {
  if (!size) return NVRTC_ERROR_INVALID_INPUT;
  std::string image;
  nvrtcResult result = annotated(program, format, image);
  *size = image.size();
  return result;
}

nvrtcResult image_bytes(nvrtcProgram program, Format format, char *bytes) {
  if (!bytes) return NVRTC_ERROR_INVALID_INPUT;
  std::string image;
  nvrtcResult result = annotated(program, format, image);
  image.copy(bytes, image.size());
  return result;
}

}  // namespace

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names) {
  nvrtcResult result = REAL(nvrtcCreateProgram)(program, source, name, header_count, headers, header_names);
  if (result == NVRTC_SUCCESS) {
    std::lock_guard lock(mutex);
    sources[*program] = source;
  }
  return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (program) {
    std::lock_guard lock(mutex);
    sources.erase(*program);
  }
  return REAL(nvrtcDestroyProgram)(program);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram p, size_t *size) { return image_size(p, Format::ptx, size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram p, char *bytes) { return image_bytes(p, Format::ptx, bytes); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram p, size_t *size) { return image_size(p, Format::cubin, size); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram p, char *bytes) { return image_bytes(p, Format::cubin, bytes); }

const char *nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }
nvrtcResult nvrtcVersion(int *major, int *minor) { return REAL(nvrtcVersion)(major, minor); }
nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int *archs) { return REAL(nvrtcGetSupportedArchs)(archs); }
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram p, size_t *size) { return REAL(nvrtcGetProgramLogSize)(p, size); }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram p, char *log) { return REAL(nvrtcGetProgramLog)(p, log); }

nvrtcResult nvrtcCompileProgram(nvrtcProgram p, int count, const char *const *options) {
  return REAL(nvrtcCompileProgram)(p, count, options);
}
