// Modules and their functions. The real PTX says what a kernel is; its attached source runs.
#pragma once

#include "context.h"
#include "host_compiler.h"

// The number that follows a directive in PTX.
inline int number_after(std::string_view ptx, std::string_view directive, int otherwise) {
  size_t at = ptx.find(directive);
  return at == ptx.npos ? otherwise : atoi(ptx.data() + at + directive.size());
}

inline int target_of(std::string_view ptx) { return number_after(ptx, "\n.target sm_", 0); }

inline std::string_view ptx_of_cubin(const char *image) {
  require(image[attachment::mark_offset] == attachment::mark, CUDA_ERROR_INVALID_IMAGE,
          "the cubin did not come from the NVRTC test shim");
  size_t size = attachment::elf_size(image);
  std::string_view ptx = image + size;
  require(attachment::intact({image, size + ptx.size()}), CUDA_ERROR_INVALID_IMAGE, "the cubin is damaged");
  int target = target_of(ptx);
  require(target / 10 == architecture() / 10 && target <= architecture(), CUDA_ERROR_NO_BINARY_FOR_GPU,
          "the cubin is for another architecture");
  return ptx;
}

inline std::string_view checked_ptx(std::string_view ptx) {
  require(target_of(ptx) > 0, CUDA_ERROR_INVALID_IMAGE, "the image is neither a cubin nor PTX");
  // CUDA 12 reads PTX 8, and CUDA 13 reads PTX 9.
  require(number_after(ptx, "\n.version ", 0) <= CUDA_VERSION / 1000 - 4, CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
          "the PTX is from a newer toolkit");
  require(target_of(ptx) <= architecture(), CUDA_ERROR_INVALID_PTX, "the PTX is for a newer architecture");
  require(attachment::intact(ptx), CUDA_ERROR_INVALID_PTX, "the PTX is damaged, or did not come from the NVRTC test shim");
  return ptx;
}

inline std::string &module_of(Context &context, CUmodule handle) {
  return look_up(context.modules, handle, "no such module in the current context");
}

inline Function &function_of(Context &context, CUfunction handle) {
  return look_up(context.functions, handle, "no such function in the current context");
}

inline Function build_function(CUmodule module, std::string ptx, const std::string &name) {
  size_t start = ptx.find(".entry " + name + "(");
  require(start != ptx.npos, CUDA_ERROR_NOT_FOUND, "the module has no such function");
  std::string_view heading = std::string_view(ptx).substr(start, ptx.find('{', start) - start);
  unsigned max_threads = std::min<unsigned>(number_after(heading, ".maxntid ", max_block_threads), max_block_threads);
  Unlocked unlocked;
  return {module, name, compile_for_host(attachment::source_of(ptx), name), max_threads};
}

CUresult cuModuleLoadData(CUmodule *handle, const void *image) {
  return in_context([&](Context &context) {
    require_value(image, "the image is null");
    auto *bytes = static_cast<const char *>(image);
    std::string_view ptx = strncmp(bytes, ELFMAG, SELFMAG) == 0 ? ptx_of_cubin(bytes) : checked_ptx(bytes);
    require(ptx.find("\t.shared ") == ptx.npos && ptx.find("\n.shared ") == ptx.npos, CUDA_ERROR_NOT_SUPPORTED,
            "the test driver has only dynamic shared memory");
    output(handle) = new_handle<CUmodule>();
    context.modules[*handle] = ptx;
  });
}

CUresult cuModuleLoadDataEx(CUmodule *handle, const void *image, unsigned count, CUjit_option *options, void **values) {
  char *log = nullptr;
  void **log_size = nullptr;
  CUresult result = in_context([&](Context &) {
    require_value(count == 0 || (options && values), "the options are null");
    for (unsigned i = 0; i < count; i++) {
      require_value(unsigned(options[i]) < CU_JIT_NUM_OPTIONS, "unknown option");
      if (options[i] == CU_JIT_ERROR_LOG_BUFFER) log = static_cast<char *>(values[i]);
      if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) log_size = &values[i];
    }
  });
  if (result == CUDA_SUCCESS) result = cuModuleLoadData(handle, image);
  if (log && log_size && *log_size) {
    const char *reason = "";
    if (result != CUDA_SUCCESS) cuGetErrorString(result, &reason);
    snprintf(log, unsigned(reinterpret_cast<uintptr_t>(*log_size)), "%s", reason);
    *log_size = reinterpret_cast<void *>(strlen(log));
  }
  return result;
}

CUresult cuModuleUnload(CUmodule handle) {
  return in_context([&](Context &context) {
    module_of(context, handle);
    context.modules.erase(handle);
    for (auto at = context.functions.begin(); at != context.functions.end();) {
      at = at->second.module == handle ? context.functions.erase(at) : std::next(at);
    }
  });
}

CUresult cuModuleGetFunction(CUfunction *handle, CUmodule module, const char *name) {
  return in_context([&](Context &context) {
    require_value(handle && name, "a pointer is null");
    for (auto &[known, function] : context.functions) {
      if (function.module == module && function.name == name) {
        *handle = known;
        return;
      }
    }
    Function function = build_function(module, module_of(context, module), name);
    *handle = new_handle<CUfunction>();
    context.functions[*handle] = function;
  });
}

inline int function_attribute(const Function &function, CUfunction_attribute attribute) {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.max_threads;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return function.max_shared_bytes;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return 0;
    default: throw Rejection{CUDA_ERROR_INVALID_VALUE, "the test driver does not know this function attribute"};
  }
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction handle) {
  return in_context([&](Context &context) { output(value) = function_attribute(function_of(context, handle), attribute); });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  return in_context([&](Context &context) {
    Function &function = function_of(context, handle);
    require_value(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, "the attribute cannot be set");
    require_value(value >= 0 && value <= opt_in_shared_bytes, "the device has not that much shared memory");
    function.max_shared_bytes = value;
  });
}
