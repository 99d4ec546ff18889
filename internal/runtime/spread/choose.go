package spread

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file chooses each launch's plan. Costs are in bytes moved.

const (
	// An operation counts as many bytes, so that a launch is split unless that moves far more than it saves.
	bytesPerOperation = 8
	// It counts as few in a minor launch: one under minorWork, or a small part of the call's largest. That goes where its data is.
	bytesPerMinorOperation = 0.25
	minorWork, minorShare  = 1 << 16, 1.0 / 16
	// messageBytes stands for the delay of any message, and leaves launches under about tinyWork unsplit.
	messageBytes, tinyWork = 256, 1 << 11
	// From wideBytes on, the device memory that a minor launch takes counts as wideWeight times as much traffic.
	wideBytes, wideWeight = 1 << 20, 4
	// lookAhead is how many of the launches in the queue are tried after each plan, not counting repeats.
	// Fewer are where that would price more than maxTriedSpans.
	lookAhead, maxTriedSpans = 12, 1 << 18

	maxSites, maxPlannedSpans = 1 << 11, 1 << 21
)

// A site is the launches that have one kernel, box and subscripts, and arrays of the same shapes.
type site struct {
	plans map[string]*plan
	inspection
	// Within an era: last is the plan in use, and price the most that it has moved since it was chosen. paid adds up all uses.
	era  uint64
	last *plan
	// reviewed is what uses was when the plan was last compared with others.
	uses, reviewed uint
	// lookedUp counts the bytes that have been read on other members in place of a copy.
	lookedUp    float64
	price, paid int64
}

type siteKey struct {
	kernel      *launch.Kernel
	description string
}

// describe sets the job's description: all that its plans depend on, except its kernel and what its arrays hold.
func (j *job) describe() {
	key := make([]byte, 0, 128)
	add := func(numbers ...int64) {
		for _, n := range numbers {
			key = binary.AppendVarint(key, n)
		}
	}
	for axis := range j.Kernel.Rank {
		add(int64(j.Box.Lo[axis]), int64(j.Box.Hi[axis]))
	}
	if add(int64(math.Float64bits(j.Cost))); j.Kernel.Reach != nil {
		for _, t := range j.Kernel.Reach.Terms {
			if t.Op == 's' || t.Op == 'p' {
				add(int64(j.Scalars[t.X]))
			}
		}
	}
	for view, a := range j.arrayOf {
		add(int64(a), int64(j.Sizes.Views[view].Overwritten))
	}
	for _, a := range j.arrays {
		if add(a.extent.lo, a.extent.hi, a.bytes); a.grid != nil {
			add(a.grid.Hi[:a.grid.Depth+1]...)
		}
	}
	j.description = string(key)
}

func (c *Call) siteOf(j *job) *site {
	key := siteKey{j.Kernel, j.description}
	s := c.sites[key]
	if s == nil {
		if len(c.sites) >= maxSites || c.plannedSpans > maxPlannedSpans {
			clear(c.sites)
			c.plannedSpans = 0
		}
		s = &site{plans: map[string]*plan{}}
		c.sites[key] = s
	}
	if s.era != c.era {
		s.era, s.last, s.uses, s.price, s.paid, s.lookedUp = c.era, nil, 0, 0, 0, 0
	}
	return s
}

// candidates lists the possible plans that are worth comparing.
func (c *Call) candidates(d *directory, j *job, s *site) (plans []*plan) {
	consider := func(cut cut) *plan {
		p := c.planFor(j, s, cut)
		if !p.impossible && !slices.Contains(plans, p) {
			plans = append(plans, p)
		}
		return p
	}
	canRepeat := c.world != nil && !j.Kernel.Atomics
	if j.Kernel.Rounds {
		if j.Work() < tinyWork && !j.Kernel.Irregular && !c.varied || consider(c.fixedCut(j)).impossible {
			consider(cut{kind: onOne})
		}
		return plans
	}
	anchors, minor := anchorsOf(j), c.isMinor(j)
	// worst is the most that another plan could save.
	worst := math.Inf(1)
	for _, cut := range c.cutsOf(j) {
		if !c.varied && len(plans) > 0 && c.leastOverhead(j, cut) > worst {
			continue
		}
		p := consider(cut.aligned(d, j, anchors))
		if p.impossible {
			continue
		} else if minor && !c.varied && p.merged+p.scattered == 0 {
			break
		}
		worst = min(worst, c.cost(d, j, p)-c.costOfWork(j, 0)+float64(p.repeated))
	}
	if !minor && !c.varied && slices.ContainsFunc(plans, func(p *plan) bool { return p.merged == 0 && float64(p.repeated) < j.Work() }) {
		return plans
	}
	consider(cut{kind: onOne})
	for i := range anchors {
		if home := anchors[i].homeAt(d, j.Box.Lo); home > 0 {
			consider(cut{kind: onOne, member: home})
		}
	}
	if canRepeat && (minor || c.varied || j.Points() == 1) {
		consider(cut{kind: onEach})
	}
	return plans
}

