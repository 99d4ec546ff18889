package conflict

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

var (
	loopSite = &Site{}
	sites    = []*Site{
		{Kind: Read, Size: 1}, {Kind: Write, Size: 1}, {Kind: Update, Operator: "+", Size: 1},
		{Kind: Update, Operator: "*", Size: 1}, {Kind: AtomicRead, Size: 1}, {Kind: AtomicUpdate, Size: 1},
	}
)

// A step is one iteration of one run of a loop.
type step struct{ run, index int }

type loggedAccess struct {
	record
	cell int
	path []step
}

func (a *loggedAccess) conflictsWith(b *loggedAccess) bool {
	if a.cell != b.cell || a.route != b.route || commute(&a.record, &b.record) {
		return false
	}
	for depth := range min(len(a.path), len(b.path)) {
		if p, q := a.path[depth], b.path[depth]; p != q {
			return p.run == q.run
		}
	}
	return false
}

// A randomNest runs random loops, and checks each verdict against all the accesses so far.
type randomNest struct {
	*rand.Rand
	*Watcher
	t     *testing.T
	cells [2]byte
	log   []loggedAccess
	runs  int
	// usual is what the current loop mostly does, so that a nest gets some way before its first conflict.
	usual record
}

func (n *randomNest) anyAccess() record {
	access := record{site: sites[n.IntN(len(sites))], route: n.Uint64N(8) / 7}
	if access.site.Kind == Write {
		access.detail = n.Uint64N(3)
	}
	return access
}

func (n *randomNest) loop(path []step) (conflicted bool) {
	n.runs++
	run := n.runs
	for index := range 1 + n.IntN(3) {
		n.Next(index)
		here := append(slices.Clip(path), step{run, index})
		for range n.IntN(4) {
			if len(here) > 2 || n.IntN(3) > 0 {
				conflicted = n.access(here)
			} else {
				n.Enter(loopSite)
				conflicted = n.loop(here)
			}
			if conflicted {
				return true
			}
		}
	}
	n.Leave()
	return false
}

func (n *randomNest) access(path []step) (conflicted bool) {
	if n.usual.site == nil || n.IntN(3) == 0 {
		n.usual = n.anyAccess()
	}
	access := loggedAccess{n.usual, n.IntN(len(n.cells)), path}
	want := slices.ContainsFunc(n.log, func(earlier loggedAccess) bool { return earlier.conflictsWith(&access) })
	n.log = append(n.log, access)
	if got := !n.Access(access.site, unsafe.Pointer(&n.cells[access.cell]), access.route, access.detail); got != want {
		n.t.Fatalf("conflict is %t, want %t, at the end of %+v", got, want, n.log)
	}
	return want
}

func TestShortHistoriesFindWhatFullOnesDo(t *testing.T) {
	const nests = 50_000
	random, conflicts := rand.New(rand.NewPCG(1, 2)), 0
	for range nests {
		if (&randomNest{Rand: random, Watcher: Start(loopSite), t: t}).loop(nil) {
			conflicts++
		}
	}
	if conflicts < nests/10 || conflicts > nests*9/10 {
		t.Errorf("%d of %d nests conflict, which tests only one side", conflicts, nests)
	}
}

func TestMemoryMadeAtAnOldAddressHasNoHistory(t *testing.T) {
	write := &Site{Kind: Write, Size: 2}
	for _, c := range []struct {
		element  int
		conflict bool
	}{{2, true}, {3, false}, {72, false}, {73, true}} {
		var memory [100]int16
		w := Start(loopSite)
		for i := range memory {
			w.Access(write, unsafe.Pointer(&memory[i]), 0, 1)
		}
		w.Next(1)
		w.Made(unsafe.Pointer(&memory[3]), 70, 2)
		if got := !w.Access(write, unsafe.Pointer(&memory[c.element]), 0, 2); got != c.conflict {
			t.Errorf("element %d: conflict is %t", c.element, got)
		}
	}
}

func TestShadowHoldsOnlyWhatIsInUse(t *testing.T) {
	const length = 4 * pageLength
	write, w := &Site{Kind: Write, Size: 8}, &Watcher{current: &run{}}
	scratch := make([]int64, 1000*length)
	for i := range 1000 {
		w.Next(i)
		w.Made(unsafe.Pointer(&scratch[i*length]), length, 8)
		for j := range length {
			w.Access(write, unsafe.Pointer(&scratch[i*length+j]), 0, 0)
		}
	}
	if pages := len(w.shadow.pages) + len(w.shadow.spare); pages > length/pageLength+1 {
		t.Errorf("%d pages for scratch arrays of %d elements", pages, length)
	}
	if w.shadow.reset(); len(w.shadow.pages) > 0 {
		t.Error("pages outlive their loop")
	}
}

func TestManyRoutesKeepAHistoryShort(t *testing.T) {
	var shared byte
	w := Start(loopSite)
	for i := range 1000 {
		w.Next(i)
		w.Access(sites[Read], unsafe.Pointer(&shared), uint64(i), 0)
	}
	key, slot := locate(addressOf(unsafe.Pointer(&shared)), 1)
	length := 0
	for r := &w.shadow.pages[key].histories[slot]; r != nil; r = r.next {
		length++
	}
	if length != crowded {
		t.Errorf("the history has %d records", length)
	}
}
