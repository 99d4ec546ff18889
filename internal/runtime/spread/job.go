package spread

import (
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// A job is a launch in the queue.
type job struct {
	launch.Launch
	number      uint32
	description string
	// arrayOf numbers the array of each view, or is -1 for one that is not used.
	arrays  []*array
	arrayOf []int
	// results stand for the launch's. rearranged is set if headers may have changed since the job before.
	results    []*launch.Pending
	rearranged bool
}

type viewKey struct {
	shape  *launch.ViewShape
	base   unsafe.Pointer
	lo, hi int
}

// maxRemembered bounds the arrays that a call remembers, with their rows and whether they are in the directory.
const maxRemembered = 256

func (c *Call) newJob(l *launch.Launch) *job {
	j := &job{Launch: *l}
	j.Scalars, j.Pending, j.Views, j.Lens = slices.Clone(l.Scalars), slices.Clone(l.Pending), slices.Clone(l.Views), nil
	j.Sizes.Views, j.Sizes.Locals = slices.Clone(l.Sizes.Views), slices.Clone(l.Sizes.Locals)
	j.arrays, j.arrayOf = c.arraysOf(l)
	j.describe()
	return j
}

// arraysOf takes as one array the views that the kernel allows to be the same, and that are.
func (c *Call) arraysOf(l *launch.Launch) (arrays []*array, arrayOf []int) {
	shapes := l.Kernel.Views
	isUsed := func(i int) bool {
		return !shapes[i].Idle && l.Views[i].Base != nil && l.Views[i].Lo < l.Views[i].Hi && shapes[i].ElemSize > 0
	}
	arrayOf = slices.Repeat([]int{-1}, len(l.Views))
	for i, v := range l.Views {
		if arrayOf[i] >= 0 || !isUsed(i) {
			continue
		}
		shape := &shapes[i]
		for k := i; k < len(l.Views); k++ {
			if k == i || isUsed(k) && shape.Class != 0 && shapes[k].Class == shape.Class && l.Views[k].Base == v.Base {
				arrayOf[k], v.Lo, v.Hi = len(arrays), min(v.Lo, l.Views[k].Lo), max(v.Hi, l.Views[k].Hi)
				shape = wider(shape, &shapes[k])
			}
		}
		arrays = append(arrays, c.arrayOf(v, shape))
	}
	return arrays, arrayOf
}

// wider returns a shape that follows each slice as far as either does.
func wider(a, b *launch.ViewShape) *launch.ViewShape {
	for i, hop := range b.Hops {
		if hop.Count == launch.ToCap && a.Hops[i].Count != launch.ToCap {
			both := *a
			both.Hops = slices.Clone(a.Hops)
			both.Hops[i].Count, a = launch.ToCap, &both
		}
	}
	return a
}

func (c *Call) arrayOf(v launch.View, shape *launch.ViewShape) *array {
	key := viewKey{shape, v.Base, v.Lo, v.Hi}
	if c.remembered[key] == nil {
		if len(c.remembered) == maxRemembered {
			clear(c.remembered)
		}
		c.remembered[key] = newArray(v, shape)
	}
	return c.remembered[key]
}

// writers returns the views through which the job writes an array.
func (j *job) writers(array int) (views []int) {
	for i, a := range j.arrayOf {
		if a == array && j.Kernel.Views[i].Written {
			views = append(views, i)
		}
	}
	return views
}

// awaitsOperands reports whether the kernel needs a result that is not yet known. The start of its own is needed only afterwards.
func (j *job) awaitsOperands() (waits bool) {
	for i := j.Kernel.Results; i < len(j.Pending); i++ {
		if p := j.Pending[i]; p != nil && p.Done {
			j.Scalars[i], j.Pending[i] = p.Bits, nil
			j.describe()
		} else if p != nil {
			waits = true
		}
	}
	return waits
}

// over returns the job as a launch over a box, whose results start from nothing.
func (j *job) over(box launch.Box) *launch.Launch {
	l := j.Launch
	l.Box, l.Bytes = box, uint64(float64(j.Bytes)*box.Points(j.Kernel.Rank)/j.Points())
	l.Scalars, l.Pending = slices.Clone(j.Scalars), make([]*launch.Pending, len(j.Pending))
	if words := j.Kernel.Results; words > 0 {
		clear(l.Scalars[:words])
		j.Kernel.Start(l.Scalars)
	}
	return &l
}

func (j *job) abandon() {
	for _, p := range j.results {
		p.Done = true
	}
}
