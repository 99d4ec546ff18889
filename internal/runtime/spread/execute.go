package spread

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// drain runs the queue. No rank leaves it but at an agreement, whatever goes wrong there.
func (c *Call) drain() {
	if len(c.queue.jobs) == 0 {
		return
	}
	if c.world != nil {
		c.agree(beforeLaunches, 0)
	}
	c.nextEpoch()
	jobs := c.queue.take()
	for len(jobs) > 0 && c.isRunning() {
		if jobs[0].awaitsOperands() || c.world == nil && c.trouble.exists() {
			c.agree(forResults, 0)
			continue
		}
		steps := c.schedule(jobs)
		jobs, c.unsettled, c.room = jobs[len(steps):], true, c.roomFor(steps)
		for len(steps) > 0 {
			steps = steps[c.performSome(steps, len(jobs) == 0):]
		}
	}
	for _, j := range jobs {
		j.abandon()
	}
}

// performSome returns how many of the steps it has performed. last is set if no job comes after them.
func (c *Call) performSome(steps []step, last bool) int {
	edges := c.runInteriors(steps)
	for i := range max(len(edges), 1) {
		var rest []launch.Box
		if edges != nil {
			rest = edges[i]
		}
		if c.perform(&steps[i], rest); c.trouble.fault != nil && (!last || c.trouble.launch < steps[len(steps)-1].number) {
			// Other ranks would go on with what this one has failed to compute.
			c.tell(c.trouble.launch)
		}
	}
	return max(len(edges), 1)
}

// perform runs a step. Unless nil, rest is all that is left of this rank's part.
func (c *Call) perform(s *step, rest []launch.Box) {
	if s.rearranged {
		c.eachLocal(member.rearranged)
	}
	if c.Between.Add(s.between); !s.plan.isSplit() && s.Points() > 1 && !c.isMinor(s.job) {
		c.Unsplit.Add(1)
	}
	o := c.newOutcome(s.job, s.plan)
	for i, m := range c.members {
		m.outdate(s.intakes[i].all)
	}
	c.startMoves(s.moves, rest == nil)
	distant := c.lend(s)
	var late []func()
	for i := range s.plan.parts {
		if part := &s.plan.parts[i]; c.isLocal(part.member) && rest == nil {
			late = append(late, c.startPart(s, part, distant[part.member-c.first], o))
		}
	}
	c.finishMoves()
	c.receive(s)
	saved := c.saveZones(s)
	for _, finish := range late {
		finish()
	}
	for _, box := range rest {
		// An edge is not worth cutting up for the caches.
		edge := s.over(box)
		if edge.Bytes = 0; c.mayRun(s.job) {
			c.members[0].run(edge, new(gpu.Part), position{s.number, box.Lo})
		}
	}
	c.reclaim(s)
	changes := c.collectChanges(s.job, s.plan, saved)
	for i, m := range c.members {
		m.outdate(s.intakes[i].lost)
	}
	c.mergeZones(s.job, s.plan, saved, changes)
}

// startPart runs what it can of a part while its halos travel, and returns a function for the rest.
func (c *Call) startPart(s *step, whole *part, distant []gpu.Loan, o *outcome) func() {
	m, in := c.local(whole.member), &s.intakes[whole.member-c.first]
	zero := onHost(in.zero)
	run := func(piece *part, relayed []span) {
		l, memory := s.over(piece.box), &gpu.Part{Zero: zero}
		if zero = nil; c.hasDevices() {
			c.room.narrow(l, s, whole)
			memory.Read, memory.Written = onHost(s.memoryOf(piece.uses, false)), onHost(s.memoryOf(piece.uses, true))
			memory.Relayed, memory.Private = onHost(relayed), onHost(in.private)
			for _, a := range s.distant {
				memory.Distant, memory.Lookups = distant, append(memory.Lookups, slices.Index(s.arrayOf, a))
			}
		}
		if c.mayRun(s.job) {
			m.run(l, memory, position{s.number, piece.box.Lo})
		}
		o.add(whole.member, l)
	}
	pieces := c.piecesOf(s, whole, in.incoming)
	if pieces == nil {
		return func() { run(whole, in.relayed) }
	}
	run(&pieces[0], nil)
	return func() {
		// With the headers in them, the interior may have taken these from the host too soon.
		m.outdate(in.relayed)
		for i := 1; i < len(pieces); i++ {
			run(&pieces[i], in.relayed)
		}
	}
}

// memoryOf returns the addresses that some uses need, or write.
func (s *step) memoryOf(uses []use, written bool) (list []span) {
	for i, a := range s.arrays {
		if slices.Contains(s.distant, i) {
			continue
		} else if written {
			list = a.addresses(list, uses[i].written)
		} else {
			list = a.addresses(list, uses[i].needed)
		}
	}
	return list
}
