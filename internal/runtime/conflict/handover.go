package conflict

import (
	"cmp"
	"slices"
)

// handovers lets atomics order the plain accesses of a loop's iterations, as a lock or a count of arrivals does.
// That takes an atomic update after the first access, and the use of an atomic's result before the second.
// Whether a chain of atomics links the two is not traced, so a conflict may be missed but is never made up.
type handovers struct {
	// acquired is set once the current iteration has used an atomic's result.
	acquired bool
	// lastReleases has an entry for each iteration that made an atomic update, in order.
	lastReleases []release
}

type release struct {
	index  int
	number uint64
}

// releasedAfter reports whether an iteration made any but the first count atomic updates.
func (h *handovers) releasedAfter(index int, count uint64) bool {
	at, found := slices.BinarySearchFunc(h.lastReleases, index, func(r release, index int) int { return cmp.Compare(r.index, index) })
	return found && h.lastReleases[at].number > count
}

func (w *Watcher) release() {
	w.releases++
	for r := w.current; r != nil; r = r.within.run {
		if last := len(r.lastReleases) - 1; last >= 0 && r.lastReleases[last].index == r.index {
			r.lastReleases = r.lastReleases[:last]
		}
		r.lastReleases = append(r.lastReleases, release{r.index, w.releases})
	}
}

// Acquire follows an atomic operation whose result is used.
func (w *Watcher) Acquire() {
	for r := w.current; r != nil; r = r.within.run {
		r.acquired = true
	}
}
