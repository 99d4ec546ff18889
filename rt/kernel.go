package rt

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// Stopped reports whether the task's call has been cancelled, and records that as its fault.
func Stopped(t *Task) bool {
	if atomic.LoadUint32(t.Stop) == 0 {
		return false
	}
	t.Fault.Site = launch.SiteStopped
	return true
}

// Fail records that the check at a site failed. The kernel then returns.
func Fail(t *Task, site int, values ...uint64) {
	t.Fault.Site = site
	copy(t.Fault.Values[:], values)
}

// Accumulate replaces the scalar at p with combine(*p, v), atomically.
// The word around a narrow one may pass the end of its array, though not of its page.
//
//go:nocheckptr
func Accumulate[T any](p unsafe.Pointer, v T, combine func(T, T) T) {
	if unsafe.Sizeof(v) == 8 {
		accumulate64(p, v, combine)
		return
	}
	// Narrow elements are swapped as part of their aligned word.
	offset := uintptr(p) & 3
	word := (*uint32)(unsafe.Add(p, -int(offset)))
	for {
		old := atomic.LoadUint32(word)
		next := old
		element := (*T)(unsafe.Add(unsafe.Pointer(&next), offset))
		*element = combine(*element, v)
		if next == old || atomic.CompareAndSwapUint32(word, old, next) {
			return
		}
	}
}

// SharedBool reads a bool that other threads may be accumulating into.
//
//go:nocheckptr
func SharedBool(p unsafe.Pointer) bool {
	offset := uintptr(p) & 3
	word := atomic.LoadUint32((*uint32)(unsafe.Add(p, -int(offset))))
	return *(*bool)(unsafe.Add(unsafe.Pointer(&word), offset))
}

// misaligned guards 8-byte elements that 32-bit machines place where atomics cannot reach.
var misaligned sync.Mutex

func accumulate64[T any](p unsafe.Pointer, v T, combine func(T, T) T) {
	if uintptr(p)&7 != 0 {
		misaligned.Lock()
		*(*T)(p) = combine(*(*T)(p), v)
		misaligned.Unlock()
		return
	}
	for {
		old := atomic.LoadUint64((*uint64)(p))
		next := old
		element := (*T)(unsafe.Pointer(&next))
		*element = combine(*element, v)
		if next == old || atomic.CompareAndSwapUint64((*uint64)(p), old, next) {
			return
		}
	}
}
