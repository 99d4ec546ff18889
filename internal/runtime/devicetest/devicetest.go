// Package devicetest opens the devices that tests run on.
package devicetest

import (
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// OnlyVariable names the environment variable that lists, with commas, the only devices to test.
// Those with several members, such as opencl:0,1 or mpi+cpu, are tested only if it does.
const OnlyVariable = device.TestVariable

// Names are the devices that there are.
var Names = append([]string{"go", "cpu", "opencl", "cuda"}, Groups()...)

// Groups returns the devices with several members that this run tests.
func Groups() []string {
	return slices.DeleteFunc(device.SplitNames(os.Getenv(OnlyVariable)), func(name string) bool { return !strings.ContainsAny(name, ":+") })
}

// Wanted reports whether this run tests a device.
func Wanted(name string) bool {
	only := os.Getenv(OnlyVariable)
	return only == "" || slices.Contains(device.SplitNames(only), name)
}

// Open opens a device until the test ends. Without a GPU, cuda is the test driver.
// It returns nil if the device is not wanted, or if it is absent, which a subtest then reports.
func Open(t *testing.T, name string) *sinter.Device {
	t.Helper()
	if !Wanted(name) {
		return nil
	}
	var dev *sinter.Device
	err := prepare(t, name)
	if err == nil {
		dev, err = sinter.Open(name)
	}
	if err != nil && (name == "go" || name == "cpu") {
		t.Fatal(err)
	} else if err != nil {
		t.Run(name, func(t *testing.T) { testenv.Missing(t, err.Error()) })
		return nil
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}

func prepare(t *testing.T, name string) error {
	if !strings.Contains(name, "cuda") {
		return nil
	}
	if _, err := cuda.Devices(); err == nil {
		return nil
	}
	settings, err := cudatest.Environment()
	for _, setting := range settings {
		variable, value, _ := strings.Cut(setting, "=")
		t.Setenv(variable, value)
	}
	return err
}

// Each runs test on each of some devices, or on all, in a subtest named after it.
func Each(t *testing.T, test func(t *testing.T, dev *sinter.Device), names ...string) {
	t.Helper()
	if len(names) == 0 {
		names = Names
	}
	for _, name := range names {
		if dev := Open(t, name); dev != nil {
			t.Run(name, func(t *testing.T) { test(t, dev) })
		}
	}
}

// InOrder goes through a map in the same way on every rank.
func InOrder[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}
