package matrixmarket

import (
	"fmt"
	"math"

	"github.com/sinter-go/sinter/examples/internal/sparse"
)

// symmetry says how the entries that a file leaves out follow from those that it stores.
type symmetry string

const (
	general       symmetry = "general"
	symmetric     symmetry = "symmetric"
	skewSymmetric symmetry = "skew-symmetric"
)

// mirrorTolerance allows for two triangles that were computed, and so rounded, separately.
const mirrorTolerance = 1e-12

// mirror completes a matrix from the entries that its file stores.
// A pair stored in both triangles counts once: mirroring both halves would double it.
func mirror(stored sparse.CSR, s symmetry) (sparse.CSR, error) {
	sign := 1.0
	if s == skewSymmetric {
		sign = -1
	}
	entries := make([]sparse.Entry, 0, 2*len(stored.Val))
	for e := range stored.Entries {
		image := sparse.Entry{Row: e.Col, Col: e.Row, Val: sign * e.Val}
		opposite, paired := stored.At(image.Row, image.Col)
		agrees := math.Abs(opposite-image.Val) <= mirrorTolerance*math.Abs(image.Val)
		switch {
		case e.Row == e.Col && !agrees:
			return sparse.CSR{}, fmt.Errorf("the banner says %s, but diagonal entry (%d, %d) is %g, not 0",
				s, e.Row+1, e.Col+1, e.Val)
		case e.Row == e.Col:
			entries = append(entries, e)
		case paired && !agrees:
			return sparse.CSR{}, fmt.Errorf("the banner says %s, but entry (%d, %d) is %g and entry (%d, %d) is %g",
				s, e.Row+1, e.Col+1, e.Val, image.Row+1, image.Col+1, opposite)
		case !paired || e.Row > e.Col:
			entries = append(entries, e, image)
		}
	}
	return sparse.FromEntries(stored.Rows, stored.Cols, entries)
}
