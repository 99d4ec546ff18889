package residency

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
)

func TestAutoTakesAGPUThatCanCompile(t *testing.T) {
	useTestDriver(t)
	if got := open(t, "auto").String(); got != "cuda" {
		t.Errorf("auto is %s", got)
	}
	if pointNowhere(t, nvrtcVariable); open(t, "auto").String() == "cuda" {
		t.Error("auto is cuda without NVRTC")
	}
}

func TestAutoPrefersCPUToOpenCLOnTheProcessor(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, _ *sinter.Device) {
		pointNowhere(t, driverVariable)
		all, err := opencl.Devices()
		must(t, err)
		if got, want := open(t, "auto").String(), map[bool]string{true: "cpu", false: "opencl"}[all[0].Processor]; got != want {
			t.Errorf("auto is %s beside %+v, want %s", got, all[0], want)
		}
	}, "opencl")
}

func TestCachedKernelsNeedNoNVRTC(t *testing.T) {
	useTestDriver(t)
	cache := t.TempDir()
	t.Setenv(gpu.CacheVariable, cache)
	wantUsable(t, open(t, "cuda"))
	pointNowhere(t, nvrtcVariable)
	wantUsable(t, open(t, "cuda"))

	// Another kind of device must not get that binary.
	t.Setenv(cudatest.ArchitectureVariable, "80")
	wantError(t, incrementOn(t.Context(), open(t, "cuda"), ramp(3, 0)), "no NVRTC")
}

func TestFusionCanBeTurnedOff(t *testing.T) {
	a, b := chain(20)
	launches := func(t *testing.T, name, fusion string) int64 {
		t.Setenv("SINTER_FUSION", fusion)
		dev, x := open(t, name), make([]float64, len(b))
		_, err := CGOn(t.Context(), dev, a, x, b, tolerance)
		must(t, err)
		if wantSolution(t, x, 1); dev.Stats().Fallbacks != 0 {
			t.Errorf("with fusion %s a call falls back", fusion)
		}
		return dev.Stats().Launches / int64(len(b))
	}
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		if on, off := launches(t, dev.String(), "on"), launches(t, dev.String(), "off"); on != 3 || off != 6 {
			t.Errorf("an iteration takes %d launches, and %d without fusion; want 3 and 6", on, off)
		}
	}, "cpu", "cuda")
}
