//go:build !unix

package hub

// Inherited returns no line, because this system has no accelerators.
func Inherited() Line { return Line{} }
