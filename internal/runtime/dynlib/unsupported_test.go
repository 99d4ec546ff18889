//go:build !linux || !(amd64 || arm64) || sinter_nodrivers

package dynlib

import (
	"errors"
	"testing"
)

func TestOpenSaysUnsupported(t *testing.T) {
	if _, err := Open("libc.so.6"); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
