// Package demotest holds what the examples' tests share.
package demotest

import (
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// OnEachDevice runs test on every device, in a subtest named after it.
func OnEachDevice(t *testing.T, test func(t *testing.T, dev *sinter.Device)) {
	t.Helper()
	names := slices.DeleteFunc(slices.Clone(devicetest.Names), func(name string) bool { return !devicetest.Takes(name, t.Name()) })
	devicetest.Each(t, func(t *testing.T, dev *sinter.Device) {
		test(t, dev)
		if stats := dev.Stats(); stats.Fallbacks != 0 || stats.HostLaunches != 0 {
			t.Errorf("%d calls fell back to plain Go, and %d launches ran on the host", stats.Fallbacks, stats.HostLaunches)
		}
	}, names...)
}

// Open opens a device until the test ends, and then checks that no call fell back to the plain function.
func Open(t *testing.T, name string) *sinter.Device {
	t.Helper()
	dev, err := sinter.Open(name)
	Must(t, err)
	t.Cleanup(func() {
		if fallbacks := dev.Stats().Fallbacks; fallbacks != 0 {
			t.Errorf("%d calls fell back to plain Go", fallbacks)
		}
		Must(t, dev.Close())
	})
	return dev
}
