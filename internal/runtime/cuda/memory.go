package cuda

import (
	"fmt"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// pinHostMemory makes the staging memory and the stop words.
func (d *driver) pinHostMemory() error {
	cu := d.cu
	var staging, stops uintptr
	if err := cu.call(cu.cuMemHostAlloc, uintptr(unsafe.Pointer(&staging)), gpu.StagingBytes, 0); err != nil {
		return err
	}
	d.staging = dynlib.Slice[byte](staging, gpu.StagingBytes)
	if err := cu.call(cu.cuMemHostAlloc, uintptr(unsafe.Pointer(&stops)), 4*gpu.StopWords, CU_MEMHOSTALLOC_DEVICEMAP); err != nil {
		return err
	}
	d.stops = dynlib.Slice[uint32](stops, gpu.StopWords)
	clear(d.stops)
	return cu.call(cu.cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&d.stopsOnDevice)), stops, 0)
}

func (d *driver) Staging() []byte { return d.staging }
func (d *driver) Stops() []uint32 { return d.stops }

func (d *driver) Allocate(size uint64) (gpu.Address, error) {
	// The driver may call an absurd size invalid rather than too large.
	if size > d.info.MaxAllocation {
		return 0, fmt.Errorf("%w: %d bytes are needed and it has %d in all", gpu.ErrNoMemory, size, d.info.Memory)
	}
	var address gpu.Address
	if err := d.cu.call(d.cu.cuMemAlloc, uintptr(unsafe.Pointer(&address)), uintptr(max(size, 1))); err != nil {
		return 0, err
	}
	d.allocations[address] = struct{}{}
	return address, nil
}

func (d *driver) Free(at gpu.Address) error {
	// The context would as gladly free another driver's memory.
	if _, ok := d.allocations[at]; !ok {
		return fmt.Errorf("no allocation starts at %#x", at)
	}
	delete(d.allocations, at)
	return d.cu.call(d.cu.cuMemFree, uintptr(at))
}

func (d *driver) Upload(to gpu.Address, from []byte) error {
	if len(from) == 0 {
		return nil
	}
	return d.cu.call(d.cu.cuMemcpyHtoDAsync, uintptr(to), uintptr(unsafe.Pointer(&from[0])), uintptr(len(from)), d.stream)
}

func (d *driver) Download(to []byte, from gpu.Address) error {
	if len(to) == 0 {
		return nil
	}
	return d.cu.call(d.cu.cuMemcpyDtoHAsync, uintptr(unsafe.Pointer(&to[0])), uintptr(from), uintptr(len(to)), d.stream)
}

func (d *driver) Copy(to, from gpu.Address, size uint64) error {
	if size == 0 {
		return nil
	}
	return d.cu.call(d.cu.cuMemcpyDtoDAsync, uintptr(to), uintptr(from), uintptr(size), d.stream)
}

func (d *driver) Zero(at gpu.Address, size uint64) error {
	if size == 0 {
		return nil
	}
	return d.cu.call(d.cu.cuMemsetD8Async, uintptr(at), 0, uintptr(size), d.stream)
}
