package launch

// A GPUKernel is a kernel's source for GPUs, in each form that the runtime may choose.
// A form that the kernel does not have has no source.
type GPUKernel struct {
	// Threads gives each point of the box to one thread. Privatised does too, and gives each group
	// its own copy of the accumulators in shared memory.
	Threads, Privatised Form
	// Teams gives each point to a group, whose threads share its inner loops and its scratchpad.
	// Spilled does too, with the scratchpad in global memory.
	Teams, Spilled Form
	// Gathered gives Step points to a group, whose threads share all their inner loops together.
	Gathered Form
	// Blocked gives each block of the box to a group, whose threads load what its points share once.
	Blocked Form
	// Fallible is set if a check in the kernel may fail.
	Fallible bool
}

// A Form is one kernel in the dialect that CUDA and OpenCL share.
type Form struct {
	Source string
	// Homes says where each array that the kernel makes lives.
	Homes []Home
	// Exchange is the words of shared memory, for each thread, through which a group combines values.
	Exchange int
	// Step is how many points along the last axis a thread takes at once.
	Step int
	// Block is the extent of a block along each axis. Marches, unless 0, is the axis, counted from 1,
	// along which one thread takes all of it.
	Block   []int
	Marches int
	// Tiles is the bytes of shared memory that a block takes.
	Tiles int
}

// A Home is the kind of memory behind an array that a kernel makes.
type Home uint8

// The homes. Generated code uses their numbers.
const (
	InKernel    Home = iota // declared in the source
	ThreadArena             // global memory, for each thread
	GroupArena              // global memory, for each group
	Scratchpad              // shared memory
)

// Sizes are what only a GPU needs to know about a launch.
type Sizes struct {
	// Views goes with the launch's views.
	Views []Extent
	// Locals are the bytes in each array that the kernel makes, or Unknown if the data decides.
	Locals []int
	// Width estimates the iterations of the par loops inside one point of the box.
	Width int
}

// Unknown stands for a size or a count that only the kernel can compute.
const Unknown = -1

// WholeFootprint is the Overwritten of a view whose every byte the kernel stores.
const WholeFootprint = -1

// An Extent describes the whole array that a view is part of.
type Extent struct {
	Len int
	// Overwritten is how many distinct bytes the kernel is certain to store, if it reads none.
	// When that is the whole footprint, there is nothing to upload.
	Overwritten int
}

// A Pending is the result of a launch that the host has not waited for.
type Pending struct {
	// Address is where the device holds it until it is Done, and Bits its value from then on.
	Address, Bits uint64
	Done          bool
}
