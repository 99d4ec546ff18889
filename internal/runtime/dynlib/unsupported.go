//go:build !linux || !(amd64 || arm64) || sinter_nodrivers

package dynlib

func dlopen(string) (uintptr, error)  { return 0, ErrUnsupported }
func dlsym(uintptr, string) uintptr   { return 0 }
func call(uintptr, []uintptr) uintptr { panic(ErrUnsupported) }

// MapPages fails, since there is no library to give pages to.
func MapPages(int) ([]byte, error) { return nil, ErrUnsupported }

// UnmapPages fails as [MapPages] does.
func UnmapPages([]byte) error { return ErrUnsupported }

// GuardSignals has nothing to guard against.
func GuardSignals() (restore func()) { return func() {} }
