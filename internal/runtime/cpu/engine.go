// Package cpu runs launches on the processor, as native SIMD kernels or as generated Go.
package cpu

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/memory"
	"github.com/sinter-go/sinter/internal/runtime/pool"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// The environment variables that tune an engine.
const (
	// GrainVariable sets the least work worth a thread.
	GrainVariable = "SINTER_GRAIN"
	// CacheVariable sets the size in bytes of the last-level cache.
	CacheVariable = "SINTER_CACHE"
)

// defaultGrain is about a microsecond of vector code, counted in scalar operations.
const defaultGrain = 16000

// All engines share one pool, so that open devices do not compete for the cores.
var (
	workers     pool.Pool
	openEngines atomic.Int64
)

// An Engine holds the settings of one open device.
type Engine struct {
	// Native is false for the device that runs only generated Go.
	Native         bool
	InstructionSet InstructionSet
	// MaxThreads, unless 0, leaves the other cores to other programs.
	MaxThreads int
	// Scratch holds the temporary arrays of calls and launches.
	Scratch memory.Pool
	// Tiled counts the launches that ran in skewed tiles.
	Tiled atomic.Int64
	// Track is nil unless profiling is on.
	Track  *record.Track
	grain  float64
	caches cacheSizes
}

// Open reads the environment and returns an engine, which must be closed once.
func Open(native bool) (*Engine, error) {
	grain, errGrain := setting(GrainVariable, defaultGrain)
	cache, errCache := setting(CacheVariable, systemCaches().last)
	track, errTrack := record.Open(map[bool]string{true: "cpu", false: "go"}[native])
	if err := errors.Join(errGrain, errCache, errTrack); err != nil {
		return nil, err
	}
	e := &Engine{Native: native, Track: track, grain: float64(grain), caches: cacheSizes{cache, systemCaches().own}}
	if native {
		var err error
		if e.InstructionSet, err = chooseInstructionSet(os.Getenv(InstructionSetVariable)); err != nil {
			return nil, err
		}
	}
	openEngines.Add(1)
	return e, nil
}

// ShareCache leaves the other parts of the last-level cache to so many processes in all.
func (e *Engine) ShareCache(processes int) { e.caches.last = max(e.caches.last/uint64(processes), 1) }

func setting(variable string, usual uint64) (uint64, error) {
	text := os.Getenv(variable)
	if text == "" {
		return usual, nil
	}
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil || n == 0 {
		return 0, fmt.Errorf("%s=%s is not a positive whole number", variable, text)
	}
	return n, nil
}

// Close stops the workers if no other engine is open.
func (e *Engine) Close() {
	if openEngines.Add(-1) == 0 {
		workers.Stop()
	}
}
