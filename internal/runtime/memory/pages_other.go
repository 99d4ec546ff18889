//go:build !linux

package memory

const uncounted = 0

// AdviseHugePages does nothing on this system.
func AdviseHugePages([]byte) {}

func avoidHugePages([]byte) {}

// Discard clears part of a buffer.
func Discard(bytes []byte) { clear(bytes) }

func onHugePages(size int) *Buffer { return onHeap(size) }
