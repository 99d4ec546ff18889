package spread

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/memory"
)

// This file turns jobs into steps. The directory then shows the state after them, so they must all be performed.

// A step is a job with its plan, and what this process has to do for it.
type step struct {
	*job
	site *site
	plan *plan
	// intakes go with the members in this process. moves involve those, and are in the order in which ranks send them.
	intakes []intake
	moves   []move
	// exposures take the place of moves between peers. distant lists the arrays that stay where they are.
	exposures []exposure
	distant   []int
	// between and price are what it adds to the group's count and to its site's.
	between, price int64
}

// An intake is what changes for a member.
type intake struct {
	// Of all that it lacks, some is relayed from other members and some is to be cleared.
	all, zero []span
	relayed   spans
	// incoming is that and what is copied from peers.
	incoming spans
	// private is the memory that is the call's own, of which no mirror need come back. lost is what others then write.
	private, lost []span
}

// maxPeriod is the most launches in a time step that is recognised as one.
const maxPeriod = 16

// schedule returns steps for the first job and those after it, up to one that needs a result.
func (c *Call) schedule(jobs []*job) (steps []step) {
	count := 1
	for count < len(jobs) && !jobs[count].awaitsOperands() {
		count++
	}
	for len(steps) < count {
		period := periodOf(steps, jobs[len(steps):count])
		if period == 0 {
			steps = append(steps, c.newStep(jobs[len(steps):]))
		}
		for range period {
			again := steps[len(steps)-period]
			again.job, again.site.paid = jobs[len(steps)], again.site.paid+again.price
			again.site.uses++
			steps = append(steps, again)
		}
	}
	return steps
}

// periodOf returns how many of the next jobs repeat the last steps, if those repeat the ones before. One round of
// such steps leaves each byte as the round before did, so all later rounds are the second again, and need no planning.
func periodOf(steps []step, next []*job) int {
	for period := 1; period <= min(maxPeriod, len(steps)/2, len(next)); period++ {
		last, before := steps[len(steps)-period:], steps[len(steps)-2*period:]
		repeats := true
		for i := 0; i < period && repeats; i++ {
			s := &last[i]
			repeats = s.plan == before[i].plan && len(s.plan.zones)+len(s.distant)+len(before[i].distant) == 0 && s.plan.inspected == 0 && s.isLike(before[i].job) && s.isLike(next[i])
		}
		if repeats {
			return period
		}
	}
	return 0
}

// isLike reports whether two jobs use the same memory in the same way.
func (j *job) isLike(other *job) bool {
	sameRows := func(a, b *array) bool { return a == b || len(a.shape.Hops) == 0 }
	return j.Kernel == other.Kernel && slices.Equal(j.Views, other.Views) && slices.EqualFunc(j.arrays, other.arrays, sameRows) && j.description == other.description
}

func (c *Call) newStep(jobs []*job) step {
	j := jobs[0]
	c.epoch++
	s := step{job: j, site: c.siteOf(j), intakes: make([]intake, len(c.members))}
	s.plan, s.price = c.choose(jobs, s.site)
	c.executed++
	c.clearZones(j, s.plan)
	s.distant = c.chooseDistant(&s)
	c.acquire(&c.directory, j, s.plan, s.distant, func(member int, r run) { c.lacks(&s, member, r) })
	c.exposeDistant(&s)
	sortMoves(s.moves)
	sortExposures(s.exposures)
	for i := range s.plan.parts {
		if part := &s.plan.parts[i]; c.isLocal(part.member) {
			in := &s.intakes[part.member-c.first]
			in.relayed = normal(in.relayed)
			in.incoming = union(normal(in.incoming), in.relayed)
			c.survey(j, part, in)
		}
	}
	c.release(&c.directory, j, s.plan, func(writer int, r run) {
		r.origin.used, r.origin.version = true, c.version()
		for i := range c.accelerators {
			if member := c.first + i; member != writer && r.holders.has(member) {
				s.intakes[i].lost = append(s.intakes[i].lost, r.span)
			}
		}
	})
	return s
}

func (c *Call) lacks(s *step, member int, r run) {
	// Kept arrays belong to the members, even while the host happens to have them too.
	relayed := r.source == fromHome || r.source == fromHost && c.world == nil && r.origin.kept && r.holders != ""
	if relayed {
		s.between += r.size()
	}
	// A peer copies while the home's kernel runs, which in a zone would change the old values.
	if r.source == fromHome && c.peers && len(s.plan.zones) == 0 && !r.origin.holdsPointers() {
		s.exposures = append(s.exposures, exposure{span: r.span, from: int(r.home), to: member})
		s.intakes[member].incoming = append(s.intakes[member].incoming, r.span)
		return
	} else if r.source == fromHome && (c.isLocal(member) || c.isLocal(int(r.home))) {
		s.moves = append(s.moves, move{r, member})
	}
	if !c.isLocal(member) {
		return
	}
	in := &s.intakes[member-c.first]
	if in.all = append(in.all, r.span); relayed {
		in.relayed = append(in.relayed, r.span)
	} else if r.source == fromNowhere && (c.hasDevices() || r.origin.dirty) {
		in.zero = append(in.zero, r.span)
	}
}

// acquire makes each member a holder of what it needs of all but the distant arrays, and shows lacks what that changes.
func (c *Call) acquire(d *directory, j *job, p *plan, distant []int, lacks func(member int, r run)) {
	for i, a := range j.arrays {
		for k := 0; k < len(p.parts) && !slices.Contains(distant, i); k++ {
			member := p.parts[k].member
			a.inOrder(p.parts[k].uses[i].needed, func(s segment) {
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
		a.inOrder(places, func(s segment) {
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

// survey finds the call's own arrays among those of a part, and readies the host's pages for the ones that are new.
func (c *Call) survey(j *job, part *part, in *intake) {
	for i, a := range j.arrays {
		for _, places := range []spans{part.uses[i].needed, part.uses[i].written} {
			a.inOrder(places, func(s segment) {
				c.directory.each(s.span, func(r run) {
					if r.origin.owner == nil && !r.origin.made {
						return
					} else if whole := r.origin.memory[0]; c.hasDevices() && !slices.Contains(in.private, whole) {
						in.private = append(in.private, whole)
					} else if !c.hasDevices() && r.source == fromNowhere {
						memory.AdviseHugePages(r.bytes())
					}
				})
			})
		}
	}
}
