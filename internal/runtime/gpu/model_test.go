package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// The model does everything twice: through an engine, and to plain memory. Its actors stand for
// goroutines. They take turns on one engine, and each owns a share of every common array.

const (
	actors      = 2
	shareBytes  = 200
	rowsOfActor = 6
)

// A pair is the same bytes in the memory that the engine looks after, and in plain memory.
type pair struct {
	got, want []byte
	// keeps counts the Keeps over each byte.
	keeps []int
}

func newPair(n int) pair { return pair{onHeap(n), make([]byte, n), make([]int, n)} }

func (p pair) cut(lo, hi int) pair { return pair{p.got[lo:hi:hi], p.want[lo:hi:hi], p.keeps[lo:hi:hi]} }

// A plot is the part of an array that an actor may use.
type plot struct {
	pair
	lo, hi    int
	temporary bool
}

type keptPart struct {
	*Keep
	parts []pair
}

type actor struct {
	*testing.T
	*rand.Rand
	engine            *Engine
	tight             bool
	plots             []plot
	gotRows, wantRows [][]byte
	kept              []keptPart
	keptRows          *Keep

	call    *Call
	pending *launch.Pending
	result  uint64
}

func TestEngineAgreesWithPlainMemory(t *testing.T) {
	for seed := range uint64(150) {
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { runModel(t, seed) }) {
			return
		}
	}
}

func runModel(t *testing.T, seed uint64) {
	random, memory, tight := rand.New(rand.NewPCG(seed, 0)), uint64(64<<20), seed%3 == 0
	if tight {
		memory = 10<<10 + random.Uint64N(3)*madeBytes + random.Uint64N(4<<10)
	}
	e, driver := openFake(t, memory)
	if seed%2 == 0 {
		driver.impatient = random
	}
	common := []pair{newPair(actors * shareBytes), newPair(actors * shareBytes), newPair(actors * shareBytes)}
	var cast []*actor
	for i := range actors {
		a := &actor{T: t, Rand: random, engine: e, tight: tight, gotRows: make([][]byte, rowsOfActor), wantRows: make([][]byte, rowsOfActor)}
		for _, p := range common {
			a.plots = append(a.plots, plot{pair: p, lo: i * shareBytes, hi: (i + 1) * shareBytes})
			a.scribble(p.cut(i*shareBytes, (i+1)*shareBytes))
		}
		a.layRowsEndToEnd()
		cast = append(cast, a)
	}
	for range 400 {
		if a := cast[random.IntN(actors)]; a.call != nil {
			a.stepInCall()
		} else {
			a.stepBetweenCalls()
		}
	}
	for _, a := range cast {
		if a.call != nil {
			a.end()
		}
		for len(a.kept) > 0 {
			a.release(0)
		}
		if a.keptRows != nil {
			a.toggleKeptRows()
		}
		a.compareAll(false)
	}
	wantEmptyHeap(t, &e.heap)
	check(t, e.Close())
}

func (a *actor) between(lo, hi int) (int, int) {
	from := lo + a.IntN(hi-lo+1)
	return from, from + a.IntN(min(hi-from, shareBytes)+1)
}

func (a *actor) somePlot(temporaries bool) plot {
	for {
		if p := a.plots[a.IntN(len(a.plots))]; temporaries || !p.temporary {
			return p
		}
	}
}

func (a *actor) somePart(temporaries bool) pair {
	p := a.somePlot(temporaries)
	return p.cut(a.between(p.lo, p.hi))
}

func (a *actor) scribble(p pair) {
	for i := range p.got {
		p.got[i] = byte(a.Uint32())
	}
	copy(p.want, p.got)
}

func (a *actor) compare(p pair, when string) {
	if a.Helper(); !bytes.Equal(p.got, p.want) {
		a.Fatalf("%s the host has\n%v, want\n%v", when, p.got, p.want)
	}
}

func (a *actor) compareAll(exceptKept bool) {
	a.Helper()
	for n, p := range a.plots {
		for i := p.lo; i < p.hi && !p.temporary; i++ {
			if p.got[i] != p.want[i] && (!exceptKept || p.keeps[i] == 0) {
				a.Fatalf("byte %d of array %d is %d, want %d", i, n, p.got[i], p.want[i])
			}
		}
	}
}

