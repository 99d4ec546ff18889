package strand

import (
	"slices"
	"testing"
)

// The test's kernel has a fork that lists its iterations, and a frame after it that notes how many it has seen.
const (
	fork = iota + 1
	after
	start
	merge
)

// Its frames have one variable, which stands for the list.
const listWord = grainWord + 1

var plan = Plan{Frame: listWord + 1, Header: listWord + 1, Points: []Point{{}, {Fork: true, Then: after, Start: start, Merge: merge}, {}, {}, {}}}

type kernel struct {
	lists   [][]uint64
	results [][]uint64
	widest  int
}

func (k *kernel) run(s *Schedule) {
	for r := s.Plan(); r.Strands > 0; r = s.Plan() {
		m := plan.zeros(r.Words)
		s.Load(m)
		for i := range r.Strands {
			k.strand(m.Words, m.Words[entryWords*i:], r.Budget)
		}
		s.Collect(m)
		k.widest = max(k.widest, r.Strands)
	}
}

func (k *kernel) strand(words, entry []uint64, budget int) {
	own := &words[entry[0]+listWord]
	extend := func(list uint64, more ...uint64) {
		*own, k.lists = uint64(len(k.lists)), append(k.lists, slices.Concat(k.lists[list], more))
	}
	for ; budget > 0 && entry[1] > entry[0]+uint64(plan.Header); budget-- {
		entry[1] -= uint64(plan.Frame)
		switch frame := words[entry[1]:]; frame[pointWord] {
		case fork:
			extend(*own, frame[loWord])
			if frame[loWord]++; frame[loWord] < frame[hiWord] {
				entry[1] += uint64(plan.Frame)
			}
		case start:
			*own = 0
		case merge:
			extend(*own, k.lists[frame[listWord]]...)
		case after:
			k.results = append(k.results, k.lists[*own])
		}
	}
}

func TestPartsJoinInOrder(t *testing.T) {
	for _, n := range []uint64{1, 2, 23, 25, 700} {
		k := kernel{lists: [][]uint64{nil}}
		// The second parent to pause comes first in its launch.
		k.run(Resume(&plan, PolicyFor(InGrid, false), []uint64{fork, 0, n, 0, 0, 9, fork, 5, 6, 0, 0, 2}))
		var want []uint64
		for i := range n {
			want = append(want, i)
		}
		if len(k.results) != 2 || !slices.Equal(k.results[0], []uint64{5}) || !slices.Equal(k.results[1], want) || n > 2 && k.widest < 12 {
			t.Errorf("%d iterations give %v, in at most %d strands", n, k.results, k.widest)
		}
	}
}

func TestOrderedScheduleNeverSplits(t *testing.T) {
	k, s := kernel{lists: [][]uint64{nil}}, Start(&plan, PolicyFor(InGrid, false), fork, 0, 100)
	s.KeepOrder()
	if k.run(s); k.widest != 1 || len(k.lists[len(k.lists)-1]) != 100 {
		t.Errorf("%d strands ran %d iterations", k.widest, len(k.lists[len(k.lists)-1]))
	}
}

func TestModes(t *testing.T) {
	if _, err := ModeOf("warp"); err == nil {
		t.Error("an unknown mode is accepted")
	}
	if threshold, _ := PolicyFor(InParent, false).Threshold(10, 1, true); threshold != never {
		t.Errorf("parents keep only %d children", threshold)
	}
}
