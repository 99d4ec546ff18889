package dynlib

import (
	"bytes"
	"unsafe"
)

// Slice views n elements of memory that C owns.
func Slice[T byte | uint32](address uintptr, n int) []T {
	return unsafe.Slice(*(**T)(unsafe.Pointer(&address)), n)
}

// CString returns a copy of s that ends in a NUL.
func CString(s string) *byte {
	terminated := make([]byte, len(s)+1)
	copy(terminated, s)
	return &terminated[0]
}

// Text returns what C wrote into buffer, up to its NUL.
func Text(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}

// TextAt copies a string that C owns. A null pointer gives "".
func TextAt(address uintptr) string {
	if address == 0 {
		return ""
	}
	n := 0
	for Slice[byte](address, n+1)[n] != 0 {
		n++
	}
	return string(Slice[byte](address, n))
}
