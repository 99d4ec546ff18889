// Package library calls every function of math, math/bits and math/cmplx in par loops.
// A result goes in the field that is named after its function.
package library
