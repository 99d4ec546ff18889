package sinter

import (
	"reflect"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

// reachable is the memory that some values lead to through slices and pointers.
// It takes reflection, because Keep accepts values of any type.
type reachable struct {
	seen map[elements]bool
	// The slices and pointers at one path through the values are the rows of one of the arrays.
	arrays []spread.Rows
}

// A path leads through an argument's fields and pointers. array is 1 more than the number of the one at its end.
type path struct {
	next  map[int]*path
	array int
}

// followed stands for the step through a slice or a pointer.
const followed = -1

func (p *path) step(field int) *path {
	if p.next == nil {
		p.next = map[int]*path{}
	}
	if p.next[field] == nil {
		p.next[field] = new(path)
	}
	return p.next[field]
}

func reachableFrom(values []any) []spread.Rows {
	r := reachable{seen: map[elements]bool{}}
	for _, v := range values {
		r.add(reflect.ValueOf(v), new(path))
	}
	return r.arrays
}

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

// holdsOnlyNumbers reports whether a value of type t means the same in another process.
func holdsOnlyNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsOnlyNumbers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !holdsOnlyNumbers(field.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128
}

func (r *reachable) add(v reflect.Value, at *path) {
	switch v.Kind() {
	case reflect.Pointer:
		if r.isNew(v, 1, at) {
			r.add(v.Elem(), at.step(followed))
		}
	case reflect.Slice, reflect.Array:
		if (v.Kind() == reflect.Array || r.isNew(v, v.Len(), at)) && holdsArrays(v.Type().Elem()) {
			for i := range v.Len() {
				r.add(v.Index(i), at.step(followed))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			r.add(v.Field(i), at.step(i))
		}
	}
}

// isNew records the elements that v points to.
func (r *reachable) isNew(v reflect.Value, count int, at *path) bool {
	key := elements{v.UnsafePointer(), count, v.Type().Elem()}
	if key.base == nil || count == 0 || key.of.Size() == 0 || r.seen[key] {
		return false
	}
	if r.seen[key] = true; at.array == 0 {
		r.arrays = append(r.arrays, spread.Rows{ElemSize: key.of.Size(), Pointers: !holdsOnlyNumbers(key.of)})
		at.array = len(r.arrays)
	}
	rows := &r.arrays[at.array-1]
	rows.Parts = append(rows.Parts, gpu.Array{Base: key.base, Bytes: uintptr(count) * key.of.Size()})
	return true
}
