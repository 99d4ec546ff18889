package sintertest

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/values"
)

type model struct {
	rows   [][]float64
	counts map[string]int
	self   *model
	log    *os.File
	extra  any
}

func newModel() *model {
	m := &model{rows: sinter.Make2[float64](2, 3), counts: map[string]int{"steps": 0}, log: os.Stderr, extra: []int{1}}
	m.self, m.rows[0][0] = m, 1000
	return m
}

// first shares the model's memory.
func step(m *model, first []float64) (float32, error) {
	first[1]++
	m.rows[1][2] += m.rows[0][1]
	m.rows[0], m.rows[1] = m.rows[1], m.rows[0]
	m.counts["steps"]++
	m.extra.([]int)[0]++
	return 0.5, nil
}

// These twins are written by hand, so that they can be wrong.
func TestEveryDepartureIsNamed(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(m *model, result *float32, err *error)
	}{
		{"", func(*model, *float32, *error) {}},
		{"", func(m *model, result *float32, _ *error) { m.rows[1][2], *result = 1e-7, 0.500001 }},
		{"result 1 = 0.75, want 0.5", func(_ *model, result *float32, _ *error) { *result = 0.75 }},
		{"argument 1.rows[0][0] = 1e-07, want 0", func(m *model, _ *float32, _ *error) { m.rows[0][0] = 1e-7 }},
		{"argument 1.rows[1][0] = NaN, want 1000", func(m *model, _ *float32, _ *error) { m.rows[1][0] = math.NaN() }},
		{"argument 1.counts[steps] = 2, want 1", func(m *model, _ *float32, _ *error) { m.counts["steps"]++ }},
		{"argument 1.extra[0] = 0, want 2", func(m *model, _ *float32, _ *error) { clear(m.extra.([]int)) }},
		{"argument 1.self = <nil>", func(m *model, _ *float32, _ *error) { m.self = nil }},
		{"the twin's error is lost, want <nil>", func(_ *model, _ *float32, err *error) { *err = errors.New("lost") }},
	} {
		m := newModel()
		comparison, err := newComparison(step, func(_ context.Context, _ *sinter.Device, m *model, first []float64) (result float32, err error) {
			result, err = step(m, first)
			c.spoil(m, &result, &err)
			return result, err
		}, []any{m, m.rows[0]})
		if err != nil {
			t.Fatal(err)
		}
		comparison.tolerance = values.Tolerance{Double: 1e-9, Single: 1e-4, ByNeighbours: true}
		// The second time shows that the first has left nothing behind.
		for range 2 {
			if got := comparison.on(t.Context(), nil); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		}
		if !slices.Equal(m.rows[0], []float64{1000, 0, 0}) || m.counts["steps"] != 0 || m.self != m {
			t.Errorf("the arguments are left as %+v", m)
		}
	}
}

func TestATwinMustFailWhereItsFunctionPanics(t *testing.T) {
	for failure, passes := range map[error]bool{nil: false, context.Canceled: false, new(sinter.PanicError): true} {
		c, err := newComparison(func() { panic("no") }, func(context.Context, *sinter.Device) error { return failure }, nil)
		if err != nil || (c.on(t.Context(), nil) == "") != passes {
			t.Errorf("with %v: %v", failure, err)
		}
	}
}

func TestArgumentsAreTakenAsInACall(t *testing.T) {
	plain := func(float32, uint8, []int, ...int64) {}
	twin := func(context.Context, *sinter.Device, float32, uint8, []int, ...int64) error { return nil }
	for _, c := range []struct {
		want        string
		plain, twin any
		args        []any
	}{
		{"", plain, twin, []any{1, 255, nil}},
		{"", plain, twin, []any{0.1, 2.0, []int{1}, 3, int64(4)}},
		{"", plain, twin, []any{1, 2, nil, []int64{3}}},
		{"argument 2 has type int, want uint8", plain, twin, []any{1, 256, nil}},
		{"argument 2 has type int", plain, twin, []any{1, -1, nil}},
		{"argument 4 has type float64", plain, twin, []any{1, 2, nil, 0.5}},
		{"argument 1 has type <nil>", plain, twin, []any{nil, 2, nil}},
		{"the arguments number 2", plain, twin, []any{1, 2}},
		{"is not the twin of", twin, plain, nil},
		{"is not the twin of", step, twin, nil},
		{"pass a function and then its twin", plain, nil, nil},
		{"with the receiver first", os.Stderr.Name, twin, nil},
	} {
		if _, err := newComparison(c.plain, c.twin, c.args); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.args, err, c.want)
		}
	}
}
