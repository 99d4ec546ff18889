package fem

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestTwinsMatchPlainGo(t *testing.T) {
	sizes := []int{2, 3, 7}
	oracle.Check(t,
		oracle.Case{Plain: UnitCube, Twin: UnitCubeOn, Sizes: sizes, Tolerance: 1e-15, Args: func(s *oracle.Source) []any {
			return []any{s.N, 0.1}
		}},
		oracle.Case{Plain: Pattern, Twin: PatternOn, Sizes: sizes, Args: func(s *oracle.Source) []any {
			return []any{UnitCube(s.N, 0.1)}
		}},
		oracle.Case{Plain: Poisson, Twin: PoissonOn, Sizes: sizes, Tolerance: 1e-10, Args: func(s *oracle.Source) []any {
			return []any{UnitCube(s.N, 0.1), 1e-8}
		}},
		oracle.Case{Plain: Poisson, Twin: PoissonOn, Label: "flat", Sizes: []int{3}, Panics: true, Args: func(s *oracle.Source) []any {
			m := UnitCube(s.N, 0)
			m.Tets[40][1] = m.Tets[40][0]
			return []any{m, 1e-8}
		}},
	)
}
