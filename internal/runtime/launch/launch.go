// Package launch defines a launch as data: a kernel, an N-dimensional box, scalars, and views
// with their footprints. Host code fills one in and a device runs it.
package launch

import "unsafe"

// MaxRank is the most axes a box has. Deeper loops run inside the kernel.
const MaxRank = 5

// A Box is the half-open range of each axis. A kernel runs on any sub-box, with global indices.
type Box struct {
	Lo, Hi [MaxRank]int
}

// Extent is at least 1, because the loops around an empty one still make their checks.
func (b *Box) Extent(axis int) uint {
	if b.Hi[axis] <= b.Lo[axis] {
		return 1
	}
	return uint(b.Hi[axis] - b.Lo[axis])
}

// Points counts those of the first rank axes.
func (b *Box) Points(rank int) float64 {
	points := 1.0
	for axis := range rank {
		points *= float64(b.Extent(axis))
	}
	return points
}

// A Launch asks for one run of a kernel.
type Launch struct {
	Kernel *Kernel
	Place  *Place
	Box    Box
	// Cost estimates the operations at one point of the box. It depends on extents alone,
	// because it shapes the reduction tree.
	Cost float64
	// Flops and Accessed count the arithmetic and the bytes loaded and stored at one point, for profiles. Either may be Unknown.
	Flops, Accessed float64
	// Scalars start with the kernel's results: what they hold before the launch, and then after it.
	Scalars []uint64
	// Pending goes with the first scalars. One that is not nil stands in for its scalar.
	Pending []*Pending
	Views   []View
	// Lens are the lengths of the views' whole arrays. They are filled in only if some view has hops.
	Lens []int
	// Bytes is the size of the views' footprints, once they have been tested for overlap.
	Bytes uint64
	Sizes Sizes
}

// Copy makes l a launch like from, in the memory that it has. It leaves out what only a GPU needs.
func (l *Launch) Copy(from *Launch) {
	l.Kernel, l.Place, l.Box, l.Bytes = from.Kernel, from.Place, from.Box, from.Bytes
	l.Cost, l.Flops, l.Accessed = from.Cost, from.Flops, from.Accessed
	l.Scalars, l.Views = append(l.Scalars[:0], from.Scalars...), append(l.Views[:0], from.Views...)
}

// Work estimates the operations in the whole launch.
func (l *Launch) Work() float64 { return l.Cost * l.Points() }

// Points counts the points of the box.
func (l *Launch) Points() float64 { return l.Box.Points(l.Kernel.Rank) }

// A Kernel is what the compiler knows about one fused loop nest.
type Kernel struct {
	Rank int
	// Of the Scalars, the first Deferred may be pending.
	Scalars, Deferred int
	Views             []ViewShape
	// Results is the number of words that each chunk's reductions fill.
	Results int
	// Combine folds a later chunk's results into an earlier one's, and Start turns zeros into results that would change nothing.
	Combine func(into, from []uint64)
	Start   func(into []uint64)
	// Rounds is set if the results depend on where the box is cut, and KeepsOrder if its parts must be combined in order.
	Rounds, KeepsOrder bool
	// Atomics is set if the order of the iterations may show in what they leave in memory.
	Atomics bool
	// Windows is set if the box is strips that share out work for the threads of one processor.
	Windows bool
	// Irregular is set when trip counts come from the data, so that Cost is a guess.
	Irregular bool
	// Ordered is set when the chunks must run one after another.
	Ordered bool
	// Fused is set when host code has a launch for each of the kernel's loops to fall back on.
	Fused bool
	// Untraced is set when the kernel may reach memory that no view describes.
	Untraced bool
	// Optional is set for host code that is worth a launch only if it would otherwise wait for other launches.
	Optional bool
	// Direct is set for a whole host loop, which only a GPU runs as one launch.
	Direct bool
	// Strands is set if each point is a strand, with much to do. Resumes is set if those finish the launch before, whose arrays have been tested.
	Strands, Resumes bool
	// Reach is nil if any point may use all of each view. With one, the kernel may be Blocked for the caches,
	// or Skewed: run tile by tile with its neighbours.
	Reach           *Reach
	Blocked, Skewed bool
	// Together is how many indices of each axis the machine code likes to have in one task, or 0.
	Together [MaxRank]int
	// Order lists the axes, counted from 1, as the machine code nests them. It is all 0 if they are in their own order.
	Order [MaxRank]int
	// Shortest lists views of slices. The least length in each goes to the machine code, after the Scalars.
	Shortest []int
	// GPU is nil if the kernel runs on the host whatever the device.
	GPU *GPUKernel
	// Go is the portable form.
	Go func(*Task)
	// Native runs its machine code, which the module holds. It is nil if there is none.
	Native func(m *Module, instructionSet int, task uintptr)
}

// A Module is the generated code of one package.
type Module struct {
	Path  string
	Sites []Site
	// Native runs the kernel with a number, from 1, on the task at an address. It is nil in builds without cgo.
	Native func(kernel, instructionSet int, task uintptr)
	// PTX holds kernels that were compiled ahead of time, by the Digest of their source.
	PTX map[string]string
}

// Traffic says what a kernel should do about memory.
type Traffic int

// Each includes the one before.
const (
	InCache Traffic = iota
	// FetchAhead is for arrays that outgrow the caches.
	FetchAhead
	// WriteAround the caches is for results that nothing reads soon.
	WriteAround
)

// A Task is one thread's piece of a launch. Generated C declares the same layout.
type Task struct {
	Box Box
	// The box is cut every Step indices along Axis into chunks, each with Words results.
	Axis, Step, Words int
	Traffic           Traffic
	// Exclusive has a bit for each of the first views, set if no other thread updates what this one sees
	// of it. All are set when there is no other thread.
	Exclusive uint64
	Scalars   *uint64
	Views     *View
	Partial   *uint64
	// Stop becomes non-zero on cancellation; long loops poll it.
	Stop  *uint32
	Fault Fault
}

// Scalar returns the bits of scalar argument i.
func (t *Task) Scalar(i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(t.Scalars), i*8))
}

// Pointer returns the base of view i.
func (t *Task) Pointer(i int) unsafe.Pointer {
	return (*View)(unsafe.Add(unsafe.Pointer(t.Views), uintptr(i)*unsafe.Sizeof(View{}))).Base
}

// SetResult stores word i of the chunk's results.
func (t *Task) SetResult(i int, bits uint64) {
	*(*uint64)(unsafe.Add(unsafe.Pointer(t.Partial), i*8)) = bits
}
