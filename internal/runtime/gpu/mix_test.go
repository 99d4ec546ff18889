package gpu

import (
	"encoding/binary"
	"fmt"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file holds the one computation that tests launch, for plain memory and for the fake driver.

// mix hashes the source into a result, and then stirs that into the target.
func mix(result uint64, source, target [][]byte, overwrite bool) uint64 {
	for _, piece := range source {
		result = result*31 + uint64(len(piece))
		for _, b := range piece {
			result = result*31 + uint64(b)
		}
	}
	for _, piece := range target {
		for i := range piece {
			if overwrite {
				piece[i] = 0
			}
			piece[i] = piece[i]*3 + byte(result) + byte(i)
		}
	}
	return result
}

// A use is the way in which a kernel reaches an operand.
type use int

const (
	asBytes use = iota
	asOverwritten
	asRows
	asRowsToCap
	asLengths
	uses
)

// An operand is elements lo to hi of bytes or, for the later uses, of rows.
type operand struct {
	use    use
	bytes  []byte
	rows   [][]byte
	lo, hi int
}

func all(bytes []byte) operand          { return operand{bytes: bytes, hi: len(bytes)} }
func allRows(u use, r [][]byte) operand { return operand{use: u, rows: r, hi: len(r)} }

const headerBytes = int(unsafe.Sizeof([]byte(nil)))

func (o operand) onHost() (pieces [][]byte) {
	if o.use < asRows {
		return [][]byte{o.bytes[o.lo:o.hi]}
	}
	for _, row := range o.rows[o.lo:o.hi] {
		switch o.use {
		case asRowsToCap:
			row = row[:cap(row)]
		case asLengths:
			row = make([]byte, len(row))
		}
		pieces = append(pieces, row)
	}
	return pieces
}

func (d *fakeDriver) word(at Address) uint64 {
	return binary.NativeEndian.Uint64(d.memory(at, wordBytes))
}

func (u use) onDevice(d *fakeDriver, base Address, lo, hi int) (pieces [][]byte) {
	if u < asRows {
		return [][]byte{d.memory(base+Address(lo), hi-lo)}
	}
	for i := lo; i < hi; i++ {
		header := base + Address(i*headerBytes)
		switch row, length := Address(d.word(header)), int(d.word(header+wordBytes)); u {
		case asRows:
			pieces = append(pieces, d.memory(row, length))
		case asRowsToCap:
			pieces = append(pieces, d.memory(row, int(d.word(header+2*wordBytes))))
		default:
			pieces = append(pieces, make([]byte, length))
		}
	}
	return pieces
}

func (u use) shape(written bool) launch.ViewShape {
	shape := launch.ViewShape{ElemSize: 1, Written: written}
	if u >= asRows {
		shape.ElemSize = uintptr(headerBytes)
	}
	if count := map[use]int{asRows: launch.ToLen, asRowsToCap: launch.ToCap}[u]; count != 0 {
		shape.Hops = []launch.Hop{{Count: count, ElemSize: 1}}
	}
	return shape
}

var mixKernels, mixSources = makeMixKernels()

func makeMixKernels() (kernels [uses][uses]*launch.Kernel, sources map[string]func(*fakeDriver, []uint64)) {
	sources = map[string]func(*fakeDriver, []uint64){}
	for from := range uses {
		for to := range uses {
			name := fmt.Sprint("mix ", from, to)
			kernels[from][to] = &launch.Kernel{
				Rank: 1, Scalars: 5, Deferred: 1, Results: 1, Views: []launch.ViewShape{from.shape(false), to.shape(true)},
				GPU: &launch.GPUKernel{Threads: launch.Form{Source: "\n" + name, Step: 1}},
			}
			sources[name] = func(d *fakeDriver, words []uint64) {
				status, call, result, w := Address(words[0]), uint32(words[1]), Address(words[2]), words[8:]
				if d.stops[0] == call {
					site := int32(launch.SiteStopped)
					binary.NativeEndian.PutUint32(d.memory(status, 4), uint32(site))
					return
				}
				if w[1] != 0 {
					w[0] = d.word(Address(w[1]))
				}
				source, target := from.onDevice(d, Address(w[6]), int(w[2]), int(w[3])), to.onDevice(d, Address(w[7]), int(w[4]), int(w[5]))
				binary.NativeEndian.PutUint64(d.memory(result, wordBytes), mix(w[0], source, target, to == asOverwritten))
			}
		}
	}
	return kernels, sources
}

// mixLaunch starts from an earlier result, or from 0 if that is nil.
func mixLaunch(start *launch.Pending, source, target operand) *launch.Launch {
	l := &launch.Launch{Kernel: mixKernels[source.use][target.use], Scalars: []uint64{0}, Pending: []*launch.Pending{start}}
	for _, o := range []operand{source, target} {
		base, extent := unsafe.Pointer(unsafe.SliceData(o.bytes)), launch.Extent{Len: len(o.bytes)}
		if o.use >= asRows {
			base, extent.Len = unsafe.Pointer(unsafe.SliceData(o.rows)), len(o.rows)
		} else if o.use == asOverwritten {
			extent.Overwritten = o.hi - o.lo
		}
		l.Scalars = append(l.Scalars, uint64(o.lo), uint64(o.hi))
		l.Views, l.Sizes.Views = append(l.Views, launch.View{Base: base, Lo: o.lo, Hi: o.hi}), append(l.Sizes.Views, extent)
	}
	return l
}

func begin(t *testing.T, e *Engine) *Call {
	if headerBytes != 3*wordBytes {
		t.Skip("GPUs need a 64-bit host")
	}
	return e.Begin(&launch.Module{})
}

// mixOn runs one launch and waits for its result.
func mixOn(t *testing.T, c *Call, source, target operand) uint64 {
	t.Helper()
	l := mixLaunch(nil, source, target)
	check(t, c.Run(l))
	check(t, c.Await(l.Pending[0]))
	return l.Pending[0].Bits
}

func arrayOf[T any](s []T) Array {
	return Array{unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s)) * unsafe.Sizeof(s[0])}
}

// onHeap returns memory that does not move, as all that reaches a launch is.
//
//go:noinline
func onHeap(n int) []byte { return make([]byte, n) }