func cheapest(plans []*plan, cost func(*plan) float64) (best *plan, least float64) {
	for _, p := range plans {
		if c := cost(p); best == nil || c < least {
			best, least = p, c
		}
	}
	return best, least
}

// choose returns the plan for the first of jobs. It keeps to the last one, unless that has become dearer or the uses have doubled.
func (c *Call) choose(jobs []*job, s *site) (p *plan, price int64) {
	j, d := jobs[0], &c.directory
	c.checkInspected(j, s)
	if s.uses++; s.last != nil && !c.varied {
		if price := c.price(d, j, s.last); price <= s.price && s.uses < 2*s.reviewed {
			s.paid += price
			return s.last, price
		}
	}
	s.reviewed = s.uses
	plans := c.candidates(d, j, s)
	for c.inspectMore(j, s, plans[0]) {
		plans = c.candidates(d, j, s)
	}
	best := plans[c.executed*7/3%uint64(len(plans))]
	if len(plans) > 1 && !c.varied {
		best = c.compare(plans, jobs, s)
	}
	// What it takes to redistribute is paid once, and says nothing of the next use.
	price = c.price(d, j, best)
	if best != s.last {
		s.last, s.price = best, min(price, best.repeated+best.merged)
	} else {
		s.price = max(s.price, price)
	}
	price = min(price, s.price)
	s.paid += price
	return best, price
}

// compare also counts what each plan leaves for the next launches, and takes a site to go on for as long again as it has.
func (c *Call) compare(plans []*plan, jobs []*job, s *site) *plan {
	j, next, repeats := jobs[0], []repeated(nil), 0.25
	if s.paid > 0 {
		repeats += float64(s.uses - 1)
	}
	if !c.isMinor(j) {
		spans := 1
		for _, p := range plans {
			spans += p.spans * len(plans)
		}
		next = abridged(jobs[1:])
		tried := min(len(next), maxTriedSpans/spans)
		for _, later := range next[tried:] {
			if later.isRepeatOf(j) {
				repeats += later.times
			}
		}
		next = next[:tried]
	}
	best, _ := cheapest(plans, func(p *plan) float64 {
		return c.cost(&c.directory, j, p) + c.costAfter(j, p, next) + repeats*float64(p.repeated+p.merged+p.scattered)
	})
	return best
}

// A repeated job stands for itself and some later ones like it.
type repeated struct {
	*job
	times float64
}

func (j *job) isRepeatOf(other *job) bool { return j.Kernel == other.Kernel && j.Box == other.Box }

// abridged keeps the first two jobs with each kernel and box. The second finds the arrays as all later ones will.
func abridged(jobs []*job) (kept []repeated) {
	for _, j := range jobs {
		alike, last := 0, 0
		for i, earlier := range kept {
			if j.isRepeatOf(earlier.job) {
				alike, last = alike+1, i
			}
		}
		if alike == 2 {
			kept[last].times++
		} else if len(kept) < lookAhead {
			kept = append(kept, repeated{j, 1})
		}
	}
	return kept
}

// costAfter adds up the cheapest plans for the next jobs, on a copy of the directory.
func (c *Call) costAfter(j *job, p *plan, next []repeated) (total float64) {
	if len(next) == 0 {
		return 0
	}
	d := c.directory.clone()
	for _, later := range next {
		s := c.siteOf(later.job)
		if s.inspected != 0 {
			break
		}
		c.acquire(d, j, p, nil, func(int, run) {})
		c.release(d, j, p, func(int, run) {})
		var cost float64
		j = later.job
		p, cost = cheapest(c.candidates(d, j, s), func(p *plan) float64 { return c.cost(d, j, p) })
		total += cost * later.times
	}
	return total
}
