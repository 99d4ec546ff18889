package kalman

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// Bank is one filter for each target.
type Bank []Filter

// Report sums up a run.
type Report struct {
	Count    [outcomes]int
	Surprise float64 // summed over the echoes used; its mean is 2 when the filters are consistent
	Worst    struct {
		Target        int
		LogLikelihood float64
	}
	AnyLost bool
}

// lostAfter is the number of scans without an echo after which a track is in doubt.
const lostAfter = 4

func (f *Filter) step(m Model, echo Echo, r *Report) {
	f.predict(m)
	surprise, outcome := f.update(m, echo)
	r.Count[outcome]++
	if outcome == Used {
		r.Surprise += surprise
		f.Coasting = 0
	} else if f.Coasting < math.MaxUint8 {
		f.Coasting++
	}
	r.AnyLost = r.AnyLost || f.Coasting >= lostAfter
}

// Track takes the scans as they would arrive, and tells watch about the run so far after each.
//
//sinter:compile
func (b Bank) Track(m Model, scans [][]Echo, watch func(Report)) Report {
	var r Report
	for _, scan := range scans {
		for i := range par.N(len(b)) {
			b[i].step(m, scan[i], &r)
		}
		watch(r)
	}
	b.findWorst(&r)
	return r
}

// Replay is Track for a recording: each filter runs through all its echoes on its own.
//
//sinter:compile
func (b Bank) Replay(m Model, scans [][]Echo) *Report {
	r := new(Report)
	for i := range par.N(len(b)) {
		f := b[i]
		for _, scan := range scans {
			f.step(m, scan[i], r)
		}
		b[i] = f
	}
	b.findWorst(r)
	return r
}

func (b Bank) findWorst(r *Report) {
	worst := &r.Worst
	worst.LogLikelihood = math.Inf(1)
	for i := range par.N(len(b)) {
		if b[i].LogLikelihood < worst.LogLikelihood {
			worst.Target, worst.LogLikelihood = i, b[i].LogLikelihood
		}
	}
}
