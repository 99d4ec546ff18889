// Package conflict finds two iterations of a par loop whose accesses of one scalar depend on their order.
// The code of sinter gen -conflicts runs each loop in order and tells a Watcher what it does.
package conflict

import (
	"sync"
	"unsafe"
)

// A Watcher follows one run of an outermost par loop, on one goroutine.
type Watcher struct {
	current *run
	shadow  shadow
	// made lists the allocations of the iterations under way.
	made []span
	// releases counts atomic updates.
	releases uint64
	found    Conflict
}

// A Conflict is two accesses, in plain Go's order, by different iterations of Loop.
type Conflict struct {
	Loop          *Site
	First, Second Access
}

// An Access is made by the iteration with these indices, outermost first.
type Access struct {
	*Site
	Iteration []int
}

var idleWatchers = sync.Pool{New: func() any { return new(Watcher) }}

// Start enters an outermost loop.
func Start(loop *Site) *Watcher {
	w := idleWatchers.Get().(*Watcher)
	w.current = &run{loop: loop}
	return w
}

// Enter enters a loop inside the current iteration.
func (w *Watcher) Enter(loop *Site) {
	w.current = &run{loop: loop, within: w.iteration(), madeBefore: len(w.made)}
}

// Next starts an iteration of the current loop.
func (w *Watcher) Next(index int) {
	if w.current.index, w.current.acquired = index, false; len(w.made) > w.current.madeBefore {
		w.forgetMade()
	}
}

// Leave ends the current loop. After the outermost, w must not be used.
func (w *Watcher) Leave() {
	w.forgetMade()
	w.current.finished, w.current.handovers = true, handovers{}
	if w.current = w.current.within.run; w.current == nil {
		w.shadow.reset()
		idleWatchers.Put(w)
	}
}

// forgetMade keeps scratch arrays from piling up in the shadow. Another iteration could find one only
// through a pointer that its maker wrote, and that is a conflict already.
func (w *Watcher) forgetMade() {
	for _, memory := range w.made[w.current.madeBefore:] {
		w.shadow.forget(memory)
	}
	w.made = w.made[:w.current.madeBefore]
}

// Made follows an allocation, which may be at the address of something dead.
func (w *Watcher) Made(base unsafe.Pointer, count int, size uintptr) {
	start := addressOf(base)
	memory := span{start, start + uintptr(max(count, 0))*size}
	w.shadow.forget(memory)
	w.made = append(w.made, memory)
}

// Access comes before an access of the scalar at addr, and returns false if that conflicts with an earlier one.
//
// The route says through which array addr was reached. Accesses by different routes never conflict,
// because arrays may overlap. Two writes, or two updates with one operator, do not if their details are equal.
func (w *Watcher) Access(site *Site, addr unsafe.Pointer, route, detail uint64) bool {
	access := record{site: site, by: w.iteration(), route: route, detail: detail, releases: w.releases}
	earlier := w.shadow.add(addressOf(addr), &access)
	if earlier != nil {
		w.found = Conflict{earlier.unorderedBy().loop, Access{earlier.site, earlier.by.indices()}, Access{site, access.by.indices()}}
	}
	if site.Kind == AtomicUpdate {
		w.release()
	}
	return earlier == nil
}

// Found returns the conflict for which Access returned false.
func (w *Watcher) Found() Conflict { return w.found }

func (w *Watcher) iteration() iteration { return iteration{w.current, w.current.index} }
