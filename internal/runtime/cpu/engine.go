// Package cpu runs launches on the processor, as native SIMD kernels or as generated Go.
package cpu

import (
	"fmt"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/pool"
)

// GrainVariable names the environment variable that sets the least work worth a thread.
const GrainVariable = "SINTER_GRAIN"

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
	grain          float64
}

// Open reads the environment and returns an engine, which must be closed once.
func Open(native bool) (*Engine, error) {
	e := &Engine{Native: native, grain: defaultGrain}
	if text := os.Getenv(GrainVariable); text != "" {
		grain, err := strconv.ParseUint(text, 10, 63)
		if err != nil || grain == 0 {
			return nil, fmt.Errorf("%s=%s is not a positive whole number", GrainVariable, text)
		}
		e.grain = float64(grain)
	}
	if native {
		var err error
		if e.InstructionSet, err = chooseInstructionSet(os.Getenv(InstructionSetVariable)); err != nil {
			return nil, err
		}
	}
	openEngines.Add(1)
	return e, nil
}

// Close stops the workers if no other engine is open.
func (e *Engine) Close() {
	if openEngines.Add(-1) == 0 {
		workers.Stop()
	}
}
