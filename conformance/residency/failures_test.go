package residency

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

const driverVariable, nvrtcVariable = "SINTER_CUDA_LIBRARY", "SINTER_NVRTC_LIBRARY"

// useTestDriver skips the test on a machine that has a GPU in place of the toolkit, even if nothing may be missing.
func useTestDriver(t *testing.T) {
	t.Helper()
	if !devicetest.Wanted("cuda") {
		t.Skip("this run leaves cuda out")
	}
	if _, err := cudatest.Environment(); errors.Is(err, cudatest.ErrMissing) {
		if dev, errOpen := sinter.Open("cuda"); errOpen == nil {
			must(t, dev.Close())
			t.Skip(err)
		}
	}
	cudatest.Use(t)
}

func open(t *testing.T, name string) *sinter.Device {
	t.Helper()
	dev, err := sinter.Open(name)
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	return dev
}

func pointNowhere(t *testing.T, variable string) {
	t.Setenv(variable, filepath.Join(t.TempDir(), "absent.so"))
}

func wantUsable(t *testing.T, dev *sinter.Device) {
	t.Helper()
	x := ramp(length, 0)
	must(t, incrementOn(t.Context(), dev, x))
	wantEqual(t, x, ramp(length, 1))
}

var nowhere *int

// wantGoPanics crashes the process if a library has taken Go's signal handler away.
func wantGoPanics(t *testing.T) {
	t.Helper()
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference is no run-time panic")
		}
	}()
	*nowhere = 1
}

func TestGoPanicsAfterCompiling(t *testing.T) {
	t.Setenv(gpu.CacheVariable, "off")
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		wantUsable(t, dev)
		wantGoPanics(t)
		wantError(t, withDeferredOn(t.Context(), dev, ramp(3, 0), func() { *nowhere = 1 }), "failures_test.go:", "nil pointer dereference")
		wantUsable(t, dev)
	})
}

func TestGoPanicsWithoutADriver(t *testing.T) {
	pointNowhere(t, driverVariable)
	pointNowhere(t, "SINTER_OPENCL_LIBRARY")
	for name, advice := range map[string]string{"cuda": driverVariable, "opencl": "SINTER_OPENCL_LIBRARY"} {
		_, err := sinter.Open(name)
		wantError(t, err, fmt.Sprintf("device %q", name), advice)
	}
	wantGoPanics(t)
	wantUsable(t, open(t, "auto"))
}

func TestGoPanicsWithoutSuchADevice(t *testing.T) {
	onGPUs(t, func(t *testing.T, dev *sinter.Device) {
		_, err := sinter.Open(dev.String() + ":99")
		wantError(t, err, "device 99", "choose from 0 (")
		wantGoPanics(t)
		wantUsable(t, dev)
	})
}

func TestGoPanicsWithoutNVRTC(t *testing.T) {
	useTestDriver(t)
	t.Setenv(gpu.CacheVariable, "off")
	pointNowhere(t, nvrtcVariable)
	dev, x := open(t, "cuda"), ramp(length, 0)
	kept := keep(t, dev, x)
	for range 2 {
		wantError(t, incrementOn(t.Context(), dev, x), "no NVRTC", "correct or unset "+nvrtcVariable)
	}
	must(t, kept.Release())
	wantEqual(t, x, ramp(length, 0))
	wantGoPanics(t)
}

func openSmall(t *testing.T, bytes int) *sinter.Device {
	useTestDriver(t)
	t.Setenv(cudatest.MemoryVariable, fmt.Sprint(bytes))
	return open(t, "cuda")
}

func TestGoPanicsWithoutMemory(t *testing.T) {
	const memory = 4 << 20
	dev := openSmall(t, memory)
	huge, half := make([]float64, memory/4), make([]float64, memory/16)
	wantNoMemory := func(err error) { t.Helper(); wantError(t, err, "out of memory", "release kept arrays") }
	wantNoMemory(incrementOn(t.Context(), dev, huge))
	_, err := dev.Keep(huge)
	wantNoMemory(err)
	_, err = onlyTemporariesOn(t.Context(), dev, len(huge), 2)
	wantNoMemory(err)
	// The host could not hold this one either.
	_, err = onlyTemporariesOn(t.Context(), dev, math.MaxInt>>22, 2)
	wantNoMemory(err)
	_, err = addTrianglesOn(t.Context(), dev, []int{1}, []int32{memory})
	wantError(t, err, "arguments.go:", "out of memory", "make it smaller")

	// The advice works.
	kept := keep(t, dev, half)
	wantNoMemory(incrementOn(t.Context(), dev, huge[:len(half)]))
	must(t, kept.Release())
	must(t, incrementOn(t.Context(), dev, huge[:len(half)]))
	wantUsable(t, dev)
	wantGoPanics(t)
}

func TestATimeLoopMakesMoreThanTheDeviceHolds(t *testing.T) {
	const steps = 100
	u, err := EvolveOn(t.Context(), openSmall(t, 5*arrayBytes), ramp(length, 0), steps)
	must(t, err)
	wantEqual(t, u, ramp(length, steps))
}
