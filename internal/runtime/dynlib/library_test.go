//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package dynlib

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"
)

func openLibc(t *testing.T) *Library {
	t.Helper()
	libc, err := Open("libsinter-absent.so", "libc.so.6")
	if err != nil {
		t.Fatal(err)
	}
	return libc
}

func TestCall(t *testing.T) {
	libc := openLibc(t)
	var buffer [32]byte
	// The last of these arguments go on the stack.
	n := libc.Func("snprintf").Call(uintptr(unsafe.Pointer(&buffer)), uintptr(len(buffer)),
		uintptr(unsafe.Pointer(CString("%d%d%d%d%d%d %s"))), 1, 2, 3, 4, 5, 6, uintptr(unsafe.Pointer(CString("seven"))))
	if got := Text(buffer[:]); int32(n) != 12 || got != "123456 seven" {
		t.Errorf("snprintf wrote %d bytes: %q", int32(n), got)
	}
	copied := libc.Func("strdup").Call(uintptr(unsafe.Pointer(&buffer)))
	if got := TextAt(copied) + TextAt(0); got != "123456 seven" {
		t.Errorf("strdup gave %q", got)
	}
	libc.Func("free").Call(copied)
	if err := libc.Missing(); err != nil {
		t.Error(err)
	}
}

func TestMissingFunctions(t *testing.T) {
	libc := openLibc(t)
	libc.Func("sinter_one")
	libc.Func("sinter_two")
	if err := libc.Missing(); err == nil || err.Error() != "libc.so.6 lacks sinter_one and 1 more" {
		t.Errorf("got %v", err)
	}
	if err := openLibc(t).Missing(); err != nil {
		t.Errorf("a later Open remembers: %v", err)
	}
}

func TestOpenExplainsFailure(t *testing.T) {
	damaged := filepath.Join(t.TempDir(), "damaged.so")
	if err := os.WriteFile(damaged, []byte("text"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := Open("libsinter-first.so", "libsinter-second.so", damaged)
	if err == nil {
		t.Fatal("opened a library that is not one")
	}
	if text := err.Error(); !strings.Contains(text, "libsinter-first.so") || strings.Contains(text, "libsinter-second.so") || !strings.Contains(text, damaged) {
		t.Errorf("want reasons for the first candidate and the damaged one, got %q", text)
	}
}
