package sinter_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
)

// elementsOf checks every length and capacity of a nested slice, and returns its elements in index order.
func elementsOf(t *testing.T, array reflect.Value, shape []int) (elements []*int32) {
	t.Helper()
	if len(shape) == 0 {
		return []*int32{array.Addr().Interface().(*int32)}
	}
	if array.Len() != shape[0] || array.Cap() != shape[0] {
		t.Fatalf("a %s has length %d and capacity %d, want %d", array.Type(), array.Len(), array.Cap(), shape[0])
	}
	for i := range array.Len() {
		elements = append(elements, elementsOf(t, array.Index(i), shape[1:])...)
	}
	return elements
}

func makeOf(s []int) any {
	switch len(s) {
	case 2:
		return sinter.Make2[int32](s[0], s[1])
	case 3:
		return sinter.Make3[int32](s[0], s[1], s[2])
	case 4:
		return sinter.Make4[int32](s[0], s[1], s[2], s[3])
	}
	return sinter.Make5[int32](s[0], s[1], s[2], s[3], s[4])
}

func viewOf(flat []int32, s []int) any {
	switch len(s) {
	case 2:
		return sinter.View2(flat, s[0], s[1])
	case 3:
		return sinter.View3(flat, s[0], s[1], s[2])
	case 4:
		return sinter.View4(flat, s[0], s[1], s[2], s[3])
	}
	return sinter.View5(flat, s[0], s[1], s[2], s[3], s[4])
}

// shapesWith returns a shape of every rank with each axis in turn set to size.
func shapesWith(size int) (shapes [][]int) {
	for rank := 2; rank <= 5; rank++ {
		for axis := range rank {
			shape := []int{2, 3, 4, 5, 6}[:rank]
			shape[axis] = size
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func TestMakeIsDenseAndZeroed(t *testing.T) {
	address := func(p *int32) uintptr { return reflect.ValueOf(p).Pointer() }
	for _, shape := range slices.Concat(shapesWith(0), shapesWith(1), shapesWith(7)) {
		elements := elementsOf(t, reflect.ValueOf(makeOf(shape)), shape)
		for i, p := range elements {
			if offset := address(p) - address(elements[0]); *p != 0 || offset != uintptr(4*i) {
				t.Fatalf("element %d of %v is %d, at offset %d", i, shape, *p, offset)
			}
		}
	}
}

func TestViewAliasesTheStartOfTheSlice(t *testing.T) {
	flat := make([]int32, 3000)
	for _, shape := range slices.Concat(shapesWith(0), shapesWith(1), shapesWith(7)) {
		for i, p := range elementsOf(t, reflect.ValueOf(viewOf(flat, shape)), shape) {
			if p != &flat[i] {
				t.Fatalf("element %d of %v is not flat[%[1]d]", i, shape)
			}
		}
	}
}

func TestEmptyViewNeedsNoMemory(t *testing.T) {
	for _, shape := range shapesWith(0) {
		elementsOf(t, reflect.ValueOf(viewOf(nil, shape)), shape)
	}
}

func wantPanic(t *testing.T, shape []int, message string, f func()) {
	t.Helper()
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, message) {
			t.Errorf("%v panics with %s, want %q", shape, got, message)
		}
	}()
	f()
}

func TestBadSizesPanic(t *testing.T) {
	flat := make([]int32, 3000)
	for size, message := range map[int]string{-1: "negative array size", math.MaxInt/2 + 1: "too large"} {
		for _, shape := range shapesWith(size) {
			wantPanic(t, shape, message, func() { makeOf(shape) })
			wantPanic(t, shape, message, func() { viewOf(flat, shape) })
		}
	}
}

func TestViewOfShortSlicePanics(t *testing.T) {
	flat := make([]int32, 3000)
	for _, shape := range shapesWith(2) {
		need := len(elementsOf(t, reflect.ValueOf(makeOf(shape)), shape))
		message := fmt.Sprintf("needs %d elements, but the slice has %d", need, need-1)
		wantPanic(t, shape, message, func() { viewOf(flat[:need-1], shape) })
	}
}

func TestStridedRowsStayWithinThemselvesAndTheSlice(t *testing.T) {
	flat := make([]int32, 7)
	if rows := sinter.Strided2(flat, 2, 3, 4); &rows[1][2] != &flat[6] || cap(rows[0]) != 3 {
		t.Errorf("the second row is elsewhere, or the first has room for %d", cap(rows[0]))
	}
	if rows := sinter.Strided2[int32](nil, 2, 0, 5); len(rows) != 2 {
		t.Errorf("got %v, want two empty rows", rows)
	}
	for shape, want := range map[[3]int]string{
		{2, 3, 5}: "do not fit in a slice of 7", {1, 8, 8}: "do not fit", {2, 3, 2}: "cannot start 2 apart", {-1, 3, 3}: "negative", {3, 1, math.MaxInt}: "too large",
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("%v: got %q, want %q", shape, got, want)
				}
			}()
			sinter.Strided2(flat, shape[0], shape[1], shape[2])
		}()
	}
}
