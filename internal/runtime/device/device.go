// Package device holds the state behind a sinter.Device, for both the public package and generated code.
package device

import (
	"cmp"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
	"github.com/sinter-go/sinter/internal/runtime/record"
	"github.com/sinter-go/sinter/internal/runtime/spread"
	"github.com/sinter-go/sinter/internal/runtime/strand"
)

// ErrClosed is returned by the use of a device after Close.
var ErrClosed = errors.New("sinter: the device is closed")

// A Device is an open back end with its counters.
type Device struct {
	// GPUs are those in this process, and CPU runs what they cannot. Group is set if the device has several members.
	CPU   *cpu.Engine
	GPUs  []*gpu.Engine
	Group *spread.Group
	// World is nil except under MPI.
	World *mpi.World
	// Track records the calls. It is nil unless profiling is on.
	Track *record.Track
	// Unfused is set if fused launches are to be declined.
	Unfused bool
	// Strands says how nested and recursive loops are shared out.
	Strands strand.Policy
	// Instances counts the programs that share the device in an ensemble, this one included.
	Instances int

	Launches, HostLaunches, Fallbacks atomic.Int64

	name string
	// users is twice the calls in progress, plus one while the device is open.
	users atomic.Int64
}

// A Handle has the layout of a sinter.Device, whose users are to see none of these fields.
type Handle struct{ device *Device }

// Handle returns a new one for d.
func (d *Device) Handle() *Handle { return &Handle{d} }

// Device returns nil for a handle that is nil or was never opened.
func (h *Handle) Device() *Device {
	if h == nil {
		return nil
	}
	return h.device
}

// Name returns the name of the back end that was opened.
func (d *Device) Name() string { return d.name }

// Member returns the name of what runs the launches of one rank, or of this process.
func (d *Device) Member() string { return strings.TrimPrefix(d.name, mpiPrefix) }

// HasRanks reports whether other processes take part in each call. The device may be nil.
func (d *Device) HasRanks() bool { return d != nil && d.World != nil && d.World.Size > 1 }

// Acquire starts a use of the device, which Release ends.
func (d *Device) Acquire() error {
	if d == nil {
		return errors.New("sinter: the device is nil; get one from sinter.Open")
	}
	for {
		users := d.users.Load()
		if users&1 == 0 {
			return ErrClosed
		}
		if d.users.CompareAndSwap(users, users+2) {
			return nil
		}
	}
}

// Release ends a use that Acquire started.
func (d *Device) Release() {
	// Only after Close has returned can this fail, so there is no one to tell.
	_ = d.release()
}

// Close refuses further uses, and pulls what is kept. The uses in progress finish, and the last frees the back end.
func (d *Device) Close() (err error) {
	if d.Acquire() != nil {
		return nil
	}
	if wasOpen := d.users.And(^1)&1 == 1; wasOpen {
		if d.Group != nil {
			err = d.Group.ReleaseAll()
		}
		for _, e := range d.GPUs {
			err = cmp.Or(err, e.ReleaseAll())
		}
	}
	return cmp.Or(err, d.release())
}

func (d *Device) release() error {
	if d.users.Add(-2) != 0 {
		return nil
	}
	return d.free()
}

func (d *Device) free() (err error) {
	d.CPU.Close()
	for _, e := range d.GPUs {
		err = cmp.Or(err, e.Close())
	}
	return err
}
