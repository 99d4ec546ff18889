// Package conformance holds programs whose twins are compared with plain Go on every device and
// instruction set. Each file is one part of the language, and its test lists how each function is called.
package conformance

//go:generate go tool sinter gen
