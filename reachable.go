package sinter

import (
	"reflect"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// reachable is the memory that some values lead to through slices and pointers.
// It takes reflection, because Keep accepts values of any type.
type reachable map[elements]bool

type elements struct {
	base  unsafe.Pointer
	count int
	of    reflect.Type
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

func (r reachable) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if r.isNew(v, 1) {
			r.add(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		if (v.Kind() == reflect.Array || r.isNew(v, v.Len())) && holdsArrays(v.Type().Elem()) {
			for i := range v.Len() {
				r.add(v.Index(i))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			r.add(v.Field(i))
		}
	}
}

// isNew records the elements that v points to.
func (r reachable) isNew(v reflect.Value, count int) bool {
	key := elements{v.UnsafePointer(), count, v.Type().Elem()}
	if key.base == nil || count == 0 || key.of.Size() == 0 || r[key] {
		return false
	}
	r[key] = true
	return true
}

func (r reachable) arrays() []gpu.Array {
	all := make([]gpu.Array, 0, len(r))
	for e := range r {
		all = append(all, gpu.Array{Base: e.base, Bytes: uintptr(e.count) * e.of.Size()})
	}
	return all
}
