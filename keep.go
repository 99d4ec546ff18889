package sinter

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

// Kept is a set of arrays that stay on a device across calls. Between calls, the host must Pull before it
// reads them and Push after it writes them. The processor's devices work on arrays in place, so
// there is nothing to move; code that uses Kept is right on any device.
//
// When any call on the device runs Go code that the compiler cannot see into, such as a callback, all kept arrays
// are pulled for it. Where that may happen between the host's writes and its Push, Pull before writing.
type Kept struct {
	device *Device
	// arrays is nil on the processor.
	arrays   keep
	lock     sync.Mutex
	released bool
}

type keep interface {
	Pull() error
	PullPart([]spread.Rows) error
	Push() error
	Release() error
}

// keptWhole is on one accelerator.
type keptWhole struct{ *gpu.Keep }

func (k keptWhole) PullPart(parts []spread.Rows) error { return k.PullSome(allOf(parts)) }

func allOf(arrays []spread.Rows) (all []gpu.Array) {
	for _, rows := range arrays {
		all = append(all, rows.Parts...)
	}
	return all
}

func checkArrays(method string, arrays []any) error {
	for i, array := range arrays {
		if array == nil || !holdsArrays(reflect.TypeOf(array)) {
			return fmt.Errorf("sinter: %s: argument %d is a %T; pass slices, pointers, or structs that hold them", method, i+1, array)
		}
	}
	return nil
}

// Keep leaves arrays, and so their sub-slices, on the device across calls.
// Each is a slice, a pointer, or a struct or fixed array that holds some; all that they lead to is kept.
// On a device with several members, each keeps the part that it works on.
func (d *Device) Keep(arrays ...any) (*Kept, error) {
	if err := checkArrays("Keep", arrays); err != nil {
		return nil, err
	}
	if err := d.state().Acquire(); err != nil {
		return nil, err
	}
	defer d.state().Release()
	k, err := &Kept{device: d}, error(nil)
	if s := d.state(); s.Group != nil {
		k.arrays, err = s.Group.Keep(reachableFrom(arrays))
	} else if len(s.GPUs) > 0 {
		var whole keptWhole
		whole.Keep, err = s.GPUs[0].Keep(allOf(reachableFrom(arrays)))
		k.arrays = whole
	}
	if err != nil {
		return nil, err
	}
	return k, nil
}

// Pull brings the host's copies up to date.
func (k *Kept) Pull() error { return k.use(keep.Pull, false) }

// PullPart does so for some of them, such as a sub-slice or a few rows, and moves nothing else. Under MPI every rank asks for the same part.
func (k *Kept) PullPart(parts ...any) error {
	if err := checkArrays("PullPart", parts); err != nil {
		return err
	}
	return k.use(func(arrays keep) error { return arrays.PullPart(reachableFrom(parts)) }, false)
}

// Push replaces the device's copies with the host's.
func (k *Kept) Push() error { return k.use(keep.Push, false) }

// Release pulls the arrays and stops keeping them. Releasing twice is harmless.
func (k *Kept) Release() error { return k.use(keep.Release, true) }

func (k *Kept) use(action func(keep) error, release bool) error {
	k.lock.Lock()
	defer k.lock.Unlock()
	if k.released && release {
		return nil
	} else if k.released {
		return ErrReleased
	}
	k.released = release
	if err := k.device.state().Acquire(); err != nil {
		return err
	}
	defer k.device.state().Release()
	if k.arrays == nil {
		return nil
	}
	return action(k.arrays)
}
