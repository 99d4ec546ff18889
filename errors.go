package sinter

import (
	"errors"
	"fmt"

	"github.com/sinter-go/sinter/internal/runtime/device"
)

var (
	// ErrClosed is returned by the use of a device after Close.
	ErrClosed = device.ErrClosed
	// ErrReleased is returned by Pull and Push after Release.
	ErrReleased = errors.New("sinter: the kept arrays were released")
)

// A PanicError reports what would have been a panic in the plain function.
type PanicError struct {
	// File and Line are the place in the user's source.
	File string
	Line int
	// Message is the text of the panic.
	Message string
	// Err is the panic's value, if that was an error.
	Err error
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns the error that the function panicked with, if any.
func (e *PanicError) Unwrap() error { return e.Err }
