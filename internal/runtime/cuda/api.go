package cuda

import (
	"errors"
	"fmt"
	"os"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// Constants and functions keep their names from cuda.h, against which a test checks them.
const (
	CUDA_SUCCESS                           = 0
	CUDA_ERROR_OUT_OF_MEMORY               = 2
	CUDA_ERROR_STUB_LIBRARY                = 34
	CUDA_ERROR_DEVICE_UNAVAILABLE          = 46
	CUDA_ERROR_NO_DEVICE                   = 100
	CUDA_ERROR_JIT_COMPILER_NOT_FOUND      = 221
	CUDA_ERROR_UNSUPPORTED_PTX_VERSION     = 222
	CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED = 704
	CUDA_ERROR_SYSTEM_DRIVER_MISMATCH      = 803

	CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK       = 8
	CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT              = 16
	CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR          = 75
	CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR          = 76
	CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97

	CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK         = 0
	CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8

	CU_JIT_ERROR_LOG_BUFFER            = 5
	CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6

	CU_STREAM_NON_BLOCKING    = 1
	CU_EVENT_DISABLE_TIMING   = 2
	CU_MEMHOSTALLOC_DEVICEMAP = 2
)

// An api holds the functions of one driver library. None is newer than CUDA 11.0.
type api struct {
	cuInit                    dynlib.Func
	cuDriverGetVersion        dynlib.Func
	cuGetErrorName            dynlib.Func
	cuDeviceGetCount          dynlib.Func
	cuDeviceGet               dynlib.Func
	cuDeviceGetName           dynlib.Func
	cuDeviceGetAttribute      dynlib.Func
	cuDeviceTotalMem          dynlib.Func
	cuDevicePrimaryCtxRetain  dynlib.Func
	cuDevicePrimaryCtxRelease dynlib.Func
	cuCtxPushCurrent          dynlib.Func
	cuCtxPopCurrent           dynlib.Func
	cuStreamCreate            dynlib.Func
	cuStreamSynchronize       dynlib.Func
	cuStreamDestroy           dynlib.Func
	cuEventCreate             dynlib.Func
	cuEventRecord             dynlib.Func
	cuEventSynchronize        dynlib.Func
	cuEventElapsedTime        dynlib.Func
	cuEventDestroy            dynlib.Func
	cuMemAlloc                dynlib.Func
	cuMemFree                 dynlib.Func
	cuMemHostAlloc            dynlib.Func
	cuMemHostGetDevicePointer dynlib.Func
	cuMemFreeHost             dynlib.Func
	cuMemcpyHtoDAsync         dynlib.Func
	cuMemcpyDtoHAsync         dynlib.Func
	cuMemcpyDtoDAsync         dynlib.Func
	cuMemsetD8Async           dynlib.Func
	cuModuleLoadDataEx        dynlib.Func
	cuModuleGetFunction       dynlib.Func
	cuModuleUnload            dynlib.Func
	cuFuncGetAttribute        dynlib.Func
	cuFuncSetAttribute        dynlib.Func
	cuLaunchKernel            dynlib.Func
	cuDeviceCanAccessPeer     dynlib.Func
	cuCtxEnablePeerAccess     dynlib.Func
	cuMemcpyPeerAsync         dynlib.Func
	cuStreamWaitEvent         dynlib.Func
}

const driverVariable = "SINTER_CUDA_LIBRARY"

// loadAPI loads and initialises the driver. Both may be repeated, and are then cheap.
func loadAPI() (*api, error) {
	candidates := []string{"libcuda.so.1", "libcuda.so"}
	advice := "install NVIDIA's driver, or set " + driverVariable + " to the path of libcuda.so.1"
	if path := os.Getenv(driverVariable); path != "" {
		candidates, advice = []string{path}, "correct or unset "+driverVariable
	}
	library, err := dynlib.Open(candidates...)
	if errors.Is(err, dynlib.ErrUnsupported) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("no CUDA driver (%w): %s", err, advice)
	}
	cu := &api{
		cuInit:                    library.Func("cuInit"),
		cuDriverGetVersion:        library.Func("cuDriverGetVersion"),
		cuGetErrorName:            library.Func("cuGetErrorName"),
		cuDeviceGetCount:          library.Func("cuDeviceGetCount"),
		cuDeviceGet:               library.Func("cuDeviceGet"),
		cuDeviceGetName:           library.Func("cuDeviceGetName"),
		cuDeviceGetAttribute:      library.Func("cuDeviceGetAttribute"),
		cuDeviceTotalMem:          library.Func("cuDeviceTotalMem_v2"),
		cuDevicePrimaryCtxRetain:  library.Func("cuDevicePrimaryCtxRetain"),
		cuDevicePrimaryCtxRelease: library.Func("cuDevicePrimaryCtxRelease_v2"),
		cuCtxPushCurrent:          library.Func("cuCtxPushCurrent_v2"),
		cuCtxPopCurrent:           library.Func("cuCtxPopCurrent_v2"),
		cuStreamCreate:            library.Func("cuStreamCreate"),
		cuStreamSynchronize:       library.Func("cuStreamSynchronize"),
		cuStreamDestroy:           library.Func("cuStreamDestroy_v2"),
		cuEventCreate:             library.Func("cuEventCreate"),
		cuEventRecord:             library.Func("cuEventRecord"),
		cuEventSynchronize:        library.Func("cuEventSynchronize"),
		cuEventElapsedTime:        library.Func("cuEventElapsedTime"),
		cuEventDestroy:            library.Func("cuEventDestroy_v2"),
		cuMemAlloc:                library.Func("cuMemAlloc_v2"),
		cuMemFree:                 library.Func("cuMemFree_v2"),
		cuMemHostAlloc:            library.Func("cuMemHostAlloc"),
		cuMemHostGetDevicePointer: library.Func("cuMemHostGetDevicePointer_v2"),
		cuMemFreeHost:             library.Func("cuMemFreeHost"),
		cuMemcpyHtoDAsync:         library.Func("cuMemcpyHtoDAsync_v2"),
		cuMemcpyDtoHAsync:         library.Func("cuMemcpyDtoHAsync_v2"),
		cuMemcpyDtoDAsync:         library.Func("cuMemcpyDtoDAsync_v2"),
		cuMemsetD8Async:           library.Func("cuMemsetD8Async"),
		cuModuleLoadDataEx:        library.Func("cuModuleLoadDataEx"),
		cuModuleGetFunction:       library.Func("cuModuleGetFunction"),
		cuModuleUnload:            library.Func("cuModuleUnload"),
		cuFuncGetAttribute:        library.Func("cuFuncGetAttribute"),
		cuFuncSetAttribute:        library.Func("cuFuncSetAttribute"),
		cuLaunchKernel:            library.Func("cuLaunchKernel"),
		cuDeviceCanAccessPeer:     library.Func("cuDeviceCanAccessPeer"),
		cuCtxEnablePeerAccess:     library.Func("cuCtxEnablePeerAccess"),
		cuMemcpyPeerAsync:         library.Func("cuMemcpyPeerAsync"),
		cuStreamWaitEvent:         library.Func("cuStreamWaitEvent"),
	}
	if err := library.Missing(); err != nil {
		return nil, fmt.Errorf("no driver for CUDA 11 or later (%w): %s", err, advice)
	}
	if err := cu.call(cu.cuInit, 0); err != nil {
		return nil, fmt.Errorf("the CUDA driver does not start: %w", err)
	}
	return cu, nil
}

//go:uintptrescapes
func (cu *api) call(f dynlib.Func, args ...uintptr) error {
	if result := int32(f.Call(args...)); result != CUDA_SUCCESS {
		return cu.failure(f, result)
	}
	return nil
}
