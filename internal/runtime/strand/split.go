package strand

import "math"

func (s *Schedule) frame(t *strand, at int) (Memory, Point) {
	frame := t.frames.part(at, at+s.plan.Frame)
	return frame, s.plan.Points[frame.Words[pointWord]]
}

// split makes more strands, and returns the most iterations of a fork that any of them has taken over.
// Pieces that are about to run are cut to one size. Then, if strands are still few, each gives away its oldest forks, which hold the most work.
func (s *Schedule) split() (taken uint64) {
	var children float64
	for _, t := range s.strands {
		if frame, point := s.frame(t, t.frames.size()-s.plan.Frame); point.Piece {
			children += float64(frame.iterations())
		}
	}
	var all []*strand
	for _, t := range s.strands {
		var others []*strand
		for at, wanted := 0, (s.policy.forks-1)/len(s.strands); at < t.frames.size(); at += s.plan.Frame {
			frame, point := s.frame(t, at)
			n, busy, parts := frame.iterations(), at+s.plan.Frame < t.frames.size(), uint64(0)
			switch {
			case point.Piece && !busy:
				size := max(children/float64(s.policy.pieces), float64(frame.Words[grainWord]), 1)
				parts = uint64(math.Ceil(float64(n) / size))
			case point.Fork && busy:
				parts = min(n, uint64(wanted)) + 1
			case point.Fork:
				parts = min(n, uint64(wanted)+1)
			}
			if parts < 2 {
				continue
			}
			if point.Fork {
				taken, wanted = max(taken, n/parts), wanted-int(parts-1)
			}
			others, at = append(s.share(t, at, parts), others...), -s.plan.Frame
		}
		all = append(append(all, t), others...)
	}
	s.strands = all
	return taken
}

// share cuts the range of the frame at a place in t's stack into parts. It keeps the first, and the rest are returned.
// If t is in the middle of an earlier iteration, that may be all of its part.
func (s *Schedule) share(t *strand, at int, parts uint64) (others []*strand) {
	frame, point := s.frame(t, at)
	j := &join{strand: strand{frames: t.frames.part(0, at), join: t.join, part: t.part}, merge: point.Merge, results: make([]Memory, parts), pending: int(parts)}
	lo, n, above := frame.Words[loWord], frame.iterations(), t.frames.part(at+s.plan.Frame, t.frames.size())
	s.waiting += at
	withPart := func(part uint64) Memory {
		// Later parts take the remainder, so that only the first can be empty.
		start := func(part uint64) uint64 { return lo + n/parts*part + part - min(part, parts-n%parts) }
		if start(part) == start(part+1) {
			return Memory{}
		}
		own := frame.clone()
		own.Words[loWord], own.Words[hiWord] = start(part), start(part+1)
		return own
	}
	for part := uint64(1); part < parts; part++ {
		other := &strand{header: t.header.clone(), frames: withPart(part), join: j, part: int(part)}
		if point.Start != 0 {
			other.frames = s.push(other.frames, frame, point.Start)
		}
		others = append(others, other)
	}
	t.frames, t.join, t.part = withPart(0).plus(above), j, 0
	return others
}
