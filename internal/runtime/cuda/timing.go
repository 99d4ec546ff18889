package cuda

import (
	"cmp"
	"time"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

type timing struct {
	// stamps are events, of which the first stamped have been recorded: one before each piece of work and one after.
	stamps  []uintptr
	stamped int
}

var _ gpu.TimingDriver = (*driver)(nil)

func (d *driver) Time(enqueue func() error) error {
	for len(d.stamps) < d.stamped+2 {
		var event uintptr
		if err := d.cu.call(d.cu.cuEventCreate, uintptr(unsafe.Pointer(&event)), 0); err != nil {
			return err
		}
		d.stamps = append(d.stamps, event)
	}
	stamp := func(i int) error { return d.cu.call(d.cu.cuEventRecord, d.stamps[d.stamped+i], d.stream) }
	if err := stamp(0); err != nil {
		return err
	} else if err := cmp.Or(enqueue(), stamp(1)); err != nil {
		return err
	}
	d.stamped += 2
	return nil
}

// Times adds up the gaps between neighbours, because a float32 would blur the distance from the first.
func (d *driver) Times() (intervals []gpu.Interval, err error) {
	times := make([]time.Duration, d.stamped)
	for i := 1; i < d.stamped; i++ {
		var milliseconds float32
		err = cmp.Or(err, d.cu.call(d.cu.cuEventElapsedTime, uintptr(unsafe.Pointer(&milliseconds)), d.stamps[i-1], d.stamps[i]))
		if times[i] = times[i-1] + time.Duration(float64(milliseconds)*float64(time.Millisecond)); i%2 == 1 {
			intervals = append(intervals, gpu.Interval{Start: times[i-1], End: times[i]})
		}
	}
	d.stamped = 0
	return intervals, err
}
