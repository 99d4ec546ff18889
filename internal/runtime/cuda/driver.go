// Package cuda is the [gpu.Driver] for CUDA's driver API, and compiles with NVRTC.
// It loads both at run time, and NVRTC only when there is something to compile.
package cuda

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// Dialect defines the macros in which kernels are written.
//
//go:embed dialect.h
var Dialect string

// A driver shares its device's primary context with the rest of the process. Closing it
// therefore does not free what it has made, and it must keep track of that itself.
type driver struct {
	cu *api
	properties
	device          int32
	context, stream uintptr
	fences          [gpu.Fences]uintptr
	peering
	timing

	staging       []byte
	stops         []uint32
	stopsOnDevice gpu.Address

	allocations map[gpu.Address]struct{}
	modules     []uintptr
	parameters  parameters

	nvrtcSearch nvrtcSearch
	nvrtc       *nvrtc // nil until the first Compile
}

// Open opens the device with the given index in [Devices].
func Open(index int) (gpu.Driver, error) {
	defer dynlib.GuardSignals()()
	cu, devices, err := findDevices()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(devices) {
		return nil, noSuchDevice(index, devices)
	}
	chosen := devices[index]
	d := &driver{cu: cu, device: chosen.id, allocations: map[gpu.Address]struct{}{}}
	if d.properties, err = cu.propertiesOf(chosen); err != nil {
		return nil, err
	}
	d.nvrtcSearch = searchForNVRTC(d.driverVersion.major)
	if err := d.start(); err != nil {
		_ = d.Close() // the first error is the cause
		return nil, fmt.Errorf("opening the CUDA device %s: %w", chosen.name, err)
	}
	return d, nil
}

func (d *driver) start() error {
	cu := d.cu
	var context uintptr
	if err := cu.call(cu.cuDevicePrimaryCtxRetain, uintptr(unsafe.Pointer(&context)), uintptr(d.device)); err != nil {
		return err
	}
	d.context = context
	if err := d.Enter(); err != nil {
		return err
	}
	defer d.Leave()
	if err := cu.call(cu.cuStreamCreate, uintptr(unsafe.Pointer(&d.stream)), CU_STREAM_NON_BLOCKING); err != nil {
		return err
	}
	for n := range d.fences {
		if err := cu.call(cu.cuEventCreate, uintptr(unsafe.Pointer(&d.fences[n])), CU_EVENT_DISABLE_TIMING); err != nil {
			return err
		}
	}
	return d.pinHostMemory()
}

func (d *driver) Info() gpu.Info { return d.info }

// Enter locks the goroutine to its thread, because the current context belongs to the thread.
func (d *driver) Enter() error {
	runtime.LockOSThread()
	err := d.cu.call(d.cu.cuCtxPushCurrent, d.context)
	if err != nil {
		runtime.UnlockOSThread()
	}
	return err
}

func (d *driver) Leave() {
	// This fails only if the context is gone, which the next Enter reports.
	_ = d.cu.call(d.cu.cuCtxPopCurrent, uintptr(unsafe.Pointer(new(uintptr))))
	runtime.UnlockOSThread()
}

func (d *driver) Fence(n int) error { return d.cu.call(d.cu.cuEventRecord, d.fences[n], d.stream) }

// Await relies on CUDA's rule that an event that was never recorded is complete.
func (d *driver) Await(n int) error { return d.cu.call(d.cu.cuEventSynchronize, d.fences[n]) }

func (d *driver) Wait() error { return d.cu.call(d.cu.cuStreamSynchronize, d.stream) }

func (d *driver) Close() error {
	if d.context == 0 {
		return nil
	}
	err := d.Enter()
	if err == nil {
		err = d.release()
		d.Leave()
	}
	err = cmp.Or(err, d.cu.call(d.cu.cuDevicePrimaryCtxRelease, uintptr(d.device)))
	*d = driver{cu: d.cu, properties: d.properties}
	return err
}

// release frees whatever the driver has made so far, and returns the first error.
func (d *driver) release() error {
	cu := d.cu
	if d.stream == 0 {
		return nil
	}
	errs := []error{d.Wait()}
	if d.pulls != 0 {
		errs = append(errs, cu.call(cu.cuStreamSynchronize, d.pulls), cu.call(cu.cuStreamDestroy, d.pulls))
	}
	for _, module := range d.modules {
		errs = append(errs, cu.call(cu.cuModuleUnload, module))
	}
	for address := range d.allocations {
		errs = append(errs, d.Free(address))
	}
	if d.staging != nil {
		errs = append(errs, cu.call(cu.cuMemFreeHost, uintptr(unsafe.Pointer(&d.staging[0]))))
	}
	if d.stops != nil {
		errs = append(errs, cu.call(cu.cuMemFreeHost, uintptr(unsafe.Pointer(&d.stops[0]))))
	}
	for _, event := range slices.Concat(d.fences[:], d.stamps, []uintptr{d.mark, d.pulled}) {
		if event != 0 {
			errs = append(errs, cu.call(cu.cuEventDestroy, event))
		}
	}
	return cmp.Or(append(errs, cu.call(cu.cuStreamDestroy, d.stream))...)
}
