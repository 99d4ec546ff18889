package sinter

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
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
	arrays   *gpu.Keep
	lock     sync.Mutex
	released bool
}

// Keep leaves arrays, and so their sub-slices, on the device across calls.
// Each is a slice, a pointer, or a struct or fixed array that holds some; all that they lead to is kept.
func (d *Device) Keep(arrays ...any) (*Kept, error) {
	for i, array := range arrays {
		if array == nil || !holdsArrays(reflect.TypeOf(array)) {
			return nil, fmt.Errorf("sinter: Keep: argument %d is a %T; pass slices, pointers, or structs that hold them", i+1, array)
		}
	}
	if err := d.state().Acquire(); err != nil {
		return nil, err
	}
	defer d.state().Release()
	if d.state().GPU == nil {
		return &Kept{device: d}, nil
	}
	found := reachable{}
	for _, array := range arrays {
		found.add(reflect.ValueOf(array))
	}
	kept, err := d.state().GPU.Keep(found.arrays())
	if err != nil {
		return nil, err
	}
	return &Kept{device: d, arrays: kept}, nil
}

// Pull brings the host's copies up to date.
func (k *Kept) Pull() error { return k.use((*gpu.Keep).Pull, false) }

// Push replaces the device's copies with the host's.
func (k *Kept) Push() error { return k.use((*gpu.Keep).Push, false) }

// Release pulls the arrays and stops keeping them. Releasing twice is harmless.
func (k *Kept) Release() error { return k.use((*gpu.Keep).Release, true) }

func (k *Kept) use(action func(*gpu.Keep) error, release bool) error {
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
