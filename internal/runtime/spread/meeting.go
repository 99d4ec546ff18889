package spread

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// This file matches a call with those of the other ranks, by their order. Goroutines have none that all ranks share,
// so a call that overlaps another, or turns out to differ while they are about, runs on each rank alone.

// process is what all the devices of a rank have in common.
var process rank

type rank struct {
	sync.Mutex
	calls uint32
	// depth counts the calls that owner has in progress with the other ranks. It stays the last to have had any.
	owner string
	depth int
	// crowded is set for good once calls have overlapped here, and wary once all ranks know that of one.
	crowded, wary bool
}

// begin numbers a call, and reports whether it may meet the other ranks, and whether it comes from another goroutine than the last that did.
func (r *rank) begin(world *mpi.World) (number uint32, may, newcomer bool) {
	caller := Goroutine()
	r.Lock()
	defer r.Unlock()
	r.calls++
	if world.SetProgress(r.calls, true); r.depth > 0 && r.owner != caller {
		r.crowded = true
		return r.calls, false, true
	}
	newcomer, r.owner, r.depth = r.owner != caller, caller, r.depth+1
	return r.calls, true, newcomer
}

// end tells the agent how many calls there have been, in case the program now exits.
func (r *rank) end(world *mpi.World) {
	r.Lock()
	defer r.Unlock()
	r.depth--
	world.SetProgress(r.calls, r.depth > 0)
}

func (r *rank) catchUp(number uint32) {
	r.Lock()
	defer r.Unlock()
	r.calls = max(r.calls, number)
}

func (r *rank) isCrowded() bool {
	r.Lock()
	defer r.Unlock()
	return r.crowded
}

// Goroutine returns the words that name the running one in a stack trace.
func Goroutine() string {
	var trace [32]byte
	name, _, _ := bytes.Cut(trace[:runtime.Stack(trace[:], false)], []byte(" ["))
	return string(name)
}

// meeting is what a call has to do with the other ranks.
type meeting struct {
	// ranks is set if it has met them, as the call numbered met. Neither changes, so other goroutines may read them.
	ranks  *mpi.World
	met    uint32
	name   string
	listen func()
	// digest sums up its launches. doubtful is set if it may be paired with another goroutine's, so that all of its arrays count.
	digest   uint64
	doubtful bool
	// unreported counts the bytes that have come and that only this rank knows of.
	unreported uint64
	failure    []byte
}

func (c *Call) meet(name string) {
	number, may, newcomer := process.begin(c.world)
	if !may {
		c.Group = c.alone
		return
	}
	c.ranks, c.met, c.number, c.name, c.listen = c.world, number, number, name, c.hear
	c.enter()
	own := mpi.Record{occasionWord: uint64(atBegin), numberWord: uint64(number), digestWord: c.digestOfCall(), resultsWord: math.Float64bits(c.speeds[c.first])}
	if newcomer {
		own[flagsWord] |= doubtful
	}
	for again := true; again; {
		if process.isCrowded() {
			own[flagsWord] |= crowded
		}
		again = c.compareBeginnings(slices.Clone(c.world.Gather(own)))
	}
	if c.world != nil {
		c.world.Listen(&c.listen)
	}
}

// compareBeginnings reports whether this rank must wait for others that are behind.
func (c *Call) compareBeginnings(records []mpi.Record) (again bool) {
	differs, flags, latest, begin := -1, uint64(0), uint64(0), true
	for rank, r := range records {
		if r[occasionWord] == mpi.Farewell && r[mpi.CallsWord] >= uint64(c.met) {
			c.goAloneAtOnce()
			return false
		} else if r[occasionWord] == mpi.Farewell {
			c.err = exited(rank, r)
			return false
		} else if differs < 0 && [flagsWord]uint64(r[:]) != [flagsWord]uint64(records[0][:]) {
			differs = rank
		}
		flags, latest, begin = flags|r[flagsWord], max(latest, r[numberWord]), begin && occasion(r[occasionWord]) == atBegin
	}
	switch {
	case !begin:
		c.err = c.mismatch(records, differs)
	case slices.ContainsFunc(records, func(r mpi.Record) bool { return r[numberWord] != latest }):
		// A rank that is ahead has run this call alone.
		if uint64(c.met) == latest {
			return true
		}
		c.goAloneAtOnce()
	case differs >= 0 && flags&crowded == 0 && !c.anyIsCrowded():
		c.err = c.mismatch(records, differs)
	case differs >= 0:
		c.goAlone()
	default:
		for rank, r := range records {
			c.speeds[rank] = math.Float64frombits(r[resultsWord])
		}
		if process.wary = process.wary || flags&crowded != 0; process.wary {
			c.gatherAll(c.reachable())
		}
		c.doubtful = flags&doubtful != 0 || process.wary
	}
	return false
}

// anyIsCrowded asks the ranks, once the goroutines that were started with this call's have had time to show up.
func (c *Call) anyIsCrowded() bool {
	const straggling = 50 * time.Millisecond
	if !process.wary {
		time.Sleep(straggling)
		own := map[bool]uint64{true: crowded}[process.isCrowded()]
		process.wary = slices.ContainsFunc(c.gatherWords([]uint64{own}), func(words []uint64) bool { return words[0] != 0 })
	}
	return process.wary
}

// gatherAll gives every rank all of some memory, which the directory then forgets.
func (c *Call) gatherAll(memory spans) {
	c.gather(c.staleIn(memory))
	c.clearOnHost(memory)
	c.untrack(memory)
	c.notePartitioned()
}

// goAlone parts from the other ranks, which do the same. All that has run so far was the same on each.
func (c *Call) goAlone() {
	var temporaries []run
	c.directory.each(everywhere, func(r run) {
		if r.origin.owner == c {
			temporaries = append(temporaries, r)
		}
	})
	c.gatherAll(c.directory.find(func(s state) bool { return s.origin.owner == nil || s.origin.owner == c }))
	c.goAloneAtOnce()
	c.enter()
	for _, r := range temporaries {
		c.directory.update(r.span, func(run) state { return state{origin: r.origin, shift: r.shift} })
	}
	for _, j := range c.queue.jobs {
		for _, a := range j.arrays {
			a.trackedAt = 0
			c.enterArray(a)
		}
	}
	clear(c.remembered)
}

func (c *Call) goAloneAtOnce() {
	c.leave()
	c.part()
	c.Group = c.alone
}

// part ends the call's dealings with the other ranks.
func (c *Call) part() {
	if c.world == nil {
		return
	}
	c.world.Ignore(&c.listen)
	process.end(c.world)
}

// hear stops the launches that another rank has given up.
func (c *Call) hear() {
	switch notice := c.ranks.Heard(); {
	case notice.Call != c.met:
	case notice.After == 0:
		atomic.StoreUint32(c.hostStop, 1)
		c.Stop()
	case c.running.Load() > notice.After:
		c.eachLocal(member.stop)
	}
}
