package conflict

import "slices"

// A run is one execution of a par loop.
type run struct {
	loop *Site
	// within is the iteration of the par loop around it. Its run is nil for the outermost.
	within   iteration
	index    int
	finished bool
	// madeBefore counts the allocations of the iterations around it.
	madeBefore int
	handovers
}

type iteration struct {
	run   *run
	index int
}

// unorderedBy returns the loop that lets r run beside the current iteration, or nil if r comes first in every order.
func (r *record) unorderedBy() *run {
	it := r.by
	// A finished loop has ended in a barrier, so what it did counts as done by the iteration around it.
	for it.run.finished {
		it = it.run.within
	}
	if it.index == it.run.index || it.run.acquired && it.run.releasedAfter(it.index, r.releases) {
		return nil
	}
	return it.run
}

// indices returns the index in each loop of the nest, outermost first.
func (it iteration) indices() []int {
	var all []int
	for ; it.run != nil; it = it.run.within {
		all = append(all, it.index)
	}
	slices.Reverse(all)
	return all
}
