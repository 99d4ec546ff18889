package sinter_test

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/rt"
)

func clearSettings(t *testing.T) {
	for _, name := range []string{"SINTER_DEVICE", "SINTER_ISA", "SINTER_GRAIN", "SINTER_CACHE", "SINTER_FUSION"} {
		t.Setenv(name, "")
	}
}

func open(t *testing.T, name string) *sinter.Device {
	t.Helper()
	dev, err := sinter.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { wantError(t, "Close", dev.Close(), nil) })
	return dev
}

func wantError(t *testing.T, action string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s returns %v, want %v", action, got, want)
	}
}

var idleKernel = rt.Kernel{Rank: 1, Go: func(*rt.Task) {}}

// launchOn is a twin with one launch that is costly enough to start the workers.
func launchOn(dev *sinter.Device) (err error) {
	call, err := rt.Begin(context.Background(), dev, &rt.Module{}, "F")
	if err != nil {
		return err
	}
	defer call.End(&err)
	l := call.Prepare(&idleKernel, nil)
	l.Box.Lo[0], l.Box.Hi[0], l.Cost = 0, 1000, 1000
	call.Run()
	return nil
}

func TestOpenChoosesByNameThenEnvironment(t *testing.T) {
	clearSettings(t)
	// This hides any GPU from auto.
	for _, variable := range []string{"SINTER_CUDA_LIBRARY", "SINTER_OPENCL_LIBRARY"} {
		t.Setenv(variable, filepath.Join(t.TempDir(), "absent.so"))
	}
	for _, c := range []struct{ name, variable, want string }{
		{"cpu", "", "cpu"}, {"go", "", "go"}, {"auto", "", "cpu"}, {"", "", "cpu"},
		{"", "go", "go"}, {"", "auto", "cpu"}, {"cpu", "go", "cpu"}, {"go", "abacus", "go"},
	} {
		t.Setenv("SINTER_DEVICE", c.variable)
		if got := open(t, c.name).String(); got != c.want {
			t.Errorf("Open(%q) with SINTER_DEVICE=%s opens %s, want %s", c.name, c.variable, got, c.want)
		}
	}
}

func TestOpenExplainsFailures(t *testing.T) {
	for _, c := range []struct{ name, setting, want string }{
		{"abacus", "", `device "abacus": no such device; use cpu`},
		{"cpu:1", "", "no such device"},
		{"cuda:99", "", "CUDA"},
		{"opencl:99", "", "OpenCL"},
		{"cuda:", "", `"" is not a device's number; write cuda, cuda:0, cuda:0,1 or cuda:all`},
		{"opencl:-1", "", `"-1" is not a device's number; write opencl, opencl:0, opencl:0,1 or opencl:all`},
		{"CUDA", "", "no such device; use cpu, go, cuda"},
		{"auto", "SINTER_FUSION=no", "SINTER_FUSION=no is neither on nor off"},
		{"", "SINTER_DEVICE=abacus", `"abacus" (from SINTER_DEVICE)`},
		{"cpu", "SINTER_ISA=mmx", "SINTER_ISA=mmx is not an instruction set; use one of baseline"},
		{"cpu", "SINTER_GRAIN=0", "SINTER_GRAIN=0 is not a positive whole number"},
		{"go", "SINTER_GRAIN=-5", "SINTER_GRAIN=-5 is not"},
		{"go", "SINTER_GRAIN=1.5", "SINTER_GRAIN=1.5 is not"},
		{"cpu", "SINTER_CACHE=32M", "SINTER_CACHE=32M is not"},
	} {
		clearSettings(t)
		if variable, value, ok := strings.Cut(c.setting, "="); ok {
			t.Setenv(variable, value)
		}
		if dev, err := sinter.Open(c.name); dev != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Open(%q) with %q returns %v, want no device and %q", c.name, c.setting, err, c.want)
		}
	}
}

func TestCloseTwiceLeavesOtherDevicesAlone(t *testing.T) {
	closed, other := open(t, "cpu"), open(t, "cpu")
	wantError(t, "Close", closed.Close(), nil)
	wantError(t, "a second Close", closed.Close(), nil)
	wantError(t, "a call after Close", launchOn(closed), sinter.ErrClosed)
	wantError(t, "a call on another device", launchOn(other), nil)
	wantError(t, "Close after a failed Open", (*sinter.Device)(nil).Close(), nil)
	if closed.Stats() != (sinter.Stats{}) || other.Stats() != (sinter.Stats{Launches: 1}) {
		t.Errorf("the totals are %+v and %+v, want one launch on the second", closed.Stats(), other.Stats())
	}
}

func TestOpenAndCloseLeakNoGoroutines(t *testing.T) {
	clearSettings(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	before := runtime.NumGoroutine()
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			for range 20 {
				dev, err := sinter.Open("cpu")
				wantError(t, "Open, call and Close", errors.Join(err, launchOn(dev), dev.Close()), nil)
			}
		})
	}
	users.Wait()
	// A goroutine is still counted for a moment after it reports that it is done.
	for deadline := time.Now().Add(30 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines remain of %d at the start", runtime.NumGoroutine(), before)
		}
	}
}