func (a *actor) layRowsEndToEnd() {
	p := a.somePart(false)
	for i, n := 0, len(p.got)/rowsOfActor; i < rowsOfActor; i++ {
		row := p.cut(i*n, (i+1)*n)
		a.gotRows[i], a.wantRows[i] = row.got, row.want
	}
}

func (a *actor) replaceRow(i int) {
	p := a.somePart(false)
	length := []int{0, len(p.got) / 2, len(p.got)}[a.IntN(3)]
	if a.gotRows[i], a.wantRows[i] = p.got[:length], p.want[:length]; a.IntN(8) == 0 {
		a.gotRows[i], a.wantRows[i] = nil, nil
	}
}

func (a *actor) someOperand(choices ...use) (got, want operand) {
	got.use = choices[a.IntN(len(choices))]
	if got.use >= asRows {
		got.lo, got.hi = []int{0, 0, 2}[a.IntN(3)], []int{3, rowsOfActor}[a.IntN(2)]
		want = got
		got.rows, want.rows = a.gotRows, a.wantRows
		return got, want
	}
	// The slice may reach into what other actors own, though the footprint does not.
	p := a.somePlot(true)
	lo, hi := a.between(p.lo, p.hi)
	start, end := lo, hi
	if a.IntN(3) == 0 {
		start, end = a.IntN(lo+1), hi+a.IntN(len(p.got)-hi+1)
	}
	got.lo, got.hi = lo-start, hi-start
	want = got
	got.bytes, want.bytes = p.got[start:end], p.want[start:end]
	return got, want
}

// fits reports whether the device had the memory. If it did not, nothing may have changed.
func (a *actor) fits(err error) bool {
	if a.Helper(); !a.tight || !errors.Is(err, ErrNoMemory) {
		check(a.T, err)
	}
	return err == nil
}

func (a *actor) launch() {
	source, plainSource := a.someOperand(asBytes, asBytes, asRows, asRowsToCap, asLengths)
	target, plainTarget := a.someOperand(asBytes, asBytes, asOverwritten, asRows, asRowsToCap)
	// A repeat finds its rows remembered.
	for range 1 + a.IntN(2) {
		l := mixLaunch(a.pending, source, target)
		if a.IntN(10) == 0 {
			check(a.T, a.call.RunsOnHost(l))
			a.pending = &launch.Pending{Bits: mix(l.Scalars[0], source.onHost(), target.onHost(), target.use == asOverwritten), Done: true}
		} else if a.fits(a.call.Run(l)) {
			a.pending = l.Pending[0]
		} else {
			a.end()
			return
		}
		a.result = mix(a.result, plainSource.onHost(), plainTarget.onHost(), target.use == asOverwritten)
		if a.IntN(3) == 0 {
			a.walk()
		}
	}
}

// walk reads or writes neighbouring scalars.
func (a *actor) walk() {
	p, size, write := a.somePart(true), 1<<a.IntN(4), a.IntN(2) == 0
	for i, steps := 0, 1<<a.IntN(5); i+size <= len(p.got) && steps > 0; i, steps = i+size, steps-1 {
		scalar, at := p.cut(i, i+size), uintptr(unsafe.Pointer(&p.got[i]))
		if write {
			check(a.T, a.call.Writes(at, uintptr(size)))
			a.scribble(scalar)
		} else {
			check(a.T, a.call.Reads(at, uintptr(size)))
			a.compare(scalar, "after Reads")
		}
	}
}

func (a *actor) stepInCall() {
	switch c := a.call; a.IntN(20) {
	default:
		a.launch()
	case 0, 1:
		a.walk()
	case 2:
		p, write := a.somePart(true), a.IntN(2) == 0
		check(a.T, c.Touches(uintptr(arrayOf(p.got).Base), uintptr(len(p.got)), write))
		if a.compare(p, "after Touches"); write {
			a.scribble(p)
		}
	case 3:
		temporaries := a.IntN(2) == 0
		check(a.T, c.Synchronise(temporaries))
		a.compareAll(false)
		p := a.somePart(temporaries)
		a.compare(p, "after Synchronise")
		a.scribble(p)
		a.layRowsEndToEnd()
		c.Rearranged()
	case 4, 5:
		i := a.IntN(rowsOfActor)
		check(a.T, c.Writes(uintptr(unsafe.Pointer(&a.gotRows[i])), uintptr(headerBytes)))
		a.replaceRow(i)
		c.Rearranged()
	case 6:
		a.compareResult()
	case 7:
		a.make()
	case 8:
		a.borrow()
	case 9:
		a.end()
	case 10, 11:
		// The next launch sweeps.
		c.growth.made += 2 * leastSweptBytes
	}
}

