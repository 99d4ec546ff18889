package opencl

import (
	"cmp"
	"time"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

type timing struct {
	// event receives that of the next launch or transfer. It is nil outside Time.
	event  *uintptr
	events []uintptr
}

var _ gpu.TimingDriver = (*driver)(nil)

func (d *driver) Time(enqueue func() error) error {
	event := new(uintptr)
	d.event = event
	err := enqueue()
	if d.event = nil; err != nil {
		return cmp.Or(err, release(d.cl.clReleaseEvent, *event))
	}
	d.events = append(d.events, *event)
	return nil
}

func (d *driver) Times() (intervals []gpu.Interval, err error) {
	read := func(event, name uintptr) time.Duration {
		var nanoseconds uint64
		err = cmp.Or(err, call(d.cl.clGetEventProfilingInfo, event, name, unsafe.Sizeof(nanoseconds), uintptr(unsafe.Pointer(&nanoseconds)), 0))
		return time.Duration(nanoseconds)
	}
	for _, event := range d.events {
		intervals = append(intervals, gpu.Interval{Start: read(event, CL_PROFILING_COMMAND_START), End: read(event, CL_PROFILING_COMMAND_END)})
		err = cmp.Or(err, release(d.cl.clReleaseEvent, event))
	}
	d.events = d.events[:0]
	return intervals, err
}
