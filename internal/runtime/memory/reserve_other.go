//go:build !unix

package memory

// Reserve returns a buffer of at least size bytes.
func Reserve(size int) *Buffer { return onHeap(size) }
