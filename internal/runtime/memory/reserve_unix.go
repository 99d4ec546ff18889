//go:build unix

package memory

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Reserve returns a buffer of at least size bytes that costs nothing until it is touched, and that the collector does not count.
func Reserve(size int) *Buffer {
	pages, err := unix.Mmap(-1, 0, size+8, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|uncounted)
	if err != nil {
		return onHeap(size)
	}
	b := &Buffer{words: unsafe.Slice((*uint64)(unsafe.Pointer(&pages[0])), size/8+1)}
	runtime.AddCleanup(b, func(pages []byte) { _ = unix.Munmap(pages) }, pages)
	return b
}
