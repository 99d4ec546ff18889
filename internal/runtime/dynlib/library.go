// Package dynlib calls C libraries that are found at run time, with or without cgo.
//
// It works on Linux for amd64 and arm64. Elsewhere, and under the build tag sinter_nodrivers, it and
// the drivers above it still compile, but link to no loader and fail with [ErrUnsupported].
package dynlib

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrUnsupported is the error of every [Open] in a program that cannot load libraries.
var ErrUnsupported = errors.New("GPU drivers and MPI need Linux on amd64 or arm64, and a build without the tag sinter_nodrivers")

// A Library stays loaded until the process ends, because drivers leave threads running in their code.
type Library struct {
	// Name is the candidate that was loaded.
	Name    string
	handle  uintptr
	missing []string
}

// Open loads the first candidate that it can: each is a path, or a name for the system's loader.
// The loader maps a file once however often it is opened, and remembers no failure.
func Open(candidates ...string) (*Library, error) {
	defer GuardSignals()()
	var reasons []string
	for _, name := range candidates {
		handle, err := dlopen(name)
		if err == nil {
			return &Library{Name: name, handle: handle}, nil
		}
		if errors.Is(err, ErrUnsupported) {
			return nil, err
		}
		// Most candidates are expected to be absent. One that is there and does not load is news.
		if len(reasons) == 0 || !strings.HasPrefix(err.Error(), name+": cannot open") {
			reasons = append(reasons, err.Error())
		}
	}
	return nil, errors.New(strings.Join(slices.Compact(reasons), "; "))
}

// Func finds a function. If there is none, [Library.Missing] says so, and the result must not be called.
func (l *Library) Func(symbol string) Func {
	address := dlsym(l.handle, symbol)
	if address == 0 {
		l.missing = append(l.missing, symbol)
	}
	return Func{Name: symbol, address: address}
}

// Symbol returns the address of something that the library need not have, or 0.
func (l *Library) Symbol(name string) uintptr { return dlsym(l.handle, name) }

// Missing returns an error if [Library.Func] has failed to find something.
func (l *Library) Missing() error {
	switch len(l.missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%s lacks %s", l.Name, l.missing[0])
	}
	return fmt.Errorf("%s lacks %s and %d more", l.Name, l.missing[0], len(l.missing)-1)
}

// A Func is a C function whose parameters and result are integers or pointers.
type Func struct {
	Name    string
	address uintptr
}

// Call returns the whole result register, so the caller must narrow a result of 32 bits.
//
// An argument written as uintptr(unsafe.Pointer(p)) in the call itself stays alive and in place until
// the call returns. A wrapper needs the same directive as this method to pass that promise on.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	return call(f.address, args)
}
