package spread

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// This file is for accelerators that can address each other. They copy from each other directly, and
// an array in which a launch only looks a few elements up stays where it is.

// distantShare is the most that lookups may add up to, as a share of the bytes that would otherwise be copied.
const distantShare = 0.05

// lookupsIn returns the bytes that a job reads of an array, if it could read them on other members, and otherwise 0.
func (c *Call) lookupsIn(j *job, p *plan, array int) float64 {
	view := slices.Index(j.arrayOf, array)
	if !c.peers || !p.isSplit() || j.Kernel.GPU.Blocked.Source != "" || slices.Contains(j.arrayOf[view+1:], array) {
		return 0
	}
	return j.Points() * float64(j.Kernel.Views[view].Lookups) * float64(j.Kernel.Views[view].ElemSize)
}

// chooseDistant returns the arrays of a step that are better read where they lie.
func (c *Call) chooseDistant(s *step) (distant []int) {
	for a := range s.arrays {
		lookups := c.lookupsIn(s.job, s.plan, a)
		if lookups == 0 {
			continue
		}
		spread := true
		c.directory.each(s.arrays[a].memory[0], func(r run) { spread = spread && r.holders != "" && r.source != fromNowhere })
		lacking := float64(c.priceOf(&c.directory, s.job, s.plan, a))
		// Lookups that go on for long enough pay for a copy too.
		if s.site.lookedUp += lookups; spread && (s.site.lookedUp <= distantShare*lacking || c.varied && lacking > 0 && c.executed%2 == 0) && c.canCompile() {
			distant = append(distant, a)
		} else {
			s.site.lookedUp = 0
		}
	}
	return distant
}

// An exposure is memory that its home lends to a member, or that the member has itself.
type exposure struct {
	span
	from, to int
	// distant is set if the member's kernel reads it in place.
	distant bool
}

// exposeDistant lists where each member finds the step's distant arrays.
func (c *Call) exposeDistant(s *step) {
	for _, a := range s.distant {
		for _, part := range s.plan.parts {
			c.directory.each(s.arrays[a].memory[0], func(r run) {
				from := int(r.home)
				if r.origin.used = true; r.holders.has(part.member) {
					from = part.member
				}
				s.exposures = append(s.exposures, exposure{r.span, from, part.member, true})
			})
		}
	}
}

// lend starts a step's copies between peers, and returns the loans that each member's kernel reads.
func (c *Call) lend(s *step) (distant [][]gpu.Loan) {
	distant = make([][]gpu.Loan, len(c.members))
	if len(s.exposures) == 0 {
		return distant
	}
	copied := make([][]gpu.Loan, len(c.members))
	for rest := s.exposures; len(rest) > 0; {
		first, count := rest[0], 0
		var memory []span
		for ; count < len(rest) && rest[count].from == first.from && rest[count].to == first.to && rest[count].distant == first.distant; count++ {
			memory = append(memory, rest[count].span)
		}
		list, lender := &copied[first.to], c.accelerators[first.from]
		if rest = rest[count:]; first.distant {
			list = &distant[first.to]
		}
		lender.do(func() error {
			loans, err := lender.Lend(onHost(normal(memory)))
			*list = append(*list, loans...)
			return err
		})
	}
	for i := range s.plan.parts {
		if part := &s.plan.parts[i]; len(copied[part.member]) > 0 {
			l := s.over(part.box)
			c.room.narrow(l, s, part)
			c.accelerators[part.member].do(func() error { return c.accelerators[part.member].Place(l) })
		}
	}
	for _, a := range c.accelerators {
		a.do(a.Mark)
	}
	for m, a := range c.accelerators {
		if slices.SortFunc(distant[m], func(p, q gpu.Loan) int { return cmp.Compare(p.Lo, q.Lo) }); len(copied[m]) > 0 {
			a.do(func() error { return a.Borrow(copied[m]) })
		}
	}
	return distant
}

func sortExposures(all []exposure) {
	order := map[bool]int{true: 1}
	slices.SortStableFunc(all, func(p, q exposure) int { return cmp.Or(p.from-q.from, p.to-q.to, order[p.distant]-order[q.distant]) })
}

// receive makes the launches that follow wait for the copies.
func (c *Call) receive(s *step) {
	for i := 0; i < len(c.accelerators) && len(s.exposures) > 0; i++ {
		c.accelerators[i].do(c.accelerators[i].Received)
	}
}

// reclaim keeps each member from changing what it has lent until the others have done with that.
func (c *Call) reclaim(s *step) {
	if len(s.exposures) == 0 {
		return
	}
	borrowers := make([][]*gpu.Call, len(c.members))
	for _, x := range s.exposures {
		if to := c.accelerators[x.to].Call; x.from != x.to && !slices.Contains(borrowers[x.from], to) {
			borrowers[x.from] = append(borrowers[x.from], to)
		}
	}
	for _, a := range c.accelerators {
		a.do(a.Mark)
	}
	for m, a := range c.accelerators {
		a.do(func() error { return a.Reclaim(borrowers[m]) })
	}
}
