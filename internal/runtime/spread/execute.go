package spread

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// drain runs the queue. Under MPI it is one passage that no rank leaves early, whatever goes wrong there.
func (c *Call) drain() {
	if len(c.queue.jobs) == 0 {
		return
	}
	if c.world != nil {
		c.agree(beforeLaunches, 0)
	}
	c.nextEpoch()
	jobs := c.queue.take()
	for i, j := range jobs {
		if j.awaitsOperands() && c.isRunning() || c.world == nil && c.trouble.exists() {
			c.agree(forResults, 0)
			j.awaitsOperands()
		}
		if !c.isRunning() {
			j.abandon()
			continue
		}
		c.execute(jobs[i:])
		if c.world != nil && c.trouble.fault != nil && i < len(jobs)-1 {
			c.tell(c.trouble.launch)
		}
	}
}

func (j *job) abandon() {
	for _, p := range j.results {
		p.Done = true
	}
}

// acquire makes each member a holder of what it needs, and shows lacks what that changes.
func (c *Call) acquire(d *directory, j *job, p *plan, lacks func(member int, r run)) {
	for i, a := range j.arrays {
		for k := range p.parts {
			member := p.parts[k].member
			a.byAddress(p.parts[k].uses[i].needed, func(s segment) {
				d.update(s.span, func(r run) state {
					if r.origin.used = true; r.holders.has(member) {
						return r.state
					}
					if lacks(member, r); r.holders == "" {
						r.home = int32(member)
					}
					r.holders = r.holders.with(member)
					return r.state
				})
			})
		}
	}
}

// release makes each member the only holder of what it writes, and shows loses what that was.
func (c *Call) release(d *directory, j *job, p *plan, loses func(writer int, r run)) {
	claim := func(a *array, places spans, writer, home int, holders set) {
		a.byAddress(places, func(s segment) {
			d.update(s.span, func(r run) state {
				loses(writer, r)
				r.holders, r.home, r.source, r.compared = holders, int32(home), fromHome, true
				return r.state
			})
		})
	}
	for i, a := range j.arrays {
		if p.cut.kind == onEach {
			claim(a, p.parts[0].uses[i].written, c.first, 0, c.everyone)
			continue
		}
		for _, part := range p.parts {
			claim(a, part.uses[i].written, part.member, part.member, c.only[part.member])
		}
	}
	for _, z := range p.zones {
		claim(j.arrays[z.array], z.places, z.keeper, z.keeper, c.only[z.keeper])
	}
}

// An intake is what a member in this process lacks for a launch.
type intake struct {
	// Of all that, some is relayed from other members and some is to be cleared.
	all, relayed, zero []span
	// private is the memory that is the call's own, of which no mirror need come back.
	private []span
}

func (c *Call) execute(jobs []*job) {
	j := jobs[0]
	if c.epoch++; j.rearranged {
		c.eachLocal(member.rearranged)
	}
	s := c.siteOf(j)
	p := c.choose(jobs, s)
	if c.executed++; !p.isSplit() && j.Points() > 1 && !c.isMinor(j) {
		c.Unsplit.Add(1)
	}
	c.unsettled = true
	c.clearZones(j, p)
	intakes, moves := c.prepare(j, p)
	o := c.newOutcome(j, p)
	c.startMoves(moves)
	var late []func()
	for i := range p.parts {
		if part := &p.parts[i]; c.isLocal(part.member) {
			late = append(late, c.startPart(j, s, p, part, &intakes[part.member-c.first], o))
		}
	}
	c.finishMoves()
	saved := c.saveZones(j, p, intakes)
	for _, rest := range late {
		rest()
	}
	changes := c.collectChanges(j, p, saved)
	c.recordWrites(j, p)
	c.mergeZones(j, p, saved, changes)
}

// prepare returns what each member in this process lacks, and the moves that involve them.
func (c *Call) prepare(j *job, p *plan) (intakes []intake, moves []move) {
	intakes = make([]intake, len(c.members))
	c.acquire(&c.directory, j, p, func(member int, r run) {
		// Kept arrays belong to the members, even while the host happens to have them too.
		relayed := r.source == fromHome || r.source == fromHost && c.world == nil && r.origin.kept && r.holders != ""
		if relayed {
			c.Between.Add(r.size())
		}
		if r.source == fromHome && (c.isLocal(member) || c.isLocal(int(r.home))) {
			moves = append(moves, move{r, member})
		}
		if !c.isLocal(member) {
			return
		}
		in := &intakes[member-c.first]
		if in.all = append(in.all, r.span); relayed {
			in.relayed = append(in.relayed, r.span)
		} else if r.source == fromNowhere && (c.hasDevices() || r.origin.dirty) {
			in.zero = append(in.zero, r.span)
		}
	})
	return intakes, moves
}

// startPart runs what it can of a part while its halos travel, and returns a function for the rest.
func (c *Call) startPart(j *job, s *site, p *plan, whole *part, in *intake, o *outcome) func() {
	m := c.local(whole.member)
	c.survey(j, whole, in)
	m.outdate(in.all)
	run := func(piece *part, relayed []span) {
		l, memory := j.over(piece.box), &gpu.Part{Zero: onHost(in.zero)}
		if in.zero = nil; c.hasDevices() {
			j.narrow(l, whole)
			memory.Read, memory.Written = onHost(j.memoryOf(piece.uses, false)), onHost(j.memoryOf(piece.uses, true))
			memory.Relayed, memory.Private = onHost(relayed), onHost(in.private)
			memory.Read = append(memory.Read, memory.Relayed...)
		}
		if c.mayRun(j) {
			m.run(l, memory, position{j.number, piece.box.Lo})
		}
		o.add(whole.member, l)
	}
	pieces := c.piecesOf(j, s, p, whole, normal(slices.Clone(in.relayed)))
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

// survey finds the call's own arrays among those of a part, and readies the host's pages for the ones that are new.
func (c *Call) survey(j *job, part *part, in *intake) {
	for i, a := range j.arrays {
		for _, places := range []spans{part.uses[i].needed, part.uses[i].written} {
			a.byAddress(places, func(s segment) {
				c.directory.each(s.span, func(r run) {
					if r.origin.owner == nil && !r.origin.made {
						return
					} else if whole := r.origin.memory[0]; c.hasDevices() && !slices.Contains(in.private, whole) {
						in.private = append(in.private, whole)
					} else if !c.hasDevices() && r.source == fromNowhere {
						adviseHugePages(r.span)
					}
				})
			})
		}
	}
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

// narrow cuts l's views down to the elements that a part uses.
func (j *job) narrow(l *launch.Launch, part *part) {
	l.Views = slices.Clone(l.Views)
	for view, a := range j.arrayOf {
		v := &l.Views[view]
		if v.Lo = v.Hi; a >= 0 {
			v.Lo, v.Hi = j.arrays[a].elementsAt(normal([]span{part.uses[a].needed.hull(), part.uses[a].written.hull()}).hull())
		}
	}
}

func (c *Call) recordWrites(j *job, p *plan) {
	lost := make([][]span, len(c.members))
	c.release(&c.directory, j, p, func(writer int, r run) {
		r.origin.used, r.origin.version = true, c.version()
		for i := range lost {
			if member := c.first + i; member != writer && r.holders.has(member) && c.hasDevices() {
				lost[i] = append(lost[i], r.span)
			}
		}
	})
	for i, m := range c.members {
		m.outdate(lost[i])
	}
}
