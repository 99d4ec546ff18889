package opencl

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// An address is (slot+1)<<offsetBits | offset.
const (
	slots      = 16
	offsetBits = 48
	offsetMask = 1<<offsetBits - 1
)

// An allocation fills a slot. The zero value is an empty slot.
type allocation struct {
	buffer uintptr
	size   uint64
	// serial tells allocations apart, which their handles do not: a new buffer may get a freed one's.
	serial uint64
}

func (d *driver) Allocate(size uint64) (gpu.Address, error) {
	size = max(size, 1)
	slot := slices.Index(d.allocations[:], allocation{})
	// Implementations that allocate on first use would promise more than there is.
	free := d.info.Memory
	for _, a := range d.allocations {
		free -= a.size
	}
	switch {
	case slot < 0:
		return 0, fmt.Errorf("%w: all %d buffers are in use", gpu.ErrNoMemory, slots)
	case size > d.info.MaxAllocation:
		return 0, fmt.Errorf("%w: a buffer holds at most %d bytes, not %d", gpu.ErrNoMemory, d.info.MaxAllocation, size)
	case size > free:
		return 0, fmt.Errorf("%w: %d bytes are needed and %d are left", gpu.ErrNoMemory, size, free)
	}
	buffer, err := d.newBuffer(size)
	if hasStatus(err, CL_OUT_OF_RESOURCES, CL_INVALID_BUFFER_SIZE) {
		return 0, fmt.Errorf("%w (%w)", gpu.ErrNoMemory, err)
	}
	if err != nil {
		return 0, err
	}
	d.serial++
	d.allocations[slot] = allocation{buffer, size, d.serial}
	return gpu.Address(slot+1) << offsetBits, nil
}

// newBuffer also sends the buffer to the device, without contents, so that a lazy implementation must find room now.
func (d *driver) newBuffer(size uint64) (uintptr, error) {
	var flags uintptr = CL_MEM_READ_WRITE
	if d.info.Processor {
		// This makes PoCL allocate at once. If it fails to later, it aborts the process.
		flags |= CL_MEM_ALLOC_HOST_PTR
	}
	buffer, err := create(d.cl.clCreateBuffer, d.context, flags, uintptr(size), 0)
	if err != nil {
		return 0, err
	}
	err = call(d.cl.clEnqueueMigrateMemObjects, d.queue, 1, uintptr(unsafe.Pointer(&buffer)), CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, 0, 0)
	if err != nil {
		return 0, cmp.Or(err, release(d.cl.clReleaseMemObject, buffer))
	}
	return buffer, nil
}

func (d *driver) Free(at gpu.Address) error {
	buffer, offset, err := d.locate(at, 0)
	if err != nil || offset != 0 {
		return fmt.Errorf("no allocation starts at %#x", at)
	}
	d.allocations[at>>offsetBits-1] = allocation{}
	return release(d.cl.clReleaseMemObject, buffer)
}

// locate finds the buffer that holds size bytes at an address.
func (d *driver) locate(at gpu.Address, size uint64) (buffer, offset uintptr, err error) {
	if slot, start := at>>offsetBits-1, uint64(at&offsetMask); slot < slots {
		if a := d.allocations[slot]; a.buffer != 0 && start <= a.size && size <= a.size-start {
			return a.buffer, uintptr(start), nil
		}
	}
	return 0, 0, fmt.Errorf("no allocation holds %d bytes at %#x", size, at)
}

func (d *driver) Upload(to gpu.Address, from []byte) error {
	if len(from) == 0 {
		return nil
	}
	buffer, offset, err := d.locate(to, uint64(len(from)))
	if err != nil {
		return err
	}
	return call(d.cl.clEnqueueWriteBuffer, d.queue, buffer, CL_FALSE, offset, uintptr(len(from)), uintptr(unsafe.Pointer(&from[0])), 0, 0, uintptr(unsafe.Pointer(d.event)))
}

func (d *driver) Download(to []byte, from gpu.Address) error {
	if len(to) == 0 {
		return nil
	}
	buffer, offset, err := d.locate(from, uint64(len(to)))
	if err != nil {
		return err
	}
	return call(d.cl.clEnqueueReadBuffer, d.queue, buffer, CL_FALSE, offset, uintptr(len(to)), uintptr(unsafe.Pointer(&to[0])), 0, 0, uintptr(unsafe.Pointer(d.event)))
}

func (d *driver) Copy(to, from gpu.Address, size uint64) error {
	if size == 0 {
		return nil
	}
	target, targetOffset, err := d.locate(to, size)
	if err != nil {
		return err
	}
	source, sourceOffset, err := d.locate(from, size)
	if err != nil {
		return err
	}
	return call(d.cl.clEnqueueCopyBuffer, d.queue, source, target, sourceOffset, targetOffset, uintptr(size), 0, 0, 0)
}

const (
	widestPattern = 128
	// Below this size, two more commands cost more than a narrow pattern does.
	splitFillsFrom = 32 << 10
)

// Zero fills the aligned middle of a large range apart from its ends, since wide patterns are faster.
func (d *driver) Zero(at gpu.Address, size uint64) error {
	if size == 0 {
		return nil
	}
	buffer, start, err := d.locate(at, size)
	if err != nil {
		return err
	}
	end := start + uintptr(size)
	if size < splitFillsFrom {
		return d.fill(buffer, start, end)
	}
	middleStart, middleEnd := (start+widestPattern-1)&^(widestPattern-1), end&^(widestPattern-1)
	return cmp.Or(d.fill(buffer, start, middleStart), d.fill(buffer, middleStart, middleEnd), d.fill(buffer, middleEnd, end))
}

var zeroPattern [widestPattern / 8]uint64

// fill zeroes a range with the widest pattern to which both of its ends are aligned.
func (d *driver) fill(buffer, start, end uintptr) error {
	if start == end {
		return nil
	}
	bits := start | end | widestPattern
	return call(d.cl.clEnqueueFillBuffer, d.queue, buffer, uintptr(unsafe.Pointer(&zeroPattern)), bits&-bits, start, end-start, 0, 0, 0)
}
