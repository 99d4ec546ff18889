package opencl

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// The parameters of every kernel.
const (
	wordsParameter = iota
	stopsParameter
	sharedParameter
	firstSlotParameter
)

type kernel struct {
	driver          *driver
	program, handle uintptr
	maxThreads      int

	// OpenCL keeps arguments between launches, so only those that differ from these are set.
	sharedBytes int
	serials     [slots]uint64

	// The sizes of a launch are passed by address. Here they need no allocation.
	globalSize, localSize uintptr
}

// prepare finds the kernel in its built program, and gives it the stop words and empty slots.
func (k *kernel) prepare() (err error) {
	d := k.driver
	if k.handle, err = create(d.cl.clCreateKernel, k.program, uintptr(unsafe.Pointer(dynlib.CString(gpu.EntryPoint)))); err != nil {
		return err
	}
	var threads uintptr
	err = call(d.cl.clGetKernelWorkGroupInfo, k.handle, d.device, CL_KERNEL_WORK_GROUP_SIZE, unsafe.Sizeof(threads), uintptr(unsafe.Pointer(&threads)), 0)
	if err != nil {
		return err
	}
	k.maxThreads = min(int(threads), d.maxThreads)
	var none uintptr
	for slot := range slots {
		if err := k.setBuffer(firstSlotParameter+slot, &none); err != nil {
			return err
		}
	}
	return k.setBuffer(stopsParameter, &d.stopsBuffer)
}

func (k *kernel) setBuffer(parameter int, buffer *uintptr) error {
	return call(k.driver.cl.clSetKernelArg, k.handle, uintptr(parameter), unsafe.Sizeof(*buffer), uintptr(unsafe.Pointer(buffer)))
}

func (k *kernel) MaxThreads() int { return k.maxThreads }

func (k *kernel) Launch(groups, threads, sharedBytes int, words []uint64) error {
	d := k.driver
	// Some implementations abort the process on such a launch, and others run nothing.
	if groups < 1 || groups > math.MaxInt32 || threads < 1 || threads > k.maxThreads ||
		sharedBytes < 0 || sharedBytes > d.info.SharedBytes || len(words) == 0 {
		return fmt.Errorf("cannot launch %d groups of %d threads with %d shared bytes and %d words", groups, threads, sharedBytes, len(words))
	}
	if err := k.setArguments(sharedBytes, words); err != nil {
		return err
	}
	k.globalSize, k.localSize = uintptr(groups)*uintptr(threads), uintptr(threads)
	err := call(d.cl.clEnqueueNDRangeKernel, d.queue, k.handle, 1, 0, uintptr(unsafe.Pointer(&k.globalSize)), uintptr(unsafe.Pointer(&k.localSize)), 0, 0, uintptr(unsafe.Pointer(d.event)))
	if err != nil {
		return err
	}
	return call(d.cl.clFlush, d.queue)
}

func (k *kernel) setArguments(sharedBytes int, words []uint64) error {
	d := k.driver
	// A local parameter cannot be empty.
	if sharedBytes = max(sharedBytes, 8); sharedBytes != k.sharedBytes {
		if err := call(d.cl.clSetKernelArg, k.handle, sharedParameter, uintptr(sharedBytes), 0); err != nil {
			return err
		}
		k.sharedBytes = sharedBytes
	}
	for slot := range slots {
		if a := &d.allocations[slot]; a.serial != k.serials[slot] {
			if err := k.setBuffer(firstSlotParameter+slot, &a.buffer); err != nil {
				return err
			}
			k.serials[slot] = a.serial
		}
	}
	return call(d.cl.clSetKernelArg, k.handle, wordsParameter, uintptr(8*len(words)), uintptr(unsafe.Pointer(&words[0])))
}

func (k *kernel) release() error {
	cl := k.driver.cl
	return cmp.Or(release(cl.clReleaseKernel, k.handle), release(cl.clReleaseProgram, k.program))
}
