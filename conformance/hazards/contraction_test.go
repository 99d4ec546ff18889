package hazards

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

// Plain Go contracts on some processors, so the right value is stated here: it is what Go gives where it does not.
func TestContraction(t *testing.T) {
	targets := oracle.Targets(t)
	for _, n := range sizes {
		s := &oracle.Source{Rand: rand.New(rand.NewPCG(1, 2)), N: n}
		x, y := inexact(s), inexact(s)
		for _, target := range targets {
			out, forbidden := slices.Repeat([][5]float64{{1, 1, 1, 1, 1}}, n), slices.Repeat([]float64{1}, n)
			sum, err := CancellingProductsOn(t.Context(), target.Device, out, x, y, slices.Clone(y), 0.1, 0.1)
			err = errors.Join(err, ContractedDifferencesOn(t.Context(), target.Device, make([]float64, n), forbidden, x, y, slices.Clone(y)))
			if sum != 0 || err != nil {
				t.Fatalf("%s, size %d: the sum is %v, and the error %v", target.Name, n, sum, err)
			}
			for i := range n {
				if out[i] != [5]float64{} || forbidden[i] != 0 {
					t.Fatalf("%s, size %d: element %d has %v and %v, want zeros", target.Name, n, i, out[i], forbidden[i])
				}
			}
		}
	}
}
