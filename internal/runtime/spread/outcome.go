package spread

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// An outcome is the results of a job, which the members have yet to put together.
type outcome struct {
	*job
	// members are those whose results count, in order. pieces are the launches of those in this process.
	members []int
	pieces  map[int][]*launch.Launch
}

func (c *Call) newOutcome(j *job, p *plan) *outcome {
	if j.Kernel.Results == 0 {
		return nil
	}
	o := &outcome{job: j, pieces: map[int][]*launch.Launch{}}
	for _, part := range p.parts {
		if o.members = append(o.members, part.member); p.cut.kind == onEach {
			break
		}
	}
	c.outcomes = append(c.outcomes, o)
	return o
}

func (o *outcome) add(member int, l *launch.Launch) {
	if o != nil {
		o.pieces[member] = append(o.pieces[member], l)
	}
}

// resultsOf waits for those of a member in this process. They change nothing if it has no part.
func (c *Call) resultsOf(o *outcome, member int) []uint64 {
	words := o.Kernel.Results
	total := make([]uint64, words)
	o.Kernel.Start(total)
	slices.SortFunc(o.pieces[member], func(a, b *launch.Launch) int { return slices.Compare(a.Box.Lo[:], b.Box.Lo[:]) })
	for _, l := range o.pieces[member] {
		c.local(member).await(l)
		o.Kernel.Combine(total, l.Scalars[:words])
	}
	return total
}

// resolve adds the members' results to the job's starting values, which earlier outcomes have settled.
func (o *outcome) resolve(of func(member int) []uint64) {
	total := o.Scalars[:o.Kernel.Results]
	for i := range total {
		if p := o.Pending[i]; p != nil {
			total[i] = p.Bits
		}
	}
	for _, member := range o.members {
		o.Kernel.Combine(total, of(member))
	}
	for i, p := range o.results {
		p.Bits, p.Done = total[i], true
	}
}
