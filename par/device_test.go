package par

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// lengths lie around each point at which an algorithm changes its plan.
var lengths = []int{0, 1, 2, 32, 33, 65, 96, 97, 128, 129, 2048, 2049, 4097, 8193, 70_001}

func onEachKindOfDevice(t *testing.T, test func(t *testing.T, n int, random *rand.Rand)) {
	defer func() { pretendGPU = false }()
	for _, pretendGPU = range []bool{false, true} {
		for _, n := range lengths {
			t.Run(fmt.Sprintf("gpu=%t/%d", pretendGPU, n), func(t *testing.T) { test(t, n, rand.New(rand.NewPCG(1, uint64(n)))) })
		}
	}
}

func generate[T any](n int, next func() T) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = next()
	}
	return x
}

func TestParallelScanEqualsScan(t *testing.T) {
	onEachKindOfDevice(t, func(t *testing.T, n int, random *rand.Rand) {
		for _, at := range []struct{ dst, src int }{{0, 0}, {0, n}, {n, 0}, {1, 0}, {0, 1}} {
			got := generate(2*n+1, random.Int32)
			want := slices.Clone(got)
			total, wantTotal := scanInParallel(got[at.dst:], got[at.src:][:n]), Scan(want[at.dst:], want[at.src:][:n])
			if total != wantTotal || !slices.Equal(got, want) {
				t.Errorf("%+v: the sums differ; total %d, want %d", at, total, wantTotal)
			}
		}
	})
}

// sameBits tells -0 from +0, and one NaN from another.
func sameBits[K numericKey](a, b K) bool {
	return cmp.Compare(a, b) == 0 && math.Float64bits(float64(a)) == math.Float64bits(float64(b))
}

func checkSorts[K numericKey](t *testing.T, keys []K) {
	t.Helper()
	want, wantPlaces := slices.Clone(keys), slices.Collect(N(len(keys)+1))
	SortPairs(want, wantPlaces)
	for name, sort := range map[string]func([]K){"plain": Sort[K], "parallel": sortInParallel[K], "serial": sortSerially[K]} {
		got := slices.Clone(keys)
		if sort(got); !slices.EqualFunc(got, want, sameBits) {
			t.Errorf("the %s sort of %T differs", name, keys)
		}
	}
	for name, sort := range map[string]func([]K, []int){"parallel": sortPairsInParallel[K, int], "serial": sortPairsSerially[K, int]} {
		got, places := slices.Clone(keys), slices.Collect(N(len(keys)+1))
		if sort(got, places); !slices.EqualFunc(got, want, sameBits) || !slices.Equal(places, wantPlaces) {
			t.Errorf("the %s sort of pairs with %T differs", name, keys)
		}
	}
}

func TestSortsAgreeAndAreStable(t *testing.T) {
	type level int8
	special := []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, -1e-45, math.MaxFloat64}
	onEachKindOfDevice(t, func(t *testing.T, n int, random *rand.Rand) {
		float := func() float64 {
			if random.IntN(3) == 0 {
				return special[random.IntN(len(special))]
			}
			return random.NormFloat64()
		}
		checkSorts(t, generate(n, float))
		checkSorts(t, generate(n, func() float32 { return float32(float()) }))
		checkSorts(t, generate(n, random.Uint64))
		checkSorts(t, generate(n, func() int64 { return int64(random.Uint64()) >> random.IntN(64) }))
		checkSorts(t, generate(n, func() level { return level(random.Uint32()) }))
		checkSorts(t, generate(n, func() int32 { return (random.Int32N(900) - 400) << 11 }))
		checkSorts(t, make([]uint16, n))
	})
}

func TestSortsOfOverlappingPairsEqualSortPairs(t *testing.T) {
	onEachKindOfDevice(t, func(t *testing.T, n int, random *rand.Rand) {
		for _, sort := range []func([]int32, []int32){sortPairsInParallel[int32, int32], sortPairsSerially[int32, int32]} {
			got := generate(n+1, random.Int32)
			want := slices.Clone(got)
			sort(got[1:], got)
			if SortPairs(want[1:], want); !slices.Equal(got, want) {
				t.Error("the results differ")
			}
		}
	})
}
