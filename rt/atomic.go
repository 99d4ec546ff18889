package rt

import (
	"sync/atomic"
	"unsafe"

	"github.com/sinter-go/sinter/par"
)

// The functions below are sync/atomic's for any 32- or 64-bit integer. Each returns what p held before.

// AtomicAdd adds v to the integer at p.
func AtomicAdd[T par.Integer](p unsafe.Pointer, v T) T {
	return bySize(p, v, atomic.AddUint32, atomic.AddUint64) - v
}

// AtomicAnd clears the bits at p that v lacks.
func AtomicAnd[T par.Integer](p unsafe.Pointer, v T) T {
	return bySize(p, v, atomic.AndUint32, atomic.AndUint64)
}

// AtomicOr sets v's bits at p. With none to set it is a load.
func AtomicOr[T par.Integer](p unsafe.Pointer, v T) T {
	switch {
	case v != 0:
		return bySize(p, v, atomic.OrUint32, atomic.OrUint64)
	case unsafe.Sizeof(v) == 4:
		return T(atomic.LoadUint32((*uint32)(p)))
	}
	return T(atomic.LoadUint64((*uint64)(p)))
}

// AtomicSwap stores v at p.
func AtomicSwap[T par.Integer](p unsafe.Pointer, v T) T {
	return bySize(p, v, atomic.SwapUint32, atomic.SwapUint64)
}

// AtomicSwapIf stores v at p if that holds expected.
func AtomicSwapIf[T par.Integer](p unsafe.Pointer, v, expected T) T {
	for {
		old := AtomicOr(p, T(0))
		if old != expected ||
			unsafe.Sizeof(v) == 4 && atomic.CompareAndSwapUint32((*uint32)(p), uint32(old), uint32(v)) ||
			unsafe.Sizeof(v) == 8 && atomic.CompareAndSwapUint64((*uint64)(p), uint64(old), uint64(v)) {
			return old
		}
	}
}

func bySize[T par.Integer](p unsafe.Pointer, v T, narrow func(*uint32, uint32) uint32, wide func(*uint64, uint64) uint64) T {
	if unsafe.Sizeof(v) == 4 {
		return T(narrow((*uint32)(p), uint32(v)))
	}
	return T(wide((*uint64)(p), uint64(v)))
}
