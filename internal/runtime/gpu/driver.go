// Package gpu runs launches on a device that has memory of its own. It holds all that CUDA and
// OpenCL share: which side has the current copy of each array, transfers, the shape of each launch,
// and the cache of compiled kernels. A [Driver] supplies the rest.
package gpu

import "errors"

// An Address is a place in a device's memory, as its kernels take it. Adding an offset within
// one allocation gives another. No allocation starts below 4096.
type Address uint64

// ErrNoMemory is what a driver's error wraps when the device has too little memory left.
var ErrNoMemory = errors.New("the device is out of memory")

// EntryPoint is the name of the one kernel in each source.
const EntryPoint = "sinter_kernel"

const (
	// StagingBytes is the length of a driver's staging memory.
	StagingBytes = 8 << 20
	// StopWords is the length of its stop words: a page, which drivers can share without a copy. Kernels watch the first.
	StopWords = 1024
	// Fences is the number of its fences.
	Fences = 2
)

// A Driver is one device with one in-order queue. Except where a method says so, work is only
// enqueued, and may fail in a later Wait. Calls are never concurrent, and all but Info, Staging,
// Stops and Close lie between Enter and Leave on one goroutine.
type Driver interface {
	Info() Info
	// Enter readies the calling goroutine for use of the device. Unless it fails, Leave must follow.
	Enter() error
	Leave()

	// Allocate returns memory that is aligned to 128 bytes at least.
	Allocate(size uint64) (Address, error)
	// Free releases an allocation that no enqueued work uses.
	Free(Address) error

	// Staging is page-locked host memory. The host's side of every transfer is a part of it.
	Staging() []byte
	Upload(to Address, from []byte) error
	Download(to []byte, from Address) error
	// Copy moves bytes between places on the device that do not overlap.
	Copy(to, from Address, size uint64) error
	Zero(at Address, size uint64) error

	// Fence marks the present end of the queue, and Await blocks until the work before the
	// latest such mark is done. It returns at once if there has been none.
	Fence(n int) error
	Await(n int) error
	// Wait blocks until all work is done.
	Wait() error

	// Compile builds source, which starts with the dialect. Load makes the same kernel from binary,
	// which may be nil if the driver offers none.
	Compile(source string) (k Kernel, binary []byte, err error)
	Load(binary []byte) (Kernel, error)

	// Stops is host memory whose changes running kernels see.
	Stops() []uint32

	// Close waits for the device and frees all that the driver made.
	Close() error
}

// A SharedDriver has a device that other programs use too.
type SharedDriver interface {
	Driver
	// AwaitMemory is for a program that holds none. It waits until others have given some back, and reports false if no other has any.
	AwaitMemory() bool
}

// A Kernel is compiled code that lasts until its driver is closed.
type Kernel interface {
	// MaxThreads is the largest group that it can run with.
	MaxThreads() int
	// Launch passes words by value as the first parameter, and the stop words as the second.
	Launch(groups, threads, sharedBytes int, words []uint64) error
}

// A Description is what is known of a device before it is opened.
type Description struct {
	Name      string
	Processor bool
}

// Info describes a device.
type Info struct {
	// Name is for people.
	Name string
	// Identity changes whenever a binary from Compile may no longer suit: with the device, its driver
	// or the compiler's options.
	Identity string
	// Dialect defines the macros in which kernels are written.
	Dialect string
	// TakesPTX is set if Load also accepts PTX text.
	TakesPTX bool
	// Processor is set if the device is the host's processor, whose threads each want a run of memory.
	Processor bool
	// Units counts the multiprocessors, and SharedBytes is the most scratchpad that a group may ask for.
	Units, SharedBytes int
	// Memory is the device's total, and MaxAllocation the most that Allocate can give at once.
	Memory, MaxAllocation uint64
	// MaxAllocations limits how many may exist at once; 0 means no limit.
	MaxAllocations int
}
