package launch

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// An array is a view, with the elements that it reaches listed one by one for the oracle.
type array struct {
	view     View
	shape    ViewShape
	elements []*int32
}

const headerSize = unsafe.Sizeof([]int32(nil))

var rowHop = Hop{Count: ToLen, ElemSize: 4}

func arrayOf[T any](all []T, lo, hi int, reach func(*T) [][]int32, hops ...Hop) array {
	a := array{
		view:  View{Base: unsafe.Pointer(unsafe.SliceData(all)), Lo: lo, Hi: hi},
		shape: ViewShape{ElemSize: unsafe.Sizeof(*new(T)), Hops: hops},
	}
	for i := lo; i < hi; i++ {
		for _, row := range reach(&all[i]) {
			for j := range row {
				a.elements = append(a.elements, &row[j])
			}
		}
	}
	return a
}

func flat(x []int32, lo, hi int) array {
	return arrayOf(x, lo, hi, func(p *int32) [][]int32 { return [][]int32{unsafe.Slice(p, 1)} })
}

func nested(rows [][]int32, lo, hi int) array {
	return arrayOf(rows, lo, hi, func(row *[]int32) [][]int32 { return [][]int32{*row} }, rowHop)
}

func launchOf(arrays ...array) *Launch {
	l := &Launch{Kernel: new(Kernel)}
	for _, a := range arrays {
		l.Views, l.Kernel.Views = append(l.Views, a.view), append(l.Kernel.Views, a.shape)
	}
	return l
}

// oracle looks, element by element, for two uses of which one writes.
func oracle(arrays []array) (overlaps bool, bytes uint64) {
	users := map[*int32][]int{}
	for i, a := range arrays {
		for _, element := range a.elements {
			for _, j := range users[element] {
				b := arrays[j]
				inStep := i != j && a.shape.Class != 0 && a.shape.Class == b.shape.Class && a.view.Base == b.view.Base
				overlaps = overlaps || (a.shape.Written || b.shape.Written) && !inStep
			}
			users[element] = append(users[element], i)
			bytes += 4
		}
	}
	return overlaps, bytes
}

// An arena hands out rows that are mostly apart, so that one collision decides the answer.
type arena struct {
	*rand.Rand
	memory []int32
	used   int
}

