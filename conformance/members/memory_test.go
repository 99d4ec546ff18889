package members

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

func TestAGroupHoldsMoreThanOneMember(t *testing.T) {
	const n, memory = 1024, 12 << 20
	cudatest.Use(t)
	t.Setenv(cudatest.MemoryVariable, fmt.Sprint(memory))
	dev := devicetest.Open(t, "cuda:0,1")
	if dev == nil {
		return
	}
	check := measurer{t, t.Context(), dev, 2}
	// Two grids take 16 MB.
	sum, err := heat2On(t.Context(), dev, n, 4)
	check.must(err, differ(sum, heat2(n, 4)))

	x, y, want := make([]float64, n*n), make([]float64, n*n), make([]float64, n*n)
	fill(x, 1)
	saxpy(want, x, 6)
	check.must(saxpyOn(t.Context(), dev, y, x, 2))
	kept, err := dev.Keep(x, y)
	check.must(err, saxpyOn(t.Context(), dev, y, x, 4))
	if check.must(kept.Release()); !slices.Equal(y, want) {
		t.Error("the result differs from plain Go's")
	}

	if _, err := heat2On(t.Context(), dev, 2*n, 4); err == nil || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("grids that fit in no two give %v", err)
	}
	sum, err = heat2On(t.Context(), dev, n, 2)
	check.must(err, differ(sum, heat2(n, 2)))
}
