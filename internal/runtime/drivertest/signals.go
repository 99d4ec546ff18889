//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// nowhere is a variable so that the compiler cannot see the fault coming.
var nowhere *int

var goHandlers = signalHandlers()

// CheckSignals fails the test if a library has kept any signal handler, or a nil dereference does not panic.
// The second alone proves little: LLVM's handler steps aside at the first fault.
func CheckSignals(t testing.TB) {
	t.Helper()
	for signal, handler := range signalHandlers() {
		if handler != goHandlers[signal] {
			t.Errorf("the handler of %s has been replaced", unix.SignalName(unix.Signal(signal)))
		}
	}
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not panic")
		}
	}()
	*nowhere++
}

func signalHandlers() (handlers [32]uint64) {
	for signal := 1; signal < len(handlers); signal++ {
		var action struct{ handler, flags, restorer, mask uint64 }
		// Reading the action of a standard signal cannot fail.
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), unsafe.Sizeof(action.mask), 0, 0)
		handlers[signal] = action.handler
	}
	return handlers
}
