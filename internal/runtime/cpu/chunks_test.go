package cpu

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/pool"
)

func randomRange(random *rand.Rand) (lo, hi int) {
	n := 1 + random.IntN(1<<[]int{1, 2, 4, 7, 12, bits.UintSize/2 + 2, bits.UintSize - 2}[random.IntN(7)])
	switch lo = random.IntN(200) - 100; random.IntN(20) {
	case 0:
		return lo, lo
	case 1:
		return lo, lo - n
	case 2:
		return math.MinInt + random.IntN(2), math.MaxInt - random.IntN(2)
	case 3, 4:
		return math.MaxInt - n, math.MaxInt
	case 5, 6:
		return math.MinInt, math.MinInt + n
	}
	return lo, lo + n
}

func randomLaunch(random *rand.Rand) *launch.Launch {
	l := &launch.Launch{
		Kernel: &launch.Kernel{Rank: 1 + random.IntN(launch.MaxRank), Irregular: random.IntN(4) == 0},
		Cost:   []float64{0, 0.25, 1, 30, 1e4, 1e9}[random.IntN(6)],
	}
	for axis := range l.Kernel.Rank {
		l.Box.Lo[axis], l.Box.Hi[axis] = randomRange(random)
	}
	return l
}

// A sweep follows pieces of a box in row-major order. Pieces that each start where the last ended,
// from the first point to the last, cover every point once, and no point need be visited to know it.
type sweep struct {
	whole launch.Box
	rank  int
	next  [launch.MaxRank]int
	done  bool
}

func (s *sweep) advance(piece launch.Box) error {
	if s.done || piece.Lo != s.next {
		return fmt.Errorf("%v does not start at %v, or comes after the end", piece, s.next)
	}
	last, thick := s.whole.Lo, false
	for axis := range s.rank {
		lo, hi := piece.Lo[axis], piece.Hi[axis]
		entire := lo == s.whole.Lo[axis] && hi == s.whole.Hi[axis]
		if !entire && (thick || lo >= hi || hi > s.whole.Hi[axis]) {
			return fmt.Errorf("%v is not one stretch of the box along axis %d", piece, axis)
		}
		// An empty axis counts as one point, because the loops around it still run.
		if lo < hi {
			last[axis] = hi - 1
			thick = thick || lo < hi-1
		}
	}
	for axis := s.rank - 1; axis >= 0; axis-- {
		if s.whole.Lo[axis] < s.whole.Hi[axis] && last[axis]+1 < s.whole.Hi[axis] {
			last[axis]++
			s.next = last
			return nil
		}
		last[axis] = s.whole.Lo[axis]
	}
	s.done = true
	return nil
}

// checkCover runs the chunks in batches, each of which must start where its first chunk alone does.
func checkCover(l *launch.Launch, tiles *tiling, batch func() int) error {
	s := sweep{whole: l.Box, rank: l.Kernel.Rank, next: l.Box.Lo}
	for first := 0; first < tiles.count; {
		var piece, alone launch.Box
		limit := min(first+batch(), tiles.count)
		length := tiles.run(&piece, first, limit)
		if tiles.run(&alone, first, first+1); length < 1 || first+length > limit || alone.Lo != piece.Lo {
			return fmt.Errorf("chunks %d to %d give %d chunks at %v, but the first is %v", first, limit, length, piece, alone)
		}
		if err := s.advance(piece); err != nil {
			return fmt.Errorf("chunk %d: %w", first, err)
		}
		first += length
	}
	if !s.done {
		return fmt.Errorf("the chunks stop before %v", s.next)
	}
	return nil
}

func TestTilingCoversEachPointOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var tiles tiling
	for range 1000 {
		l, grain := randomLaunch(random), []float64{1, 100, defaultGrain, 1e18}[random.IntN(4)]
		tiles.cut(l, grain)
		if tiles.count < 1 || tiles.count > pool.MaxChunks {
			t.Fatalf("%+v has a number of chunks that the pool cannot run", tiles)
		}
		most := []int{1, 7, 300, pool.MaxChunks}[random.IntN(4)]
		if err := checkCover(l, &tiles, func() int { return 1 + random.IntN(most) }); err != nil {
			t.Fatalf("%+v: %v", tiles, err)
		}
	}
}

func TestPlanDealsTheSameChunksToAnyNumberOfThreads(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var tiles tiling
	for range 2000 {
		l := randomLaunch(random)
		l.Kernel.Ordered = random.IntN(8) == 0
		tiles.cut(l, defaultGrain)
		for _, threads := range []int{1, 2, 7, 256} {
			want := min(threads, tiles.count)
			if l.Kernel.Ordered {
				want = 1
			}
			plan := tiles.plan(l.Kernel, threads)
			if plan.Chunks != tiles.count || plan.Threads != want || plan.Batch < 1 {
				t.Fatalf("%+v on %d threads has the plan %+v", tiles, threads, plan)
			}
		}
	}
}

func TestOnlyCostlyOrIrregularLaunchesAreCut(t *testing.T) {
	for _, c := range []struct {
		cost               float64
		irregular, wantCut bool
	}{{1, false, false}, {1, true, true}, {1000, false, true}} {
		l := &launch.Launch{Kernel: &launch.Kernel{Rank: 1, Irregular: c.irregular}, Cost: c.cost}
		l.Box.Hi[0] = 1000
		var tiles tiling
		if tiles.cut(l, defaultGrain); (tiles.count > 1) != c.wantCut {
			t.Errorf("%+v: %d chunks", c, tiles.count)
		}
	}
}
