package rt

import (
	"unsafe"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/conflict"
)

// This file serves the code of sinter gen -conflicts. Package conflict documents what it passes on.

// A Watched is a par loop, or an access inside one.
type Watched = conflict.Site

// What an access does.
const (
	WatchedRead         = conflict.Read
	WatchedWrite        = conflict.Write
	WatchedUpdate       = conflict.Update
	WatchedAtomicRead   = conflict.AtomicRead
	WatchedAtomicUpdate = conflict.AtomicUpdate
)

// Watch enters an outermost par loop.
func Watch(loop *Watched) *conflict.Watcher { return conflict.Start(loop) }

// Through returns the route of a pointer that was loaded from holder.
func Through(route uint64, holder unsafe.Pointer) uint64 { return conflict.Through(route, holder) }

// Detail returns a number that differs between scalars of one type unless their bits are equal.
func Detail[T comparable](scalar T) (detail uint64) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&detail)), 8), unsafe.Slice((*byte)(unsafe.Pointer(&scalar)), unsafe.Sizeof(scalar)))
	return detail
}

// Conflict leaves the call with what w has found. The function cannot recover from that, as plain Go would not have panicked.
func (c *Call) Conflict(w *conflict.Watcher, element ...int) {
	describe := func(a conflict.Access) sinter.Access {
		return sinter.Access{File: a.File, Line: a.Line, Source: a.Source, Kind: a.Kind.String(), Operator: a.Operator, Iteration: a.Iteration}
	}
	found := w.Found()
	c.abort(&sinter.ConflictError{
		File: found.Loop.File, Line: found.Loop.Line,
		First: describe(found.First), Second: describe(found.Second), Element: element,
	})
}
