// Package opencl is the [gpu.Driver] for OpenCL 1.2, whose library it loads at run time.
//
// OpenCL 1.2 has no device pointers, so an address is the number of a slot and an offset into that
// slot's buffer. Every kernel takes, in order: its words as one struct, the stop words, its
// scratchpad, and the buffers of all slots, which are null where a slot is empty.
package opencl

import (
	"cmp"
	_ "embed"
	"fmt"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

//go:embed dialect.h
var dialect string

type driver struct {
	cl *api
	properties
	device, context, queue uintptr

	stagingBuffer, stopsBuffer uintptr
	staging, stopsPages        []byte

	allocations [slots]allocation
	serial      uint64 // of the latest allocation
	fences      [gpu.Fences]uintptr
	kernels     []*kernel
	timing
}

// Open opens the device with the given index in [Devices].
func Open(index int) (gpu.Driver, error) {
	setup.Lock()
	defer setup.Unlock()
	defer dynlib.GuardSignals()()
	cl, devices, err := findDevices()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(devices) {
		return nil, noSuchDevice(index, devices)
	}
	chosen := devices[index]
	d := &driver{cl: cl, device: chosen.id}
	if d.properties, err = cl.propertiesOf(chosen); err != nil {
		return nil, err
	}
	if err := d.start(chosen.platform); err != nil {
		_ = d.release() // the first error is the cause
		return nil, fmt.Errorf("opening the OpenCL device %s: %w", chosen.Name, err)
	}
	return d, nil
}

func (d *driver) start(platform uintptr) (err error) {
	settings := [...]uintptr{CL_CONTEXT_PLATFORM, platform, 0}
	d.context, err = create(d.cl.clCreateContext, uintptr(unsafe.Pointer(&settings[0])), 1, uintptr(unsafe.Pointer(&d.device)), 0, 0)
	if err != nil {
		return err
	}
	var flags uintptr
	if record.IsOn() {
		flags = CL_QUEUE_PROFILING_ENABLE
	}
	if d.queue, err = create(d.cl.clCreateCommandQueue, d.context, d.device, flags); err != nil {
		return err
	}
	if err := d.shareStops(); err != nil {
		return err
	}
	return d.mapStaging()
}

// shareStops lends host pages to the device. OpenCL 1.2 does not promise that kernels see later writes to
// them, but devices that share the host's memory do. Others keep the copy made here, in which all are zero.
func (d *driver) shareStops() (err error) {
	if d.stopsPages, err = dynlib.MapPages(4 * gpu.StopWords); err != nil {
		return err
	}
	d.stopsBuffer, err = create(d.cl.clCreateBuffer, d.context, CL_MEM_READ_WRITE|CL_MEM_USE_HOST_PTR,
		uintptr(len(d.stopsPages)), uintptr(unsafe.Pointer(&d.stopsPages[0])))
	if err != nil {
		return err
	}
	return call(d.cl.clEnqueueMigrateMemObjects, d.queue, 1, uintptr(unsafe.Pointer(&d.stopsBuffer)), 0, 0, 0, 0)
}

// mapStaging maps a buffer that no command uses, which is how OpenCL gives out page-locked memory.
func (d *driver) mapStaging() (err error) {
	d.stagingBuffer, err = create(d.cl.clCreateBuffer, d.context, CL_MEM_READ_WRITE|CL_MEM_ALLOC_HOST_PTR, gpu.StagingBytes, 0)
	if err != nil {
		return err
	}
	address, err := create(d.cl.clEnqueueMapBuffer, d.queue, d.stagingBuffer, CL_TRUE, CL_MAP_READ|CL_MAP_WRITE, 0, gpu.StagingBytes, 0, 0, 0)
	if err != nil {
		return err
	}
	d.staging = dynlib.Slice[byte](address, gpu.StagingBytes)
	return nil
}

func (d *driver) Info() gpu.Info  { return d.info }
func (d *driver) Staging() []byte { return d.staging }

func (d *driver) Stops() []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(d.stopsPages))), len(d.stopsPages)/4)
}

// Enter and Leave do nothing, because OpenCL keeps no state for a thread.
func (d *driver) Enter() error { return nil }
func (d *driver) Leave()       {}

func (d *driver) Fence(n int) error {
	var event uintptr
	if err := call(d.cl.clEnqueueMarkerWithWaitList, d.queue, 0, 0, uintptr(unsafe.Pointer(&event))); err != nil {
		return err
	}
	previous := d.fences[n]
	d.fences[n] = event
	return cmp.Or(release(d.cl.clReleaseEvent, previous), call(d.cl.clFlush, d.queue))
}

func (d *driver) Await(n int) error {
	if d.fences[n] == 0 {
		return nil
	}
	return call(d.cl.clWaitForEvents, 1, uintptr(unsafe.Pointer(&d.fences[n])))
}

func (d *driver) Wait() error { return call(d.cl.clFinish, d.queue) }

func (d *driver) Close() error {
	if d.context == 0 {
		return nil
	}
	// Other devices must be able to open while this one finishes its work.
	err := d.Wait()
	setup.Lock()
	defer setup.Unlock()
	defer dynlib.GuardSignals()()
	return cmp.Or(err, d.release())
}

// release frees whatever the driver has made so far, and returns the first error.
func (d *driver) release() error {
	var errs []error
	if d.staging != nil {
		errs = append(errs, call(d.cl.clEnqueueUnmapMemObject, d.queue, d.stagingBuffer, uintptr(unsafe.Pointer(&d.staging[0])), 0, 0, 0))
	}
	if d.queue != 0 {
		errs = append(errs, d.Wait())
	}
	for _, event := range append(d.events, d.fences[:]...) {
		errs = append(errs, release(d.cl.clReleaseEvent, event))
	}
	for _, k := range d.kernels {
		errs = append(errs, k.release())
	}
	for _, a := range d.allocations {
		errs = append(errs, release(d.cl.clReleaseMemObject, a.buffer))
	}
	errs = append(errs,
		release(d.cl.clReleaseMemObject, d.stagingBuffer),
		release(d.cl.clReleaseMemObject, d.stopsBuffer),
		release(d.cl.clReleaseCommandQueue, d.queue),
		release(d.cl.clReleaseContext, d.context))
	if d.stopsPages != nil {
		errs = append(errs, dynlib.UnmapPages(d.stopsPages))
	}
	*d = driver{cl: d.cl, properties: d.properties}
	return cmp.Or(errs...)
}

// release frees an object, unless it was never made.
func release(f dynlib.Func, object uintptr) error {
	if object == 0 {
		return nil
	}
	return call(f, object)
}
