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

// A Launch asks for one run of a kernel.
type Launch struct {
	Kernel *Kernel
	Box    Box
	// Cost estimates the operations at one point of the box. It depends on extents alone,
	// because it shapes the reduction tree.
	Cost    float64
	Scalars []uint64
	Views   []View
	// Bytes is the size of the views' footprints, once they have been tested for overlap.
	Bytes uint64
	// Results holds the reductions once the launch has run.
	Results []uint64
}

// A Kernel is what the compiler knows about one fused loop nest.
type Kernel struct {
	Rank    int
	Scalars int
	Views   []ViewShape
	// Results is the number of words that each chunk's reductions fill.
	Results int
	// Combine folds a later chunk's results into an earlier one's.
	Combine func(into, from []uint64)
	// Irregular is set when trip counts come from the data, so that Cost is a guess.
	Irregular bool
	// Ordered is set when the chunks must run one after another.
	Ordered bool
	// Go is the portable form.
	Go func(*Task)
	// Native is the kernel's number in its module's machine code, from 1; 0 if it has none.
	Native int
}

// A Module is the generated code of one package.
type Module struct {
	Sites []Site
	// Native runs a kernel on the task at an address. It is nil in builds without cgo.
	Native func(kernel, instructionSet int, task uintptr)
}

// A Task is one thread's piece of a launch. Generated C declares the same layout.
type Task struct {
	Box Box
	// The box is cut every Step indices along Axis into chunks, each with Words results.
	Axis, Step, Words int
	// Streaming is 1 if the launch's arrays outgrow the caches, so that it should fetch ahead
	// and write around them, and otherwise 0.
	Streaming int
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
