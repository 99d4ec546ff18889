package rt

import "unsafe"

// Changes goes through a thread's copy of an accumulator, a batch at a time, and lists the elements that are no longer as they began.
// No processor predicts which those are, so they are found without a branch.
type Changes struct {
	// The first N of At are offsets in bytes.
	At   [256]uintptr
	N    int
	next uintptr
}

// NextChanges fills in the next batch, and reports false at the end. T has the size of an element.
func NextChanges[T uint8 | uint16 | uint32 | uint64 | uint](c *Changes, base unsafe.Pointer, bytes uintptr, start T) bool {
	size, at, n := unsafe.Sizeof(start), c.next, 0
	if at >= bytes {
		return false
	}
	for end := min(bytes, at+uintptr(len(c.At))*size); at < end; at += size {
		if c.At[uint8(n)] = at; *(*T)(unsafe.Add(base, at)) != start {
			n++
		}
	}
	c.N, c.next = n, at
	return true
}
