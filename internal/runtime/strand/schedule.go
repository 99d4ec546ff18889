package strand

import (
	"cmp"
	"slices"
)

const (
	// entryWords is a strand's part of the table that a round's memory starts with: where its header is, its top, and the end of its room.
	entryWords = 3
	// A launch sees at most mostFrames of a stack, and has room for as many again, or for spareFrames.
	mostFrames, spareFrames = 1 << 16, 32
	// Beyond drainWords in all, only the first strand runs, as plain Go would. Beyond overflowWords it is taken to have no end.
	drainWords, overflowWords = 1 << 24, 1 << 27
	// perIteration is the budget for each iteration that a strand has taken over, so that more of them make no more launches.
	perIteration = 128
	mostBudget   = 1 << 30
)

// A Schedule is what is left to do of one loop.
type Schedule struct {
	plan   *Plan
	policy Policy
	// strands are in plain Go's order. The first running of them are in the current round.
	strands []*strand
	running int
	// waiting counts the words that joins hold.
	waiting int
	budget  int
	// inOrder is set if there must never be more than one strand.
	inOrder bool
	rounds  int
}

type strand struct {
	header, frames Memory
	// hidden counts the words at the bottom of the stack that the current round does not see.
	hidden int
	// It is part number part of join, unless that is nil.
	join *join
	part int
}

// A join is the bottom of a stack, which waits for the strands that have shared out a loop.
type join struct {
	strand
	merge   int
	results []Memory
	pending int
}

// Start returns the schedule of a loop from lo up to hi, which forks at a point.
func Start(plan *Plan, policy Policy, point, lo, hi int) *Schedule {
	s := &Schedule{plan: plan, policy: policy, budget: policy.budget}
	if lo < hi {
		frame := plan.zeros(plan.Frame)
		frame.Words[pointWord], frame.Words[loWord], frame.Words[hiWord] = uint64(point), uint64(lo), uint64(hi)
		s.strands = []*strand{{header: plan.zeros(plan.Header), frames: frame}}
	}
	return s
}

// Resume returns the schedule of parents that have paused. Each has left a header in list, and then its place in the order of its launch.
func Resume(plan *Plan, policy Policy, list []uint64) *Schedule {
	s := &Schedule{plan: plan, policy: policy, budget: policy.budget, rounds: 1}
	records := slices.Collect(slices.Chunk(list, plan.Header+1))
	slices.SortFunc(records, func(a, b []uint64) int { return cmp.Compare(a[plan.Header], b[plan.Header]) })
	for _, record := range records {
		t := &strand{header: Memory{Words: record[:plan.Header]}.clone()}
		point := int(record[pointWord])
		if then := plan.Points[point].Then; then != 0 {
			t.frames = s.push(t.frames, t.header, then)
		}
		t.frames, s.strands = s.push(t.frames, t.header, point), append(s.strands, t)
	}
	return s
}

// push adds a frame for a point, with the variables of another frame or of a header.
func (s *Schedule) push(frames, like Memory, point int) Memory {
	frames = frames.plus(like.part(0, s.plan.Frame))
	frames.Words[frames.size()-s.plan.Frame+pointWord] = uint64(point)
	return frames
}

// KeepOrder says, after the first round, that the rest must run in plain Go's order too.
func (s *Schedule) KeepOrder() { s.inOrder = true }

// A Round is one launch.
type Round struct {
	// Strands is 0 once all have ended.
	Strands, Budget int
	// Words is the memory that it needs.
	Words      int
	Overflowed bool
}

// Plan decides the next round. The first has a single strand, to find out whether order matters.
func (s *Schedule) Plan() Round {
	words, before := s.waiting, len(s.strands)
	for _, t := range s.strands {
		words += t.frames.size()
	}
	taken := uint64(0)
	if s.rounds++; s.rounds > 1 && !s.inOrder && words <= drainWords {
		taken = s.split()
	}
	// Budgets grow with the time so far, which keeps both the launches and the idle time a small part of it.
	if s.rounds > 1 && len(s.strands) == before && s.policy.Mode != InGrid {
		s.budget = min(s.budget, mostBudget/4) * 4
	} else if s.rounds > 1 {
		s.budget = min(s.budget+s.budget/4+1, mostBudget)
	}
	if s.running = len(s.strands); words > drainWords {
		s.running = min(s.running, 1)
	}
	r := Round{Strands: s.running, Budget: s.budget, Words: entryWords * s.running, Overflowed: words > overflowWords}
	if s.policy.Mode != InGrid {
		r.Budget = max(r.Budget, int(min(taken, mostBudget/perIteration))*perIteration)
	}
	for _, t := range s.strands[:s.running] {
		t.hidden = max(t.frames.size()-mostFrames*s.plan.Frame, 0)
		r.Words += s.room(t)
	}
	return r
}

func (s *Schedule) room(t *strand) int {
	seen := t.frames.size() - t.hidden
	return s.plan.Header + seen + max(seen, spareFrames*s.plan.Frame)
}

// Load lays the round's strands out in m.
func (s *Schedule) Load(m Memory) {
	at := entryWords * s.running
	for i, t := range s.strands[:s.running] {
		seen, bottom := t.frames.part(t.hidden, t.frames.size()), at+s.plan.Header
		copy(m.Words[entryWords*i:], []uint64{uint64(at), uint64(bottom + seen.size()), uint64(at + s.room(t))})
		m.part(at, bottom).fill(t.header)
		m.part(bottom, m.size()).fill(seen)
		at += s.room(t)
	}
}

// Collect takes back what the round has left in m.
func (s *Schedule) Collect(m Memory) {
	left := s.strands[:0]
	for i, t := range s.strands {
		if i < s.running {
			at, top := int(m.Words[entryWords*i]), int(m.Words[entryWords*i+1])
			t.header.fill(m.part(at, top))
			t.frames = t.frames.part(0, t.hidden).plus(m.part(at+s.plan.Header, top))
		}
		for t != nil && t.frames.size() == 0 {
			t = s.end(t)
		}
		if t != nil {
			left = append(left, t)
		}
	}
	clear(s.strands[len(left):])
	s.strands = left
}

// end returns the strand that can go on now that t has ended, or nil.
func (s *Schedule) end(t *strand) *strand {
	j := t.join
	if j == nil {
		return nil
	}
	j.results[t.part] = t.header
	if j.pending--; j.pending > 0 {
		return nil
	}
	// The first part has had the variables themselves, and the others have started afresh.
	j.header, s.waiting = j.results[0], s.waiting-j.frames.size()
	for _, result := range slices.Backward(j.results[1:]) {
		if j.merge != 0 {
			j.frames = s.push(j.frames, result, j.merge)
		}
	}
	j.results = nil
	return &j.strand
}
