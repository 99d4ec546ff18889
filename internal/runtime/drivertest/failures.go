//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"fmt"
	"strings"
	"testing"
)

// CheckError fails the test unless there is an error that holds all the given phrases.
func CheckError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %q, want one with %q", fmt.Sprint(err), phrase)
		}
	}
}
