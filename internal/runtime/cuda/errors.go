package cuda

import (
	"fmt"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// remedies holds what to do about the errors that come from the machine's setup.
var remedies = map[int32]string{
	CUDA_ERROR_STUB_LIBRARY:            "this libcuda is the toolkit's stub; install NVIDIA's driver, and take the stubs folder off LD_LIBRARY_PATH",
	CUDA_ERROR_DEVICE_UNAVAILABLE:      "the device is taken, or its compute mode forbids use; see nvidia-smi",
	CUDA_ERROR_NO_DEVICE:               noDevice,
	CUDA_ERROR_JIT_COMPILER_NOT_FOUND:  "install the driver's libnvidia-ptxjitcompiler",
	CUDA_ERROR_UNSUPPORTED_PTX_VERSION: "the driver is too old for this PTX; update the driver, or compile with an NVRTC no newer than it",
	CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:  "libcuda and the kernel's module differ in version; reboot, or reinstall NVIDIA's driver",
}

const noDevice = "no CUDA device is visible; see nvidia-smi and CUDA_VISIBLE_DEVICES"

func (cu *api) failure(f dynlib.Func, result int32) error {
	name := cu.nameOf(result)
	if result == CUDA_ERROR_OUT_OF_MEMORY {
		return fmt.Errorf("%w (%s: %s)", gpu.ErrNoMemory, f.Name, name)
	}
	if remedy, ok := remedies[result]; ok {
		return fmt.Errorf("%s: %s: %s", f.Name, name, remedy)
	}
	return fmt.Errorf("%s: %s", f.Name, name)
}

func (cu *api) nameOf(result int32) string {
	var name uintptr
	switch {
	case result == CUDA_ERROR_STUB_LIBRARY: // a stub cannot name even this
		return "CUDA_ERROR_STUB_LIBRARY"
	case int32(cu.cuGetErrorName.Call(uintptr(result), uintptr(unsafe.Pointer(&name)))) == CUDA_SUCCESS:
		return dynlib.TextAt(name)
	}
	return fmt.Sprintf("CUDA error %d", result)
}
