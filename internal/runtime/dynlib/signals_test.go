//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package dynlib

import (
	"os"
	"os/signal"
	"testing"

	"golang.org/x/sys/unix"
)

// takeOver has C replace a handler, as a library would, and returns Go's action.
func takeOver(t *testing.T, libc *Library, number int) signalAction {
	t.Helper()
	before := sigaction(number, nil)
	libc.Func("signal").Call(uintptr(number), libc.Func("abort").address)
	if sigaction(number, nil) == before {
		t.Fatal("the handler was not replaced")
	}
	return before
}

func TestOverlappingGuardsRestoreHandlers(t *testing.T) {
	libc := openLibc(t)
	restoreFirst := GuardSignals()
	want := takeOver(t, libc, int(unix.SIGSEGV))
	restoreSecond := GuardSignals()
	for i, restore := range []func(){restoreFirst, restoreSecond} {
		restore()
		if got := sigaction(int(unix.SIGSEGV), nil); got != want {
			t.Errorf("after guard %d the action is %+v, want %+v", i, got, want)
		}
	}
}

func TestGuardKeepsTheProgramsChanges(t *testing.T) {
	const number = unix.SIGUSR2
	defer signal.Reset(number)
	for _, change := range []func(){
		func() { signal.Ignore(number) },
		func() { signal.Notify(make(chan os.Signal, 1), number) },
	} {
		before := sigaction(int(number), nil)
		restore := GuardSignals()
		change()
		want := sigaction(int(number), nil)
		restore()
		if got := sigaction(int(number), nil); got != want || got == before {
			t.Errorf("the action went from %+v to %+v, want %+v", before, got, want)
		}
	}
}
