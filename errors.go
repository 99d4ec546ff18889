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
	// ErrNotCompiled is returned by a generic twin for type arguments that "sinter gen" did not compile it for.
	ErrNotCompiled = errors.New("sinter: not compiled")
)

// An Operation is what failed.
type Operation string

// The operations.
const (
	Index       Operation = "index"
	Slice       Operation = "slice"
	Convert     Operation = "convert" // a slice to an array
	Divide      Operation = "divide"
	Shift       Operation = "shift"
	Dereference Operation = "dereference"
	Make        Operation = "make"
	// Panic is a call of panic, or any other failure.
	Panic Operation = "panic"
)

// A PanicError reports what would have been a panic in the plain function.
type PanicError struct {
	// File and Line are the place in the user's source.
	File string
	Line int
	Op   Operation
	// Values are the index or bounds and the length, in the order in which Message has them.
	Values []int64
	// Message is the text of the panic.
	Message string
	// Err is the panic's value, if that was an error. It is a runtime.Error wherever plain Go's would be.
	Err error
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns the error that the function panicked with, if any.
func (e *PanicError) Unwrap() error { return e.Err }
