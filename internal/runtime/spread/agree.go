package spread

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// At an agreement the members put their results together and learn of each other's trouble. Ranks also compare what they are
// about to do, and send no message that an agreement has not covered: so ranks that differ meet here, and none waits for ever.

// An occasion is what an agreement comes before.
type occasion uint64

const (
	atBegin occasion = iota
	beforeLaunches
	forResults
	forHost
	forOther
	atEnd
)

// The words of a rank's record. The rest hold results, or at the beginning its speed.
const (
	occasionWord = iota
	numberWord
	digestWord
	flagsWord
	bytesWord
	resultsWord
)

// The flags.
const (
	troubled = 1 << iota
	crowded
	doubtful
	// failed is set by a rank whose function has.
	failed
)

func (c *Call) agree(why occasion, digest uint64) {
	var own [][]uint64
	for k := range c.members {
		var words []uint64
		for _, o := range c.outcomes {
			words = append(words, c.resultsOf(o, c.first+k)...)
		}
		own = append(own, words)
	}
	c.eachLocal(member.settle)
	if c.unsettled = false; c.world != nil {
		own = c.agreeWithRanks(why, digest, own[0])
	} else if t := c.trouble; t.err != nil {
		c.err = t.err
	} else if t.stopped || c.isStopped() {
		c.err = c.cancellation()
	} else {
		c.fault = cmp.Or(c.fault, t.fault)
	}
	c.resolve(own)
	if c.trouble = (trouble{err: c.trouble.err}); !c.isRunning() {
		for _, j := range c.queue.take() {
			j.abandon()
		}
	}
}

// resolve takes each member's results of all outcomes, or nil if there are none to be had.
func (c *Call) resolve(results [][]uint64) {
	at := 0
	for _, o := range c.outcomes {
		if results == nil {
			o.abandon()
			continue
		}
		o.resolve(func(member int) []uint64 { return results[member][at:][:o.Kernel.Results] })
		at += o.Kernel.Results
	}
	clear(c.outcomes)
	c.outcomes = c.outcomes[:0]
}

func (c *Call) agreeWithRanks(why occasion, digest uint64, words []uint64) (results [][]uint64) {
	own := mpi.Record{occasionWord: uint64(why), numberWord: uint64(c.met), digestWord: mix(c.digest, digest), bytesWord: c.unreported}
	if c.trouble.exists() || c.isStopped() {
		own[flagsWord] |= troubled
	}
	if c.failure != nil {
		own[flagsWord], own[digestWord] = own[flagsWord]|failed, mix(own[digestWord], digestOf(c.failure))
	}
	first := copy(own[resultsWord:], words)
	records := slices.Clone(c.world.Gather(own))
	differs, flags := -1, uint64(0)
	for rank, r := range records {
		if r[occasionWord] == mpi.Farewell {
			c.err = exited(rank, r)
			return nil
		} else if flags |= r[flagsWord]; differs < 0 && [flagsWord]uint64(r[:]) != [flagsWord]uint64(records[0][:]) {
			differs = rank
		}
	}
	together := !slices.ContainsFunc(records, func(r mpi.Record) bool {
		return r[numberWord] != own[numberWord] || occasion(r[occasionWord]) == atBegin
	})
	switch c.unreported = 0; {
	case !together:
		c.err = c.mismatch(records, differs)
		return nil
	case flags&troubled != 0:
		c.shareTrouble()
		if differs >= 0 && c.err == nil {
			c.settleDifference(records, differs, flags)
		}
		return nil
	case differs >= 0 && (flags&failed != 0 || !c.anyIsCrowded()):
		c.settleDifference(records, differs, flags)
		return nil
	}
	rest := c.gatherWords(words[first:])
	for rank, r := range records {
		results = append(results, append(r[resultsWord:][:first:first], rest[rank]...))
		c.Between.Add(int64(r[bytesWord]))
	}
	for _, o := range c.outcomes {
		c.Between.Add(int64(8 * o.Kernel.Results * len(o.members) * (c.Size() - 1)))
	}
	if differs >= 0 {
		c.resolve(results)
		c.goAlone()
	}
	return results
}

