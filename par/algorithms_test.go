package par

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func checkScan[T Number](t *testing.T, src, want []T, wantTotal T) {
	t.Helper()
	dst := make([]T, len(src))
	if total := Scan(dst, src); total != wantTotal || !slices.Equal(dst, want) {
		t.Errorf("Scan gives %v and %v, want %v and %v", dst, total, want, wantTotal)
	}
	if total := Scan(src, src); total != wantTotal || !slices.Equal(src, want) {
		t.Errorf("Scan in place gives %v and %v, want %v and %v", src, total, want, wantTotal)
	}
}

func TestScan(t *testing.T) {
	checkScan[int](t, nil, nil, 0)
	checkScan(t, []int{3, -1, 4, 1}, []int{0, 3, 2, 6}, 7)
	checkScan(t, []uint8{200, 100, 1}, []uint8{0, 200, 44}, 45)
	checkScan(t, []float32{0.5, 0.25}, []float32{0, 0.5}, 0.75)
	checkScan(t, []complex128{1i, 2}, []complex128{0, 1i}, 2+1i)
}

func TestScanLeavesTheRestOfDst(t *testing.T) {
	dst := []int{9, 9, 9}
	if Scan(dst, []int{1, 2}); !slices.Equal(dst, []int{0, 1, 9}) {
		t.Errorf("dst = %v, want [0 1 9]", dst)
	}
}

func TestSortPutsNaNsFirst(t *testing.T) {
	keys := []float64{2, math.Inf(1), math.NaN(), -1, 2, math.Inf(-1)}
	paired, vals := slices.Clone(keys), []byte("abcdef")
	Sort(keys)
	SortPairs(paired, vals)
	const want = "[NaN -Inf -1 2 2 +Inf]"
	if fmt.Sprint(keys) != want {
		t.Errorf("Sort gives %v, want %s", keys, want)
	}
	if fmt.Sprint(paired) != want || string(vals) != "cfdaeb" {
		t.Errorf("SortPairs gives %v and %s, want %s and cfdaeb", paired, vals, want)
	}
}

func TestSortPairsIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, 1, 2, 13, 2000} {
		original := make([]int, n)
		for i := range original {
			original[i] = random.IntN(9) - 4
		}
		keys, places, want := slices.Clone(original), slices.Collect(N(n)), slices.Collect(N(n))
		slices.SortStableFunc(want, func(i, j int) int { return cmp.Compare(original[i], original[j]) })
		SortPairs(keys, places)
		if !slices.Equal(places, want) || !slices.Equal(keys, slices.Sorted(slices.Values(original))) {
			t.Errorf("%d pairs are not in stable ascending order", n)
		}
	}
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

func TestShortArgumentsPanic(t *testing.T) {
	if !panics(func() { Scan(make([]int, 1, 2), []int{1, 2}) }) {
		t.Error("Scan accepts a short dst")
	}
	if !panics(func() { SortPairs([]int{2, 1}, make([]int, 1, 2)) }) {
		t.Error("SortPairs accepts short vals")
	}
}
