package neural

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/conformance/programs/neural/tensor"
)

func TestTwinsMatchPlainGo(t *testing.T) {
	t.Run("float32", func(t *testing.T) { checkTwins[float32](t, 1e-4) })
	t.Run("float64", func(t *testing.T) { checkTwins[float64](t, 1e-11) })
}

func checkTwins[T tensor.Float](t *testing.T, tolerance float64) {
	t.Helper()
	sizes := []int{1, 10, 67}
	step := func(label string, earlierSteps int) oracle.Case {
		return oracle.Case{
			Plain: (*Adam[T]).Step, Twin: (*Adam[T]).StepOn, Label: label, Sizes: sizes, Tolerance: tolerance,
			Args: func(s *oracle.Source) []any {
				adam, batch := trainer[T](s.M), spirals[T](s.N)
				for range earlierSteps {
					adam.Step(batch)
				}
				return []any{adam, batch}
			},
		}
	}
	oracle.Check(t, step("first step", 0), step("later step", 3), oracle.Case{
		Plain: Gradient[T], Twin: GradientOn[T], Label: "gradient", Sizes: sizes, Tolerance: tolerance,
		Args: func(s *oracle.Source) []any { return []any{trainer[T](s.M).Net, spirals[T](s.N)} },
	})
}
