// Package sinter opens the devices that compiled functions run on, and makes the arrays they work with.
//
// Mark a function that uses par loops with //sinter:compile and run "sinter gen". The function F
// gains a twin FOn that takes a context and a device first and returns an error last:
//
//	dev, err := sinter.Open("cpu")
//	if err != nil { ... }
//	defer dev.Close()
//	sum, err := DotOn(ctx, dev, x, y)
package sinter

import "github.com/sinter-go/sinter/internal/runtime/device"

// A Device runs compiled functions. It may be used from many goroutines.
type Device device.Handle

// Open opens a device: "cpu" (SIMD code on GOMAXPROCS threads), "go" (generated Go on as many),
// "cuda" or "opencl" (the first accelerator of that kind; "cuda:1" is the second) or "auto" (the fastest present).
// "cuda:0,1" and "cuda:all" are several accelerators as one device, and "mpi+cpu", "mpi+cuda" and "mpi+opencl" all the ranks
// of an MPI job, which must then all make the same calls.
// The empty name reads SINTER_DEVICE, and is "cpu" when that is unset.
func Open(name string) (*Device, error) {
	d, err := device.Open(name)
	if err != nil {
		return nil, err
	}
	return (*Device)(d.Handle()), nil
}

func (d *Device) state() *device.Device { return (*device.Handle)(d).Device() }

// Close pulls the arrays that are still kept, and makes later calls return ErrClosed. It does not end the calls
// in progress: the last of them frees the device. Closing twice is harmless.
func (d *Device) Close() error { return d.state().Close() }

// String returns the name of the device that Open chose.
func (d *Device) String() string {
	if d.state() == nil {
		return ""
	}
	return d.state().Name()
}

// Rank returns this process's number among the ranks of an MPI device, from 0. It is 0 on any other.
func (d *Device) Rank() int {
	if !d.state().HasRanks() {
		return 0
	}
	return d.state().World.Rank
}

// Ranks counts those. It is 1 on any other device.
func (d *Device) Ranks() int {
	if !d.state().HasRanks() {
		return 1
	}
	return d.state().World.Size
}

// Stats are a device's running totals.
type Stats struct {
	// Launches counts the parallel regions started, also those small enough to run on the calling thread.
	Launches int64
	// HostLaunches counts those that a GPU left to the processor; "sinter explain" says why.
	HostLaunches int64
	// Unsplit counts those with much to do that a device with several members did not share out; "sinter explain" says why.
	Unsplit int64
	// Tiled counts those that the processor ran tile by tile with their neighbours, as the steps of a time loop.
	Tiled int64
	// Waits counts the times that the host stood still until a GPU had caught up.
	Waits int64
	// BytesIn and BytesOut count the arrays copied to and from the device, in this process; the processor uses
	// them in place. BytesBetween counts those among its members, over all ranks.
	BytesIn, BytesOut, BytesBetween int64
	// Fallbacks counts the calls that ran a loop serially, as plain Go does, because its arrays overlapped.
	Fallbacks int64
}

// Stats returns the totals since Open.
func (d *Device) Stats() Stats {
	s := d.state()
	if s == nil {
		return Stats{}
	}
	stats := Stats{Launches: s.Launches.Load(), HostLaunches: s.HostLaunches.Load(), Fallbacks: s.Fallbacks.Load()}
	if s.CPU != nil {
		stats.Tiled = s.CPU.Tiled.Load()
	}
	for _, e := range s.GPUs {
		stats.BytesIn, stats.BytesOut, stats.Waits = stats.BytesIn+e.BytesIn.Load(), stats.BytesOut+e.BytesOut.Load(), stats.Waits+e.Waits.Load()
	}
	if s.Group != nil {
		stats.BytesBetween, stats.Unsplit = s.Group.Between.Load(), s.Group.Unsplit.Load()
	}
	return stats
}