func exited(rank int, r mpi.Record) error {
	return fmt.Errorf("sinter: the ranks make different calls: rank %d has exited, with status %d", rank, r[mpi.StatusWord])
}

func (c *Call) settleDifference(records []mpi.Record, differs int, flags uint64) {
	if c.fault = nil; flags&failed == 0 {
		c.err = c.mismatch(records, differs)
		return
	}
	first := slices.IndexFunc(records, func(r mpi.Record) bool { return r[flagsWord]&failed != 0 })
	c.err = ErrorOfRank{c.world.Broadcast(first, c.failure)}
}

// gatherWords returns each rank's words, of which all have as many.
func (c *Call) gatherWords(own []uint64) [][]uint64 {
	if c.world == nil {
		return nil
	}
	all := make([][]uint64, c.Size())
	for chunk := range slices.Chunk(own, len(mpi.Record{})-1) {
		var record mpi.Record
		copy(record[1:], chunk)
		for rank, r := range c.world.Gather(record) {
			all[rank] = append(all[rank], r[1:][:len(chunk)]...)
		}
	}
	return all
}

// The kinds of trouble, the gravest last.
const (
	none = iota
	stoppedByOthers
	faulted
	cancelled
	timedOut
	broken
)

// shareTrouble gives every rank the gravest, and of faults the first.
func (c *Call) shareTrouble() {
	t := &c.trouble
	own := make([]uint64, 3+launch.MaxRank+launch.MaxFaultValues)
	switch err := c.ctx.Err(); {
	case t.err != nil:
		own[0] = broken
	case errors.Is(err, context.DeadlineExceeded):
		own[0] = timedOut
	case err != nil:
		own[0] = cancelled
	case t.fault != nil:
		own[0], own[1], own[2+launch.MaxRank] = faulted, uint64(t.launch), uint64(t.fault.Site)
		for axis, index := range t.start {
			// The offset keeps negative indices in order.
			own[2+axis] = uint64(index) + 1<<63
		}
		copy(own[3+launch.MaxRank:], t.fault.Values[:])
	case t.stopped || c.isStopped():
		own[0] = stoppedByOthers
	}
	all, worst := c.gatherWords(own), 0
	for rank, words := range all {
		if words[0] > all[worst][0] || words[0] == all[worst][0] && slices.Compare(words[1:2+launch.MaxRank], all[worst][1:2+launch.MaxRank]) < 0 {
			worst = rank
		}
	}
	switch words := all[worst]; words[0] {
	case broken:
		text := c.world.Broadcast(worst, fmt.Appendf(nil, "%v (rank %d)", t.err, worst))
		if c.err = errors.New(string(text)); worst == c.first {
			c.err = fmt.Errorf("%w (rank %d)", t.err, worst)
		}
	case timedOut:
		c.err = context.DeadlineExceeded
	case faulted:
		c.fault = &launch.Fault{Site: int(words[2+launch.MaxRank]), Values: [launch.MaxFaultValues]uint64(words[3+launch.MaxRank:])}
	default:
		c.err = context.Canceled
	}
}

// mismatch finds out what rank 0 and one that differs are doing. Every rank comes here from the same agreement.
func (c *Call) mismatch(records []mpi.Record, differs int) error {
	var own mpi.Record
	text := func(r *mpi.Record) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&r[1])), 8*(len(r)-1)) }
	copy(text(&own), c.name[max(len(c.name)-len(text(&own)), 0):])
	names := c.world.Gather(own)
	ours, theirs := bytes.TrimRight(text(&names[0]), "\x00"), bytes.TrimRight(text(&names[differs]), "\x00")
	for _, r := range records {
		process.catchUp(uint32(r[numberWord]))
	}
	if !bytes.Equal(ours, theirs) {
		return fmt.Errorf("sinter: the ranks make different calls: rank 0 calls %s, and rank %d calls %s", ours, differs, theirs)
	}
	return fmt.Errorf("sinter: the ranks make different calls: ranks 0 and %d call %s with different arguments, or take different paths in it", differs, ours)
}