// make also lets an earlier array become garbage, unless a row or a Keep holds it.
func (a *actor) make() {
	p := newPair(madeBytes)
	a.call.Made(arrayOf(p.got).Base, madeBytes)
	a.plots = slices.DeleteFunc(a.plots, func(old plot) bool { return len(old.got) == madeBytes })
	if a.plots = append(a.plots, plot{pair: p, lo: 1000, hi: 1000 + shareBytes}); a.IntN(20) == 0 {
		runtime.GC()
	}
}

// borrow reuses the memory of the last temporary, if there is one.
func (a *actor) borrow() {
	at := slices.IndexFunc(a.plots, func(p plot) bool { return p.temporary })
	if at < 0 {
		at, a.plots = len(a.plots), append(a.plots, plot{pair: newPair(shareBytes), hi: shareBytes, temporary: true})
		a.scribble(a.plots[at].pair)
	} else if a.IntN(2) == 0 {
		a.call.Returned(arrayOf(a.plots[at].got).Base)
	}
	clear(a.plots[at].want)
	a.call.Borrowed(arrayOf(a.plots[at].got).Base, shareBytes, false)
}

func (a *actor) compareResult() {
	if a.pending == nil {
		return
	}
	if check(a.T, a.call.Await(a.pending)); a.pending.Bits != a.result {
		a.Fatalf("the result is %#x, want %#x", a.pending.Bits, a.result)
	}
}

func (a *actor) end() {
	check(a.T, a.call.End())
	a.compareResult()
	a.call, a.plots = nil, slices.DeleteFunc(a.plots, func(p plot) bool { return p.temporary })
	a.compareAll(true)
}

func (a *actor) stepBetweenCalls() {
	switch step := a.IntN(10); {
	case step == 0 && len(a.kept) < 3:
		a.keep()
	case step == 1 && len(a.kept) > 0:
		a.release(a.IntN(len(a.kept)))
	case step == 2 && len(a.kept) > 0:
		k, pull := a.kept[a.IntN(len(a.kept))], a.IntN(2) == 0
		if pull {
			check(a.T, k.Pull())
			a.compare(k.parts[0], "after Pull")
			a.scribble(k.parts[0])
		} else {
			a.scribble(k.parts[0])
			a.scribble(k.parts[1])
		}
		check(a.T, k.Push())
	case step == 3:
		if p := a.somePart(false); !slices.ContainsFunc(p.keeps, func(n int) bool { return n > 0 }) {
			a.scribble(p)
		}
	case step == 4:
		if a.replaceRow(a.IntN(rowsOfActor)); a.keptRows != nil {
			check(a.T, a.keptRows.Push())
		}
	case step == 5:
		a.toggleKeptRows()
	default:
		a.call = begin(a.T, a.engine)
	}
}

func (a *actor) toggleKeptRows() {
	if a.keptRows != nil {
		check(a.T, a.keptRows.Release())
		a.keptRows = nil
	} else if k, err := a.engine.Keep([]Array{arrayOf(a.gotRows)}); a.fits(err) {
		a.keptRows = k
	}
}

func (k keptPart) count(by int) {
	for _, p := range k.parts {
		for i := range p.keeps {
			p.keeps[i] += by
		}
	}
}

func (a *actor) keep() {
	parts := []pair{a.somePart(false), a.somePart(false)}
	if len(parts[0].got) == 0 || len(parts[1].got) == 0 {
		return
	}
	if k, err := a.engine.Keep([]Array{arrayOf(parts[0].got), arrayOf(parts[1].got)}); a.fits(err) {
		a.kept = append(a.kept, keptPart{k, parts})
		a.kept[len(a.kept)-1].count(1)
	}
}

func (a *actor) release(i int) {
	k := a.kept[i]
	check(a.T, k.Release())
	k.count(-1)
	a.kept = slices.Delete(a.kept, i, i+1)
	a.compare(k.parts[0], "after Release")
	a.compare(k.parts[1], "after Release")
}
