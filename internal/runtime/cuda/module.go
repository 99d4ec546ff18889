package cuda

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

func (d *driver) Compile(source string) (_ gpu.Kernel, binary []byte, err error) {
	if d.nvrtc == nil {
		if d.nvrtc, err = loadNVRTC(d.nvrtcSearch); err != nil {
			return nil, nil, err
		}
	}
	architecture, err := d.nvrtc.architectureFor(d.capability)
	if err != nil {
		return nil, nil, err
	}
	if binary, _, err = d.nvrtc.compile(source, architecture); err != nil {
		return nil, nil, err
	}
	k, err := d.Load(binary)
	if err != nil {
		if d.nvrtc.version.major > d.driverVersion.major {
			err = fmt.Errorf("NVRTC %s is too new for a driver for CUDA %s; update the driver, or install NVRTC %d: %w",
				d.nvrtc.version, d.driverVersion, d.driverVersion.major, err)
		}
		return nil, nil, err
	}
	return k, binary, nil
}

// Load takes a cubin or PTX text. CUDA is told no length, so a cubin must be whole.
func (d *driver) Load(binary []byte) (gpu.Kernel, error) {
	if len(binary) == 0 {
		return nil, errors.New("the kernel's binary is empty")
	}
	defer dynlib.GuardSignals()()
	module, err := d.loadModule(binary)
	if err != nil {
		return nil, err
	}
	k, err := d.kernelOf(module)
	if err != nil {
		_ = d.cu.call(d.cu.cuModuleUnload, module) // the first error is the cause
		return nil, err
	}
	d.modules = append(d.modules, module)
	return k, nil
}

func (d *driver) loadModule(binary []byte) (module uintptr, err error) {
	var log [4096]byte
	options := [...]int32{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES}
	// To C this is an array of two pointers, the second of which holds a number.
	values := struct {
		log  *byte
		size uintptr
	}{&log[0], uintptr(len(log))}
	// The copy ends PTX with a NUL, and aligns a cubin.
	image := dynlib.CString(string(binary))
	err = d.cu.call(d.cu.cuModuleLoadDataEx, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(image)),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])), uintptr(unsafe.Pointer(&values.log)))
	if text := strings.TrimSpace(dynlib.Text(log[:])); err != nil && text != "" {
		err = fmt.Errorf("%w\n%s", err, text)
	}
	return module, err
}
