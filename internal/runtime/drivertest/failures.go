package drivertest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// These are variables so that the compiler cannot see the faults coming.
var (
	nowhere *int
	sink    int
)

// CheckPanics fails the test, or more likely ends the process, if Go has lost its handler for nil dereferences.
func CheckPanics(t testing.TB) {
	t.Helper()
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not panic")
		}
	}()
	sink = *nowhere
}

// CheckError fails the test unless there is an error that holds all the given phrases.
func CheckError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %q, want one with %q", fmt.Sprint(err), phrase)
		}
	}
}
