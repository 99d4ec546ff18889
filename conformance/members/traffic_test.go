package members

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
)

// A workload returns the bytes that its launches moved between members, and the fewest that any even split would.
type workload struct {
	name string
	run  func(m measurer) (moved, least int64)
}

// A measurer runs a workload on arrays that are kept, and that loops have filled.
type measurer struct {
	testing.TB
	ctx     context.Context
	dev     *sinter.Device
	members int
}

func (m measurer) must(errs ...error) {
	m.Helper()
	if err := errors.Join(errs...); err != nil {
		m.Fatal(err)
	}
}

// between fails unless work is split.
func (m measurer) between(work func() error) int64 {
	m.Helper()
	before := m.dev.Stats()
	m.must(work())
	after := m.dev.Stats()
	if after.Unsplit != before.Unsplit || after.Launches == before.Launches || after.HostLaunches != before.HostLaunches {
		m.Errorf("not split: from %+v to %+v", before, after)
	}
	return after.BytesBetween - before.BytesBetween
}

// An operand is flat memory twice: for the device, and for plain Go.
type operand struct {
	got, want []float64
	columns   int
	kept      *sinter.Kept
}

func (o operand) rows(flat []float64) [][]float64 {
	return sinter.View2(flat, len(flat)/o.columns, o.columns)
}

// operands returns some of the given numbers of rows, and a function that releases and compares them.
func (m measurer) operands(columns int, rows ...int) ([]operand, func()) {
	var all []operand
	for seed, n := range rows {
		o := operand{make([]float64, n*columns), make([]float64, n*columns), columns, nil}
		kept, err := m.dev.Keep(o.got)
		if fill(o.want, seed); columns == 1 {
			m.must(err, fillOn(m.ctx, m.dev, o.got, seed))
		} else {
			m.must(err, fillRowsOn(m.ctx, m.dev, o.rows(o.got), seed))
		}
		o.kept = kept
		all = append(all, o)
	}
	return all, func() {
		m.Helper()
		for _, o := range all {
			m.must(o.compare(), o.kept.Release())
		}
	}
}

func (o operand) compare() error {
	err := o.kept.Pull()
	if err == nil && !slices.EqualFunc(o.got, o.want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-7 }) {
		return errors.New("an operand differs from plain Go's")
	}
	return err
}

// cutFaces returns the fewest faces across an n-cube that leave each member an equal block, cut along one or two axes.
func cutFaces(members int) int64 {
	least := members - 1
	for rows := 2; rows < members; rows++ {
		if members%rows == 0 {
			least = min(least, rows-1+members/rows-1)
		}
	}
	return int64(least)
}

// onRanks returns the bytes of partial results, which a group's host takes in any case.
func (m measurer) onRanks(words int) int64 { return int64(8 * words * m.members * (m.dev.Ranks() - 1)) }

const word = 8

