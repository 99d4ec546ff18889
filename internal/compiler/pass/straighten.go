package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// straighten removes breaks that only go to where control would arrive anyway, and then the labels
// that nothing breaks to. Early returns and continues become else branches.
//
//	L { if c { a; break L }; b }    =>    if c { a } else { b }
func straighten(u *unit) {
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		labeled, ok := s.(*ir.Labeled)
		if !ok {
			return ir.Block{s}
		}
		labeled.Body = u.dropFinalBreaks(labeled.Body, labeled.Label, 0)
		if slices.Contains(ir.Exits(labeled.Body...), labeled.Label) {
			return ir.Block{s}
		}
		u.changed = true
		return labeled.Body
	})
}

// dropFinalBreaks rewrites a block whose end is also the end of label, and that lies depth branches inside it.
func (u *unit) dropFinalBreaks(block ir.Block, label *ir.Label, depth int) ir.Block {
	for i, s := range block {
		last := i == len(block)-1
		switch s := s.(type) {
		case *ir.Break:
			if s.Label == label {
				u.changed = true
				return block[:i]
			}
		case *ir.Labeled:
			if last {
				s.Body = u.dropFinalBreaks(s.Body, label, depth)
			}
		case *ir.If:
			switch rest := block[i+1:]; {
			case depth == maxNesting:
				continue
			case last:
			case endsBreakingTo(s.Then, label):
				s.Else = slices.Concat(s.Else, rest)
			case endsBreakingTo(s.Else, label):
				s.Then = slices.Concat(s.Then, rest)
			default:
				continue
			}
			s.Then, s.Else = u.dropFinalBreaks(s.Then, label, depth+1), u.dropFinalBreaks(s.Else, label, depth+1)
			return block[:i+1]
		}
	}
	return block
}

func endsBreakingTo(block ir.Block, label *ir.Label) bool {
	if len(block) == 0 {
		return false
	}
	switch last := block[len(block)-1].(type) {
	case *ir.Break:
		return last.Label == label
	case *ir.If:
		return endsBreakingTo(last.Then, label) && endsBreakingTo(last.Else, label)
	}
	return false
}
