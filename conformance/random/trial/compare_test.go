package trial

import (
	"errors"
	"math"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter"
)

func TestEachDepartureHasItsKind(t *testing.T) {
	at := func(line int, message string) error {
		return &sinter.PanicError{File: "p.go", Line: line, Message: message}
	}
	fault, _ := errors.AsType[*sinter.PanicError](at(7, "index out of range [3] with length 3"))
	// Each twin departs from a function that sets a[0] to -0 and returns NaN.
	for name, c := range map[string]struct {
		twin  func(a []float64) (float64, error)
		fault *sinter.PanicError
		want  Kind
	}{
		"another NaN":       {twin: func([]float64) (float64, error) { return -math.NaN(), nil }},
		"another result":    {twin: func([]float64) (float64, error) { return 1, nil }, want: WrongValue},
		"the other zero":    {twin: func(a []float64) (float64, error) { a[0] = 0; return math.NaN(), nil }, want: WrongValue},
		"an error":          {twin: func([]float64) (float64, error) { return 0, fault }, want: FalseError},
		"no error":          {twin: func([]float64) (float64, error) { return 0, nil }, fault: fault, want: MissedFault},
		"another line":      {twin: func([]float64) (float64, error) { return 0, at(8, fault.Message) }, fault: fault, want: WrongFault},
		"another cause":     {twin: func([]float64) (float64, error) { return 0, at(7, "divide by zero") }, fault: fault, want: WrongFault},
		"another iteration": {twin: func([]float64) (float64, error) { return 0, at(7, "index out of range [4]") }, fault: fault},
		"past the end": {
			twin:  func(a []float64) (float64, error) { unsafe.Slice(&a[0], len(a)+1)[len(a)] = 99; return 0, fault },
			fault: fault, want: StrayWrite,
		},
	} {
		p := Program{Call: func(call *Call) {
			a := Slice[float64](call, "a")
			if a[0] = math.Copysign(0, -1); call.Device == nil {
				call.Return(math.NaN())
			} else {
				call.Return(c.twin(a))
			}
		}}
		in := Input{N: 3, M: 1}
		want, got := p.runPlain(in), &Call{Input: in, Device: new(sinter.Device)}
		want.failure = c.fault
		p.Call(got)
		if kind, detail := p.compare(got, want); kind != c.want {
			t.Errorf("%s: got %q (%s), want %q", name, kind, detail, c.want)
		}
	}
}
