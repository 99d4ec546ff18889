package gpu

import (
	"math/rand/v2"
	"testing"
)

func TestRunsAgreeWithAStateForEachByte(t *testing.T) {
	const lo, hi = 100, 160
	random := rand.New(rand.NewPCG(1, 0))
	m, want := newMirror(nil, Span{lo, hi}, onHost), [hi]state{}
	for range 5000 {
		// Spans may be empty, and reach beyond either end.
		from := uintptr(lo - 10 + random.IntN(80))
		s, to, byParity := Span{from, from + uintptr(random.IntN(1<<random.IntN(7)))}, holder(random.IntN(4)), random.IntN(2) == 0
		next := func(st state) state {
			if byParity {
				return state{st.holder, 1 - st.keeps}
			}
			return state{to, st.keeps}
		}
		visited := s.within(m.Span).Lo
		m.change(s, func(part Span, st state) state {
			if part.Lo != visited || part.Hi <= part.Lo {
				t.Fatalf("changing %v shows %v after %d", s, part, visited)
			}
			for ; visited < part.Hi; visited++ {
				want[visited] = next(want[visited])
			}
			return next(st)
		})
		if inside := s.within(m.Span); inside.Lo < inside.Hi && visited != inside.Hi {
			t.Fatalf("changing %v stops at %d", s, visited)
		}
		for p := uintptr(lo); p < hi; p++ {
			if got := m.runs[m.runAt(p)].state; got != want[p] {
				t.Fatalf("after changing %v, byte %d is %v, want %v", s, p, got, want[p])
			}
		}
		for i, r := range m.runs[1:] {
			if r.end <= m.runs[i].end || r.state == m.runs[i].state {
				t.Fatalf("a run is empty, or equal to its neighbour: %v", m.runs)
			}
		}
	}
}
