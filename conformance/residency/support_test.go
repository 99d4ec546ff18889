package residency

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// length is that of most arrays here, and arrayBytes their size.
const length, arrayBytes = 4096, 8 * length

func onGPUs(t *testing.T, test func(t *testing.T, dev *sinter.Device)) {
	t.Helper()
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		test(t, dev)
		if stats := dev.Stats(); stats.Fallbacks != 0 || stats.HostLaunches != 0 {
			t.Errorf("not all ran on the device: %+v", stats)
		}
	}, "opencl", "cuda")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, want := range words {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

// ramp returns 1, 2, 3 and so on, each plus offset.
func ramp(n int, offset float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i+1) + offset
	}
	return x
}

func wantEqual[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d elements, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("element %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func wantEqualRows(t *testing.T, got, want [][]float64) {
	t.Helper()
	wantEqual(t, slices.Concat(got...), slices.Concat(want...))
}

// cost returns what work, which must succeed, adds to a device's totals.
func cost(t *testing.T, dev *sinter.Device, work func() error) sinter.Stats {
	t.Helper()
	before := dev.Stats()
	must(t, work())
	after := dev.Stats()
	return sinter.Stats{
		Launches: after.Launches - before.Launches, Waits: after.Waits - before.Waits,
		BytesIn: after.BytesIn - before.BytesIn, BytesOut: after.BytesOut - before.BytesOut,
	}
}

func wantMoved(t *testing.T, dev *sinter.Device, in, out int64, work func() error) {
	t.Helper()
	if got := cost(t, dev, work); got.BytesIn != in || got.BytesOut != out {
		t.Errorf("%d bytes in and %d out, want %d and %d", got.BytesIn, got.BytesOut, in, out)
	}
}

func keep(t *testing.T, dev *sinter.Device, arrays ...any) *sinter.Kept {
	t.Helper()
	kept, err := dev.Keep(arrays...)
	must(t, err)
	return kept
}

// printed returns what work writes to standard output.
func printed(t *testing.T, work func()) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	must(t, err)
	defer func(usual *os.File) { os.Stdout = usual }(os.Stdout)
	os.Stdout = file
	work()
	must(t, file.Close())
	text, err := os.ReadFile(file.Name())
	must(t, err)
	return string(text)
}
