package memory

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePage = 2 << 20
	// uncounted lets a mapping be larger than the machine's memory.
	uncounted = unix.MAP_NORESERVE
)

// wholePages returns where those of a size start and end in bytes.
func wholePages(bytes []byte, size int) (from, to int) {
	from = min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))%uintptr(size)), len(bytes))
	return from, from + (len(bytes)-from)/size*size
}

// advise reports whether the kernel has taken advice on the whole pages in bytes.
func advise(bytes []byte, size, advice int) bool {
	from, to := wholePages(bytes, size)
	return from < to && unix.Madvise(bytes[from:to], advice) == nil
}

// AdviseHugePages asks for huge pages behind the whole ones that bytes cover, which saves TLB misses and page faults.
func AdviseHugePages(bytes []byte) { advise(bytes, hugePage, unix.MADV_HUGEPAGE) }

// onHugePages starts a large buffer where one of those does.
func onHugePages(size int) *Buffer {
	if size < hugePage {
		return onHeap(size)
	}
	b := onHeap(size + hugePage)
	from, _ := wholePages(b.Bytes(), hugePage)
	b.words = b.words[from/8:][:size/8+1]
	// Memory that the heap has used before would keep its small pages.
	AdviseHugePages(b.Bytes())
	advise(b.Bytes(), hugePage, unix.MADV_DONTNEED)
	return b
}

func avoidHugePages(bytes []byte) { advise(bytes, os.Getpagesize(), unix.MADV_NOHUGEPAGE) }

// Discard clears part of a buffer. If that is large, it gives the pages back and does not touch them.
func Discard(bytes []byte) {
	if len(bytes) < largeBytes || !advise(bytes, os.Getpagesize(), unix.MADV_DONTNEED) {
		clear(bytes)
		return
	}
	from, to := wholePages(bytes, os.Getpagesize())
	clear(bytes[:from])
	clear(bytes[to:])
}
