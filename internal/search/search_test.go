package search

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

var stencil, solver, setUp = Function{"p", "Stencil"}, Function{"p", "Solver"}, Function{"p", "SetUp"}

// A model is a program whose times are a formula, and some noise.
type model struct {
	seconds func(Function, technique.Choice) float64
	noise   float64
	random  *rand.Rand
	plans   map[string]Plan
	failure func(Plan) error
	saved   Plan
}

func (m *model) Build(plan Plan) (string, error) {
	name := fmt.Sprint(plan[stencil], plan[solver], plan[setUp])
	m.plans[name] = maps.Clone(plan)
	return name, nil
}

func (m *model) Run(program string, _ time.Duration) (Times, error) {
	times := Times{}
	for _, f := range []Function{stencil, solver, setUp} {
		times[f] = m.seconds(f, m.plans[program][f]) * (1 + m.noise*m.random.ExpFloat64())
	}
	if times[setUp] /= 1000; m.failure != nil {
		return times, m.failure(m.plans[program])
	}
	return times, nil
}

func (m model) search(seed uint64) (map[Function]Gain, error) {
	m.random, m.plans = rand.New(rand.NewPCG(seed, 1)), map[string]Plan{}
	return (&Search{Subject: &m, Changes: Changes(false), Budget: time.Hour, Progress: io.Discard, Saved: m.saved}).Run()
}

func TestEachFunctionKeepsWhatItGainsFrom(t *testing.T) {
	gains, err := model{noise: 0.02, seconds: func(f Function, c technique.Choice) float64 {
		seconds := map[float64]float64{0: 1, 0.25: 1.2, 0.5: 1.1, 2: 0.8, 4: 0.9}[c.Tiles]
		if f == solver {
			seconds = 1
		}
		if c.Off.Has(technique.Layout) {
			seconds *= map[Function]float64{stencil: 1.3, solver: 0.5, setUp: 0.1}[f]
		}
		if c.Unfused || c.Off&^technique.Layout != 0 {
			seconds *= 1.1
		}
		return seconds
	}}.search(1)
	if err != nil || len(gains) != 2 || gains[stencil].Choice != (technique.Choice{Tiles: 2}) || gains[solver].Choice != (technique.Choice{Off: technique.Layout}) {
		t.Fatalf("got %v, %v", gains, err)
	}
	if s := gains[solver].Speedup; s < 1.9 || s > 2.1 {
		t.Errorf("the speed-up is %v, want about 2", s)
	}
}

func TestNoiseAloneKeepsNoChangeThatIsSlower(t *testing.T) {
	for seed := range uint64(200) {
		gains, err := model{noise: 0.1, seconds: func(_ Function, c technique.Choice) float64 {
			return map[bool]float64{true: 1, false: 1.05}[c == technique.Choice{}]
		}}.search(seed)
		if err != nil || gains[stencil] != (Gain{Speedup: 1}) || gains[solver] != (Gain{Speedup: 1}) {
			t.Fatalf("seed %d: got %v, %v", seed, gains, err)
		}
	}
}

func TestASlowTrialIsDismissedAndAFailureReported(t *testing.T) {
	for failure, want := range map[error]error{ErrTooSlow: nil, io.EOF: io.EOF} {
		_, err := model{seconds: func(Function, technique.Choice) float64 { return 1 }, failure: func(p Plan) error {
			return map[bool]error{true: failure}[p[solver].Unfused]
		}}.search(1)
		if !errors.Is(err, want) {
			t.Errorf("after %v: got %v, want %v", failure, err, want)
		}
	}
}

// The search cannot find either choice, since it tries no such tiles.
func TestASavedChoiceStaysUntilItIsBeaten(t *testing.T) {
	gains, err := model{saved: Plan{stencil: {Tiles: 8}, solver: {Tiles: 16}}, seconds: func(_ Function, c technique.Choice) float64 {
		return 1 + map[float64]float64{8: -0.5, 16: 0.5}[c.Tiles]
	}}.search(1)
	if err != nil || gains[stencil] != (Gain{KeepsSaved: true}) || gains[solver] != (Gain{Speedup: 1}) {
		t.Errorf("got %v, %v", gains, err)
	}
}
