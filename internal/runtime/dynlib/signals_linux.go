//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package dynlib

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A signalAction is the kernel's struct sigaction, which is the same on amd64 and arm64.
type signalAction struct {
	handler, flags, restorer, mask uint64
}

const (
	lastStandardSignal = 31 // the C library installs its own handlers for the next few, when it needs them
	ignoreSignal       = 1  // SIG_IGN
)

// guards holds the handlers from before the oldest of the guards that overlap.
// A later guard cannot take its own copy, which might hold a library's.
var guards struct {
	sync.Mutex
	active int
	saved  [lastStandardSignal + 1]signalAction
}

// GuardSignals returns a function, to be called once, that puts back the signal handlers that a
// library has replaced in the meantime. PoCL and LLVM install their own, while Go's panics and
// os/signal depend on Go's. Guards may overlap.
func GuardSignals() (restore func()) {
	guards.Lock()
	defer guards.Unlock()
	if guards.active == 0 {
		for signal := 1; signal <= lastStandardSignal; signal++ {
			guards.saved[signal] = sigaction(signal, nil)
		}
	}
	guards.active++
	return restoreSignals
}

func restoreSignals() {
	guards.Lock()
	defer guards.Unlock()
	guards.active--
	// Go has one handler for all signals, and always handles the one that preempts goroutines.
	goHandler := guards.saved[unix.SIGURG].handler
	for signal := 1; signal <= lastStandardSignal; signal++ {
		saved := &guards.saved[signal]
		switch now := sigaction(signal, nil); {
		case now == *saved:
		case now.handler == ignoreSignal, now.handler == goHandler && saved.handler != goHandler:
			// The program has called signal.Ignore or signal.Notify, which must stand.
			*saved = now
		default:
			sigaction(signal, saved)
		}
	}
}

// sigaction returns a signal's action, and replaces it unless next is nil.
// It cannot fail for a standard signal, short of replacing the action of one that cannot be caught.
func sigaction(signal int, next *signalAction) (previous signalAction) {
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(&previous)), unsafe.Sizeof(previous.mask), 0, 0)
	return previous
}
