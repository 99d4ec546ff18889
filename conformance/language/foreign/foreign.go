// Package foreign has par loops among host code that uses what no other package can name.
package foreign

import (
	"errors"
	"fmt"

	"github.com/sinter-go/sinter/par"
)

type record struct {
	round int
	notes []string
	norm  float64
}

var errDiverged = errors.New("diverged")

// A Solver remembers its rounds.
type Solver struct{ history []record }

func digits(n int) int {
	if n < 10 {
		return 1
	}
	return 1 + digits(n/10)
}

func (s *Solver) last() (r record) {
	defer func() { r.round++ }()
	for _, r = range s.history {
		r.notes = append(r.notes, "seen")
	}
	return r
}

// Relax can be compiled in another package, with mirrors for its records.
func (s *Solver) Relax(x []float64, rounds int) error {
	for range rounds {
		norm := 0.0
		for i := range par.N(len(x)) {
			x[i] /= 2
			norm += x[i] * x[i]
		}
		previous := s.last()
		s.history = append(s.history, record{previous.round + digits(len(x)), previous.notes, norm})
		if norm > 1000 {
			return fmt.Errorf("round %d: %w", len(s.history), errDiverged)
		}
	}
	return nil
}

// History lists the rounds.
func (s *Solver) History() string { return fmt.Sprint(s.history) }

// Describe cannot be compiled in another package, because it shows a record's type.
func Describe(x []float64) string {
	var r record
	for i := range par.N(len(x)) {
		r.norm += x[i]
	}
	return fmt.Sprintf("%#v", r)
}
