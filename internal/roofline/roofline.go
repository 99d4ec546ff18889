// Package roofline measures what a device can do at best. Its loops are written by hand, so that they owe nothing to the compiler.
package roofline

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/device"
)

// A Roof is a device's peak rates.
type Roof struct {
	// Flops and SingleFlops are per second, in float64 and float32. A fused multiply-add counts as two.
	Flops       float64 `json:"flops"`
	SingleFlops float64 `json:"single_flops"`
	// Bandwidths are in bytes read and written per second, by the size of the arrays.
	Bandwidths map[int64]float64 `json:"bandwidths"`
}

// The sizes lie in this range, four to each doubling. The greatest stands for main memory.
const leastSize, mostSize = 64 << 10, 512 << 20

func sizeFor(footprint float64) int64 {
	const page = 4096
	return int64(math.Exp2(math.Round(4*math.Log2(min(max(footprint, leastSize), mostSize)))/4)) &^ (page - 1)
}

// Bandwidth returns that for arrays of one of the footprints that were measured.
func (r *Roof) Bandwidth(footprint float64) float64 { return r.Bandwidths[sizeFor(footprint)] }

// Memory returns the bandwidth beyond the caches.
func (r *Roof) Memory() float64 { return r.Bandwidths[mostSize] }

// Best returns the greatest that was measured.
func (r *Roof) Best() float64 { return slices.Max(slices.Collect(maps.Values(r.Bandwidths))) }

// Measure takes about a second. The name is cpu, go, or that of one accelerator, and the footprints are in bytes.
func Measure(name string, footprints []float64) (*Roof, error) {
	r := &Roof{Bandwidths: map[int64]float64{mostSize: 0}}
	for _, footprint := range footprints {
		r.Bandwidths[sizeFor(footprint)] = 0
	}
	driver, err := device.OpenDriver(name)
	switch {
	case err != nil:
		return nil, err
	case driver == nil:
	case driver.Info().Processor:
		err = driver.Close()
	default:
		return r, r.ofAccelerator(driver)
	}
	r.ofProcessor()
	return r, err
}

// bestRate returns the most times a second that run, which does its work so many times over, has managed.
func bestRate(run func(times int) error) (best float64, err error) {
	const longEnough, samples = 5 * time.Millisecond, 4
	for times, taken := 1, 0; taken < samples && err == nil; {
		start := time.Now()
		if err = run(times); time.Since(start) < longEnough {
			times *= 2
		} else {
			best, taken = max(best, float64(times)/time.Since(start).Seconds()), taken+1
		}
	}
	return best, err
}
