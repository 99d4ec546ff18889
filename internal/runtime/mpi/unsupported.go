//go:build !linux || !(amd64 || arm64) || sinter_nodrivers

package mpi

import (
	"sync/atomic"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// Without libraries a program is a world of one, which never waits, or else cannot join.
func init() {
	if _, launched := findLauncher(); launched {
		errNoAgent = dynlib.ErrUnsupported
	}
}

func sleep(*atomic.Uint32, uint32, time.Duration) { panic(dynlib.ErrUnsupported) }
func wake(*atomic.Uint32)                         { panic(dynlib.ErrUnsupported) }
func yield()                                      { panic(dynlib.ErrUnsupported) }
func affinity() string                            { panic(dynlib.ErrUnsupported) }

// Find has no library to find.
func Find() (string, error) { return "", dynlib.ErrUnsupported }
