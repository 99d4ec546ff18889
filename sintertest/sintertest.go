// Package sintertest compares a twin with its plain function, on every device that is present.
//
//	func TestStep(t *testing.T) {
//		sintertest.Compare(t, Step, StepOn, y, x, 0.5)
//	}
//
// SINTER_TEST_DEVICES, a list with commas, names the only devices to use. It may name groups too, such as cuda:0,1.
package sintertest

import (
	"cmp"
	"os"
	"sync"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/values"
)

// Options say how to compare. The zero value suits most functions.
type Options struct {
	// Tolerance is the error allowed in a float, relative to the largest in its slice or array, or to itself if it is in none.
	// By default it is 1e-9 for a float64 and 1e-4 for a float32, because a twin adds in another order.
	Tolerance float64
	// Exact demands the same bits, which a function has if it has no float reduction and no call such as math.Exp.
	Exact bool
	// Devices names those to use, in place of all that are present. Each must open.
	Devices []string
}

// Compare is [Options.Compare] with the default options.
func Compare(t *testing.T, plain, twin any, args ...any) {
	t.Helper()
	Options{}.Compare(t, plain, twin, args...)
}

// Compare calls plain with args, and then twin with the same on each device, in a subtest named after that. A subtest fails if
// the results differ, or anything that the arguments lead to. If plain panics, twin must return a [sinter.PanicError].
//
// The arguments are put back as they were after each call. Pass a method as T.Method and T.MethodOn, with the receiver first among args.
func (o Options) Compare(t *testing.T, plain, twin any, args ...any) {
	t.Helper()
	c, err := newComparison(plain, twin, args)
	if err != nil {
		t.Fatal("sintertest:", err)
	}
	if !o.Exact {
		c.tolerance = values.Tolerance{Double: cmp.Or(o.Tolerance, 1e-9), Single: cmp.Or(o.Tolerance, 1e-4), ByNeighbours: true}
	}
	o.EachDevice(t, func(t *testing.T, dev *sinter.Device) {
		t.Helper()
		if problem := c.on(t.Context(), dev); problem != "" {
			t.Errorf("%s\nIf the iterations of a par loop depend on each other, sinter gen -conflicts makes twins that say where.", problem)
		}
	})
}

// EachDevice is [Options.EachDevice] with the default options.
func EachDevice(t *testing.T, test func(t *testing.T, dev *sinter.Device)) {
	t.Helper()
	Options{}.EachDevice(t, test)
}

var survey = sync.OnceValue(device.Survey)

// EachDevice runs test on each device, in a subtest named after it. That of a device which is absent is skipped, with the reason.
func (o Options) EachDevice(t *testing.T, test func(t *testing.T, dev *sinter.Device)) {
	t.Helper()
	names, absent := o.Devices, map[string]string{}
	if list := os.Getenv(device.TestVariable); names == nil && list != "" {
		names = device.SplitNames(list)
	} else if names == nil {
		for _, status := range survey() {
			if names = append(names, status.Name); !status.Present {
				absent[status.Name] = status.Detail
			}
		}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Helper()
			if reason := absent[name]; reason != "" {
				t.Skip(reason)
			}
			dev, err := sinter.Open(name)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() {
				if err := dev.Close(); err != nil {
					t.Error(err)
				}
			})
			test(t, dev)
		})
	}
}
