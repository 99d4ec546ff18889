package arrange

import (
	"go/token"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file holds what the steps share.

func (t *arranger) note(pos token.Pos, format string) { t.Notes = append(t.Notes, Note{format, pos}) }

func (t *arranger) require(conds ...*ir.Value) { t.guard = t.All(t.guard, t.All(conds...)) }

// isGiven reports whether v is made of the kernel's arguments alone.
func (t *arranger) isGiven(v *ir.Value) bool {
	given := t.given()
	return !v.Contains(func(part *ir.Value) bool {
		return len(part.Args) == 0 && !part.IsConst() && !slices.Contains(given, part)
	})
}

func (t *arranger) given() (leaves []*ir.Value) {
	for _, arg := range slices.Concat(t.Scalars, t.Pointers, t.Derived) {
		leaves = append(leaves, arg.Param)
	}
	for _, ends := range t.Bounds {
		leaves = append(leaves, ends[:]...)
	}
	return leaves
}

func (t *arranger) copyOf(loop *ir.Loop) *ir.Loop {
	return t.Clone(ir.Block{loop}, ir.Substitution{})[0].(*ir.Loop)
}

// scaffold returns a plain loop that only arranges the work of another.
func (t *arranger) scaffold(lo, hi *ir.Value, step int64, of *ir.Loop, body func(index *ir.Value) ir.Block) *ir.Loop {
	loop := &ir.Loop{Index: t.Result(ir.Int), Lo: lo, Hi: hi, Step: step, Scaffold: true, Sources: of.Sources}
	loop.Body = body(loop.Index)
	return loop
}

// rangeOf returns the whole range of a loop that may be a task's part of it.
func (t *arranger) rangeOf(loop *ir.Loop) [2]*ir.Value {
	if whole, ok := t.whole[loop.Index]; ok {
		return whole
	}
	return [2]*ir.Value{loop.Lo, loop.Hi}
}

func (t *arranger) notEmpty(loop *ir.Loop) *ir.Value {
	from, to, op := loop.Lo, loop.Hi, ir.OpLt
	if loop.Step < 0 {
		from, to = to, from
	}
	if loop.Inclusive {
		op = ir.OpLe
	}
	return t.Binary(op, from, to)
}

// small returns the condition for ints to be so far from wrapping that sums of a few of them cannot.
func (t *arranger) small(values ...*ir.Value) *ir.Value {
	const bound = 1 << 30
	all := t.Bool(true)
	for _, v := range values {
		high := t.Binary(ir.OpShr, v, t.Const(ir.Uint64, 20))
		all = t.All(all, t.Binary(ir.OpBelow, t.Add(high, t.Int(bound/2)), t.Int(bound)))
	}
	return all
}

// rewriteUsual replaces loops, innermost first, unless replace returns nil. It leaves rare ones and checked copies alone.
func rewriteUsual(block ir.Block, replace func(*ir.Loop) ir.Block) (out ir.Block) {
	for _, s := range block {
		loop, _ := s.(*ir.Loop)
		for side, nested := range s.Blocks() {
			if branch, _ := s.(*ir.If); (branch == nil || !branch.Guard || side == 0) && (loop == nil || !loop.Rare) {
				*nested = rewriteUsual(*nested, replace)
			}
		}
		with := ir.Block(nil)
		if loop != nil && !loop.Rare {
			with = replace(loop)
		}
		if with == nil {
			with = ir.Block{s}
		}
		out = append(out, with...)
	}
	return out
}

func isLaneLoop(loop *ir.Loop) bool { return loop.Parallel && !ir.HasParallel(loop.Body...) }

// lastLoop returns the loop that block ends in, or nil.
func lastLoop(block ir.Block) *ir.Loop {
	if len(block) == 0 {
		return nil
	}
	loop, _ := block[len(block)-1].(*ir.Loop)
	return loop
}

// canReorder reports whether no result depends on the order of the iterations, as a tie or the grouping of a sum does.
func canReorder(block ir.Block) bool {
	scope := ir.ScopeOf(block...)
	return !ir.Has[*ir.Atomic](block...) && !ir.Has[*ir.Best](block...) &&
		!ir.Any(func(s *ir.Update) bool {
			return !scope.Declares[s.Var] && (s.Addr == nil || s.Addr.Root().Op != ir.OpFresh)
		}, block...)
}