var workloads = []workload{
	{"saxpy", func(m measurer) (moved, least int64) {
		o, check := m.operands(1, 1<<16, 1<<16)
		defer check()
		saxpy(o[0].want, o[1].want, 3)
		return m.between(func() error { return saxpyOn(m.ctx, m.dev, o[0].got, o[1].got, 3) }), 0
	}},
	{"reduction", func(m measurer) (moved, least int64) {
		o, check := m.operands(1, 1<<16, 1<<16)
		defer check()
		return m.between(func() error {
			got, err := dotOn(m.ctx, m.dev, o[0].got, o[1].got)
			return errors.Join(err, differ(got, dot(o[0].want, o[1].want)))
		}), m.onRanks(1)
	}},
	{"convolution", func(m measurer) (moved, least int64) {
		const radius = 2
		n, weights := 240, sinter.Make2[float64](2*radius+1, 2*radius+1)
		o, check := m.operands(n, n, n)
		defer check()
		fillRows(weights, 5)
		convolve(o[0].rows(o[0].want), o[1].rows(o[1].want), weights)
		return m.between(func() error { return convolveOn(m.ctx, m.dev, o[0].rows(o[0].got), o[1].rows(o[1].got), weights) }), int64(2 * radius * n * word * (m.members - 1))
	}},
	{"matrix-vector", func(m measurer) (moved, least int64) {
		n := 2400
		vectors, checkVectors := m.operands(1, n, n)
		defer checkVectors()
		a, check := m.operands(n, n)
		defer check()
		apply(vectors[0].want, a[0].rows(a[0].want), vectors[1].want)
		return m.between(func() error { return applyOn(m.ctx, m.dev, vectors[0].got, a[0].rows(a[0].got), vectors[1].got) }), int64(n * word * (m.members - 1))
	}},
	{"matrix product", func(m measurer) (moved, least int64) {
		n := 120
		o, check := m.operands(n, n, n, n)
		defer check()
		multiply(o[0].want, o[1].want, o[2].want, n)
		// With r by c blocks a member needs 1/r of one operand and 1/c of the other, and has a band of rows of each.
		squares := float64(m.members)
		for r := 1; r <= m.members; r++ {
			if c := float64(m.members / r); m.members%r == 0 {
				squares = min(squares, c-1+float64(r)-1/c)
			}
		}
		return m.between(func() error { return multiplyOn(m.ctx, m.dev, o[0].got, o[1].got, o[2].got, n) }), int64(squares * float64(n*n*word))
	}},
	{"transpose", func(m measurer) (moved, least int64) {
		n := 360
		o, check := m.operands(n, n, n)
		defer check()
		transposeAndScale(o[0].rows(o[0].want), o[1].rows(o[1].want))
		return m.between(func() error { return transposeAndScaleOn(m.ctx, m.dev, o[0].rows(o[0].got), o[1].rows(o[1].got)) }), int64(n * n * word / m.members * (m.members - 1))
	}},
	{"2-D stencil", func(m measurer) (moved, least int64) {
		n, steps := 300, 20
		return m.between(func() error {
			got, err := heat2On(m.ctx, m.dev, n, steps)
			return errors.Join(err, differ(got, heat2(n, steps)))
		}), int64(2*steps*(n-2)*word)*cutFaces(m.members) + m.onRanks(1)
	}},
	{"3-D stencil", func(m measurer) (moved, least int64) {
		n, steps := 96, 8
		return m.between(func() error {
			got, err := heat3On(m.ctx, m.dev, n, steps)
			return errors.Join(err, differ(got, heat3(n, steps)))
		}), int64(2*steps*(n-2)*(n-2)*word)*cutFaces(m.members) + m.onRanks(1)
	}},
	{"FFT", func(m measurer) (moved, least int64) {
		n := 1 << 16
		o, check := m.operands(1, n, n)
		defer check()
		fft(o[0].want, o[1].want)
		// Every result depends on every point, so the share of the points that a member lacks must come to it at least once.
		least = int64(2 * n * word / m.members * (m.members - 1))
		return m.between(func() error { return fftOn(m.ctx, m.dev, o[0].got, o[1].got) }), least
	}},
	{"sort", func(m measurer) (moved, least int64) {
		n := 1 << 17
		o, check := m.operands(1, n)
		defer check()
		sortKeys(o[0].want)
		return m.between(func() error { return sortKeysOn(m.ctx, m.dev, o[0].got) }), int64(n * word / m.members * (m.members - 1))
	}},
	{"CSR product", func(m measurer) (moved, least int64) {
		const width, steps = 100, 10
		a := banded(1<<15, width)
		o, check := m.operands(1, 1<<15, 1<<15)
		defer check()
		powers(a, o[0].want, o[1].want, steps)
		return m.between(func() error { return powersOn(m.ctx, m.dev, a, o[0].got, o[1].got, steps) }), int64(2 * steps * width * word * (m.members - 1))
	}},
}

func differ[T comparable](got, want T) error {
	if got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}

// allowance returns how many times the least a workload may move.
func allowance(name string, members int, hasDevices bool) float64 {
	switch {
	case name == "sort":
		// In each pass, every member needs the old values of all that it may write.
		return 8 * float64(members)
	case name == "FFT":
		return 3.5
	case name == "2-D stencil" && members == 4, name == "3-D stencil" && members == 4 && hasDevices:
		// Bands are faster than blocks, whose halos are scattered.
		return 1.55
	}
	return 1.2
}

// With -v this prints the table in docs/scaling.md.
func TestWorkloadsAreSplitAndMoveLittle(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, members int) {
		for _, w := range workloads {
			t.Run(w.name, func(t *testing.T) {
				moved, least := w.run(measurer{t, t.Context(), dev, members})
				t.Logf("%d members: %d bytes, and %d at least", members, moved, least)
				if limit := allowance(w.name, members, hasDevices(dev)); float64(moved) > limit*float64(least) || moved < least {
					t.Errorf("want from 1 to %v times the least", limit)
				}
			})
		}
	})
}