func (a *arena) rows(n int) [][]int32 {
	rows, gap := make([][]int32, n), a.IntN(3)
	for i := range rows {
		length, spare := a.IntN(5), a.IntN(gap+1)
		switch chance := a.IntN(4*n + 10); {
		case chance == 0:
			rows[i] = rows[a.IntN(i+1)]
		case chance == 1:
			at := a.IntN(a.used + 1)
			rows[i] = a.memory[at : at+length : at+length+spare]
		case chance%9 == 2:
			rows[i] = nil
		default:
			rows[i] = a.memory[a.used : a.used+length : a.used+length+spare]
			a.used += length + gap
		}
	}
	if a.IntN(2) == 0 {
		a.Shuffle(n, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	return rows
}

func (a *arena) array() array {
	n := []int{0, 2, 6, 60}[a.IntN(4)]
	rows := a.rows(n)
	switch a.IntN(6) {
	case 0:
		at, length := max(0, a.used-a.IntN(4)), a.IntN(20)
		a.used += length
		return flat(a.memory[at:], a.IntN(3), length)
	case 1:
		return arrayOf(rows, 0, n, func(row *[]int32) [][]int32 { return [][]int32{(*row)[:cap(*row)]} }, Hop{Count: ToCap, ElemSize: 4})
	case 2:
		planes := [][][]int32{rows[:n/3], nil, rows[n/3:]}
		return arrayOf(planes, 0, 3, func(plane *[][]int32) [][]int32 { return *plane }, Hop{Count: ToLen, ElemSize: headerSize}, rowHop)
	case 3:
		return records(rows)
	case 4:
		return pointers(rows)
	}
	return nested(rows, a.IntN(2), n-a.IntN(2))
}

// records holds the rows in a fixed array inside a struct.
func records(rows [][]int32) array {
	type record struct {
		_    int
		rows [2][]int32
	}
	var all []record
	for pair := range slices.Chunk(rows, 2) {
		all = append(all, record{rows: [2][]int32(pair)})
	}
	hop := Hop{Offset: unsafe.Offsetof(record{}.rows), Repeats: []Repeat{{2, headerSize}}, Count: ToLen, ElemSize: 4}
	return arrayOf(all, 0, len(all), func(r *record) [][]int32 { return r.rows[:] }, hop)
}

// pointers points to the first two elements of each row that has them.
func pointers(rows [][]int32) array {
	all := make([]*[2]int32, len(rows))
	for i, row := range rows {
		if len(row) >= 2 {
			all[i] = (*[2]int32)(row)
		}
	}
	return arrayOf(all, 0, len(all), func(p **[2]int32) [][]int32 {
		if *p == nil {
			return nil
		}
		return [][]int32{(*p)[:]}
	}, Hop{Count: 2, ElemSize: 4})
}

func TestOverlapsAgreesWithTheOracle(t *testing.T) {
	type outcome struct{ scattered, overlaps bool }
	seen := map[outcome]int{}
	a := arena{Rand: rand.New(rand.NewPCG(1, 1)), memory: make([]int32, 4096)}
	var test OverlapTest
	for trial := range 5000 {
		a.used = 0
		arrays := make([]array, 1+a.IntN(4))
		for i := range arrays {
			if arrays[i] = a.array(); i > 0 && a.IntN(4) == 0 {
				arrays[i] = arrays[a.IntN(i)]
			}
			arrays[i].shape.Written, arrays[i].shape.Class = a.IntN(2) == 0, a.IntN(3)
		}
		l := launchOf(arrays...)
		want, bytes := oracle(arrays)
		// The second answer may come from the remembered arrangements.
		for range 2 {
			if got := test.Overlaps(l); got != want || l.Bytes != bytes {
				t.Fatalf("trial %d: overlap %t in %d bytes, want %t in %d: %+v", trial, got, l.Bytes, want, bytes, l.Kernel.Views)
			}
		}
		seen[outcome{len(test.spans) > fewSpans, want}]++
	}
	for _, o := range []outcome{{false, false}, {false, true}, {true, false}, {true, true}} {
		if seen[o] < 200 {
			t.Errorf("only %d trials were %+v", seen[o], o)
		}
	}
}

func scatteredRows(n int) [][]int32 {
	memory, rows := make([]int32, 4*n), make([][]int32, n)
	for i := range rows {
		rows[i] = memory[4*i:][:3]
	}
	return rows
}

func TestRememberedArrangementsNeverHideAnOverlap(t *testing.T) {
	const n = 2 * fewSpans
	random := rand.New(rand.NewPCG(2, 2))
	// There are more arrangements than are remembered, and they pass through the same row headers.
	var choices [][][]int32
	for i, rows := 0, scatteredRows(n); i < 9; i++ {
		random.Shuffle(n, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		choices = append(choices, slices.Clone(rows))
		if i%3 == 0 {
			choices[i][n-1] = rows[0][2:]
		}
	}
	rows, twinRows := make([][]int32, n), make([][]int32, n)
	kernels := map[bool]*Kernel{}
	var test OverlapTest
	for trial := range 2000 {
		copy(rows, choices[random.IntN(len(choices))])
		copy(twinRows, rows)
		// The same rows behind other headers have the same spans, but are not the same array.
		arrays := []array{nested(rows, 0, n), nested([][][]int32{rows, rows, twinRows}[random.IntN(3)], 0, n)}
		written := random.IntN(3) > 0
		arrays[0].shape.Written, arrays[0].shape.Class, arrays[1].shape.Class = written, 1, 1
		l := launchOf(arrays...)
		if kernels[written] == nil {
			kernels[written] = l.Kernel
		}
		l.Kernel = kernels[written]
		test.Rearranged()
		if want, _ := oracle(arrays); test.Overlaps(l) != want {
			t.Fatalf("trial %d: overlap %t, want %t", trial, !want, want)
		}
	}
}

func TestRepeatedLaunchAllocatesNothing(t *testing.T) {
	a := nested(scatteredRows(100), 0, 100)
	a.shape.Written = true
	l := launchOf(a)
	var test OverlapTest
	if allocations := testing.AllocsPerRun(10, func() { test.Overlaps(l) }); allocations != 0 {
		t.Errorf("%v allocations per launch", allocations)
	}
}

func TestRowsAreFollowedAgainOnlyAfterRearranging(t *testing.T) {
	rows := scatteredRows(100)
	a := nested(rows, 0, 100)
	a.shape.Written = true
	l := launchOf(a)
	var test OverlapTest
	if test.Overlaps(l) {
		t.Fatal("distinct rows overlap")
	}
	rows[7] = rows[3]
	if test.Overlaps(l) {
		t.Error("the rows were followed again without being declared rearranged")
	}
	if test.Rearranged(); !test.Overlaps(l) {
		t.Error("a repeated row went unnoticed")
	}
}

func TestMovingFootprintsAreTestedAsAWhole(t *testing.T) {
	const n = 100
	for _, repeated := range []bool{false, true} {
		rows := scatteredRows(n)
		if repeated {
			rows[61] = rows[60]
		}
		var test OverlapTest
		kernel := &Kernel{Views: []ViewShape{{ElemSize: headerSize, Hops: []Hop{rowHop}, Written: true}}}
		for lo := range n - 5 {
			l := &Launch{Kernel: kernel, Views: []View{nested(rows, lo, lo+5).view}, Lens: []int{n}}
			if want := repeated && lo <= 60 && 61 < lo+5; test.Overlaps(l) != want {
				t.Fatalf("rows from %d: overlap %t, want %t", lo, !want, want)
			}
			if lo == 1 && !repeated {
				// Only a test that followed the rows again could see this.
				rows[91] = rows[90]
			}
		}
	}
}
