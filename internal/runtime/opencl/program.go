package opencl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

func (d *driver) Compile(source string) (gpu.Kernel, []byte, error) {
	defer dynlib.GuardSignals()()
	text := dynlib.CString(source)
	program, err := create(d.cl.clCreateProgramWithSource, d.context, 1, uintptr(unsafe.Pointer(&text)), 0)
	if err != nil {
		return nil, nil, err
	}
	k, err := d.build(program)
	if err != nil || !d.offersBinaries {
		return k, nil, err
	}
	return k, d.binaryOf(program), nil
}

func (d *driver) Load(binary []byte) (gpu.Kernel, error) {
	if len(binary) == 0 {
		return nil, errors.New("the kernel's binary is empty")
	}
	defer dynlib.GuardSignals()()
	start, size := &binary[0], uintptr(len(binary))
	program, err := create(d.cl.clCreateProgramWithBinary, d.context, 1, uintptr(unsafe.Pointer(&d.device)),
		uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&start)), 0)
	if err != nil {
		return nil, err
	}
	return d.build(program)
}

// build makes the kernel of a program, and takes the program over.
func (d *driver) build(program uintptr) (gpu.Kernel, error) {
	k := &kernel{driver: d, program: program}
	err := call(d.cl.clBuildProgram, program, 1, uintptr(unsafe.Pointer(&d.device)), uintptr(unsafe.Pointer(dynlib.CString(d.buildOptions))), 0, 0)
	if err == nil {
		err = k.prepare()
	} else if log := d.buildLog(program); log != "" {
		err = fmt.Errorf("%w\n%s", err, log)
	}
	if err != nil {
		_ = k.release() // the first error is the cause
		return nil, err
	}
	d.kernels = append(d.kernels, k)
	return k, nil
}

// buildLog returns "" if the log cannot be had.
func (d *driver) buildLog(program uintptr) string {
	log, _ := readText(func(room uintptr, value *byte, size *uintptr) error {
		return call(d.cl.clGetProgramBuildInfo, program, d.device, CL_PROGRAM_BUILD_LOG, room, uintptr(unsafe.Pointer(value)), uintptr(unsafe.Pointer(size)))
	})
	return log
}

// binaryOf returns nil if the binary cannot be had, which only costs a later run some time.
func (d *driver) binaryOf(program uintptr) []byte {
	var size uintptr
	err := call(d.cl.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, unsafe.Sizeof(size), uintptr(unsafe.Pointer(&size)), 0)
	if err != nil || size == 0 {
		return nil
	}
	binary := make([]byte, size)
	start := &binary[0]
	if call(d.cl.clGetProgramInfo, program, CL_PROGRAM_BINARIES, unsafe.Sizeof(start), uintptr(unsafe.Pointer(&start)), 0) != nil {
		return nil
	}
	return binary
}
