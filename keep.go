package sinter

import (
	"fmt"
	"reflect"
	"sync/atomic"
)

// Kept is a set of arrays that stay on a device across calls. The processor's devices work on
// arrays in place, so there is nothing to move; code that uses Kept is right on any device.
type Kept struct {
	device   *Device
	released atomic.Bool
}

// Keep leaves arrays, and so their sub-slices, on the device across calls.
// Each is a slice, a pointer, or a struct or fixed array that holds some.
func (d *Device) Keep(arrays ...any) (*Kept, error) {
	for i, array := range arrays {
		if array == nil || !holdsArrays(reflect.TypeOf(array)) {
			return nil, fmt.Errorf("sinter: Keep: argument %d is a %T; pass slices, pointers, or structs that hold them", i+1, array)
		}
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	return &Kept{device: d}, nil
}

func holdsArrays(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Pointer:
		return true
	case reflect.Array:
		return holdsArrays(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsArrays(field.Type) {
				return true
			}
		}
	}
	return false
}

func (d *Device) check() error {
	if _, err := d.state().Acquire(); err != nil {
		return err
	}
	d.state().Release()
	return nil
}

// Pull brings the host's copies up to date.
func (k *Kept) Pull() error { return k.check() }

// Push gives the device what the host has written since Keep or Pull.
func (k *Kept) Push() error { return k.check() }

// Release pulls the arrays and stops keeping them. Releasing twice is harmless.
func (k *Kept) Release() error {
	if k.released.Swap(true) {
		return nil
	}
	return k.device.check()
}

func (k *Kept) check() error {
	if k.released.Load() {
		return ErrReleased
	}
	return k.device.check()
}
