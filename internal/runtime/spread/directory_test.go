package spread

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// modelBytes is room for several leaves.
const modelBytes = 8 * maxLeaf

func randomSpan(r *rand.Rand, within, longest int64) span {
	lo := r.Int64N(within)
	return span{lo, min(within, lo+r.Int64N(longest+1))}
}

func TestDirectoryMatchesAStateForEachByte(t *testing.T) {
	r, states := rand.New(rand.NewPCG(1, 1)), []state{{}, {origin: new(origin)}, {origin: new(origin), home: 1}}
	var d directory
	var model [modelBytes]state
	for round := range 6000 {
		longest := int64(3)
		if round%300 > 295 {
			longest = modelBytes
		}
		s, next := randomSpan(r, modelBytes, longest), states[r.IntN(len(states))]
		d.update(s, func(old run) state {
			if slices.ContainsFunc(model[old.lo:old.hi], func(want state) bool { return want != old.state }) {
				t.Fatalf("update of %v shows %v", s, old)
			}
			return next
		})
		copy(model[s.lo:], slices.Repeat([]state{next}, int(s.size())))
		var got [modelBytes]state
		last := run{}
		d.each(everywhere, func(r run) {
			if copy(got[r.lo:r.hi], slices.Repeat([]state{r.state}, int(r.size()))); last.hi == r.lo && last.state == r.state {
				t.Fatalf("%v and %v are not joined", last, r)
			}
			last = r
		})
		if at := r.Int64N(modelBytes); got != model || d.at(at).state != model[at] || !d.at(at).contains(span{at, at + 1}) {
			t.Fatalf("after %v: got %v, want %v", s, got, model)
		}
	}
}

func TestSpansMatchBits(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	bitsOf := func(set spans) (bits uint64) {
		for i, s := range set {
			if s.isEmpty() || i > 0 && set[i-1].hi >= s.lo {
				t.Fatalf("%v is not in order", set)
			}
			bits |= (1<<s.size() - 1) << s.lo
		}
		return bits
	}
	random := func() (list []span) {
		for range r.IntN(6) {
			list = append(list, randomSpan(r, 64, 9))
		}
		return list
	}
	for range 5000 {
		a, b, s := normal(random()), normal(random()), normal([]span{randomSpan(r, 64, 64)})
		if x, y := bitsOf(a), bitsOf(b); bitsOf(union(a, b)) != x|y || bitsOf(a.minus(b)) != x&^y || len(s) > 0 && a.meets(s[0]) != (x&bitsOf(s) != 0) {
			t.Fatalf("%v, %v, %v", a, b, s)
		}
	}
}
