//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package dynlib

import (
	"runtime"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func dlopen(name string) (uintptr, error) {
	// The reason for a failure is fetched by a second call, and belongs to the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func dlsym(handle uintptr, symbol string) uintptr {
	// The only error is that there is no such symbol, which the address shows.
	address, _ := purego.Dlsym(handle, symbol)
	return address
}

func call(address uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, args...)
	return result
}

// MapPages returns zeroed pages outside Go's heap, which a library may keep between calls.
func MapPages(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
}

// UnmapPages frees what [MapPages] returned.
func UnmapPages(pages []byte) error { return unix.Munmap(pages) }
