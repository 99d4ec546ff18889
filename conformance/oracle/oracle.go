// Package oracle checks a twin against its plain function: the same results, the same arguments
// afterwards, and for a panic an error with the same line and words.
// It uses reflection because every function under test has a signature of its own.
package oracle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/values"
)

// A Case is a function, its twin, and what is expected of the twin.
type Case struct {
	Plain, Twin any
	// Args makes the arguments; by default each is random. Label tells cases of one function apart.
	Args  func(*Source) []any
	Label string
	Wild  bool
	// Launches, unless 0, is how many a call must make.
	Launches int64
	// Tolerance is the relative error allowed in floats.
	Tolerance float64
	// Overlaps allows a fallback. Panics requires the plain function to panic at some size; without it, it must not.
	Overlaps, Panics bool
	// AnyFailure allows the error to be that of another iteration at the same line.
	// ManyFail allows that only on a GPU, where whichever iteration fails first is reported.
	AnyFailure, ManyFail bool
	// OnHost allows a GPU to leave launches to the processor.
	OnHost bool
	// Sizes replaces the usual lengths.
	Sizes []int
}

// With returns the case with other arguments.
func (c Case) With(label string, args func(*Source) []any) Case {
	c.Label, c.Args = label, args
	return c
}

// sizes lie around each vector width, and beyond one chunk.
var sizes = []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 67, 130, 1031, 9001}

// Check runs each case at each size on every target.
func Check(t *testing.T, cases ...Case) {
	t.Helper()
	CheckOn(t, Targets(t), cases...)
}

// CheckOn is Check on some targets.
func CheckOn(t *testing.T, targets []Target, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		name := runtime.FuncForPC(reflect.ValueOf(c.Plain).Pointer()).Name()
		t.Run(strings.TrimSpace(name[strings.LastIndex(name, ".")+1:]+" "+c.Label), func(t *testing.T) {
			if c.Sizes == nil {
				c.Sizes = sizes
			}
			if last := len(c.Sizes) - 1; testing.Short() && last > 2 && c.Sizes[last] > 2000 {
				// Under the race detector or an emulator, the largest takes most of the time.
				c.Sizes = c.Sizes[:last]
			}
			targets, panicked := sampled(targets, name), false
			for _, n := range c.Sizes {
				want := c.runPlain(n)
				if panicked = panicked || want.failure != nil; panicked && !c.Panics {
					t.Fatalf("size %d: the plain function panics: %v", n, want.failure)
				}
				for _, target := range targets {
					if problem := c.compare(t, target, n, want); problem != "" {
						t.Fatalf("%s, size %d: %s", target.Name, n, problem)
					}
				}
			}
			if c.Panics && !panicked {
				t.Error("the plain function never panics")
			}
		})
	}
}

type outcome struct {
	args, results []reflect.Value
	failure       *sinter.PanicError
}

func (c Case) arguments(n int) []reflect.Value {
	source := &Source{Rand: rand.New(rand.NewPCG(uint64(n), 1)), N: n, M: 1 + n*7%37, Wild: c.Wild}
	var args []reflect.Value
	if c.Args == nil {
		for param := range reflect.TypeOf(c.Plain).Ins() {
			args = append(args, source.argument(param))
		}
		return args
	}
	for _, arg := range c.Args(source) {
		args = append(args, reflect.ValueOf(arg))
	}
	return args
}

func (c Case) runPlain(n int) (o outcome) {
	o.args = c.arguments(n)
	defer func() {
		if value := recover(); value != nil {
			o.failure = &sinter.PanicError{Message: fmt.Sprint(value)}
			o.failure.File, o.failure.Line = panicSite()
		}
	}()
	o.results = values.Call(reflect.ValueOf(c.Plain), o.args)
	return o
}

// panicSite returns the innermost frame of the panic under way that is in the code under test.
func panicSite() (string, int) {
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for {
		frame, more := frames.Next()
		library := !strings.Contains(frame.Function, "/conformance") || strings.Contains(frame.File, "/par/")
		if !library || !more {
			return filepath.Base(frame.File), frame.Line
		}
	}
}

func (c Case) compare(t *testing.T, target Target, n int, want outcome) string {
	args, before := c.arguments(n), target.Stats()
	results, err := values.CallTwin(t.Context(), target.Device, reflect.ValueOf(c.Twin), args)
	after, tolerance := target.Stats(), values.Tolerance{Double: c.Tolerance, Single: c.Tolerance, Floor: 1}

	if after.Fallbacks != before.Fallbacks && !c.Overlaps {
		return "fell back to plain Go"
	}
	if want.failure != nil {
		c.AnyFailure = c.AnyFailure || c.ManyFail && target.GPU
		return c.compareFailure(err, want.failure)
	}
	if after.HostLaunches != before.HostLaunches && !c.OnHost {
		return "ran on the host"
	}
	if err != nil && len(results) > len(want.results) {
		return "unexpected error: " + err.Error()
	}
	for i, result := range want.results {
		if d := values.Difference(results[i], result, tolerance); d != "" {
			return fmt.Sprint("result ", i, d)
		}
	}
	for i, arg := range want.args {
		if d := values.Difference(args[i], arg, tolerance); d != "" {
			return fmt.Sprint("argument ", i, d)
		}
	}
	// At the smallest sizes, lengths that usually differ may coincide.
	if launches := after.Launches - before.Launches; c.Launches != 0 && n > 2 && launches != c.Launches && (!target.Splits || launches < c.Launches) {
		return fmt.Sprintf("%d launches, want %d", launches, c.Launches)
	}
	return ""
}

func (c Case) compareFailure(err error, want *sinter.PanicError) string {
	got, ok := errors.AsType[*sinter.PanicError](err)
	// For a negative index Go leaves out the length.
	if ok && got.File == want.File && got.Line == want.Line && (c.AnyFailure || strings.HasPrefix(got.Message, want.Message)) {
		return ""
	}
	return fmt.Sprintf("error %v, want %v", err, want)
}
