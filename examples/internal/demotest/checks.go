package demotest

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

// Must ends the test if there is an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Within is false for NaN.
func Within(got, want, margin float64) bool { return math.Abs(got-want) <= margin }

// WantValue checks the number on a report's "name: value" line.
func WantValue(t *testing.T, report, name string, want, margin float64) {
	t.Helper()
	for line := range strings.Lines(report) {
		if text, found := strings.CutPrefix(line, name+": "); found {
			got, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			Must(t, err)
			if !Within(got, want, margin) {
				t.Errorf("%s: %v, want %v within %v", name, got, want, margin)
			}
			return
		}
	}
	t.Errorf("no %s in:\n%s", name, report)
}

// WantError checks that err has the given words in it.
func WantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
