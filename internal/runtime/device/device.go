// Package device holds the state behind a sinter.Device, for both the public package and generated code.
package device

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/memory"
)

// NameVariable names the environment variable that picks the default device.
const NameVariable = "SINTER_DEVICE"

// ErrClosed is returned by the use of a device after Close.
var ErrClosed = errors.New("sinter: the device is closed")

// A Device is an open back end with its counters.
type Device struct {
	name   string
	engine *cpu.Engine
	// users is twice the calls in progress, plus one while the device is open.
	users    atomic.Int64
	counters Counters
	scratch  memory.Pool
}

// Counters are a device's running totals.
type Counters struct {
	Launches, Fallbacks atomic.Int64
}

// Open opens the device that name describes.
func Open(name string) (*Device, error) {
	from := ""
	if name == "" {
		name, from = os.Getenv(NameVariable), " (from "+NameVariable+")"
	}
	if name == "" || name == "auto" {
		name = "cpu"
	}
	if name != "cpu" && name != "go" {
		return nil, fmt.Errorf("sinter: device %q%s: %s; use cpu, go or auto", name, from, whyAbsent(name))
	}
	engine, err := cpu.Open(name == "cpu")
	if err != nil {
		return nil, fmt.Errorf("sinter: %w", err)
	}
	d := &Device{name: name, engine: engine}
	d.users.Store(1)
	return d, nil
}

func whyAbsent(name string) string {
	family, _, _ := strings.Cut(name, ":")
	family, _, _ = strings.Cut(family, "+")
	if label, ok := map[string]string{"cuda": "CUDA", "opencl": "OpenCL", "mpi": "MPI"}[family]; ok {
		return "this version has no " + label + " back end"
	}
	return "no such device"
}

// Name returns the name of the back end that was opened.
func (d *Device) Name() string { return d.name }

// Counters returns the device's totals.
func (d *Device) Counters() *Counters { return &d.counters }

// Scratch returns the pool that calls take their temporary arrays from.
func (d *Device) Scratch() *memory.Pool { return &d.scratch }

// Acquire starts a use of the device, which Release ends.
func (d *Device) Acquire() (*cpu.Engine, error) {
	if d == nil {
		return nil, errors.New("sinter: the device is nil; get one from sinter.Open")
	}
	for {
		users := d.users.Load()
		if users&1 == 0 {
			return nil, ErrClosed
		}
		if d.users.CompareAndSwap(users, users+2) {
			return d.engine, nil
		}
	}
}

// Release ends a use that Acquire started.
func (d *Device) Release() {
	if d.users.Add(-2) == 0 {
		d.engine.Close()
	}
}

// Close refuses further uses. Those in progress finish, and the last frees the back end.
func (d *Device) Close() {
	if d != nil && d.users.And(^1) == 1 {
		d.engine.Close()
	}
}
