package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// inspectIndices checks an array of indices once, ahead of a host loop that never changes it, in place
// of each use in a fused launch there. If any is out of range, the unfused launches keep their checks.
//
//	for { launch { par i { c = load col[k]; check below(c, n) } } }
//	    =>    launch { least, most of col }; for { launch if 0 <= least && most < n { par i { c = load col[k] } } }
func inspectIndices(u *unit) {
	u.fn.Body = u.inspectBlock(u.fn.Body)
}

func (u *unit) inspectBlock(block ir.Block) ir.Block {
	var out ir.Block
	for _, s := range block {
		if _, launch := s.(*ir.Launch); launch {
			out = append(out, s)
			continue
		}
		if loop, ok := s.(*ir.Loop); ok {
			in := inspector{unit: u, scope: ir.ScopeOf(loop), effects: analysis.EffectsOf(loop), ranges: map[[2]*ir.Value]indexRange{}}
			for launch := range ir.Find[*ir.Launch](loop) {
				if !launch.Serial && !launch.Optional {
					in.launch(launch)
				}
			}
			out = append(out, in.before...)
		}
		for _, nested := range s.Blocks() {
			*nested = u.inspectBlock(*nested)
		}
		out = append(out, s)
	}
	return out
}

type inspector struct {
	*unit
	// scope and effects are the host loop's.
	scope   *ir.Scope
	effects *analysis.Effects
	// ranges are known by the array's base and length.
	ranges map[[2]*ir.Value]indexRange
	before ir.Block
}

type indexRange struct{ least, most *ir.Value }

func (in *inspector) launch(launch *ir.Launch) {
	kernel := launch.Loop()
	var inner []*ir.Check
	// Only in an inner loop is a check a large part of the work.
	for loop := range ir.Find[*ir.Loop](kernel.Body...) {
		inner = slices.AppendSeq(inner, ir.Find[*ir.Check](loop))
	}
	kernel.Body = ir.Rewrite(kernel.Body, func(s ir.Stmt) ir.Block {
		check, ok := s.(*ir.Check)
		if !ok || !slices.Contains(inner, check) || check.Cond.Op != ir.OpBelow || in.scope.Varies(check.Cond.Args[1]) {
			return ir.Block{s}
		}
		index, length := check.Cond.Args[0], check.Cond.Args[1]
		if index.Op == ir.OpConvert {
			index = index.Args[0]
		}
		load, ok := in.scope.Defs[index].(*ir.Load)
		if !ok || !index.Type.IsInteger() || load.Addr.Op != ir.OpIndex || !isSteadyRead(load, in.effects) {
			return ir.Block{s}
		}
		base, count := load.Addr.Args[0], load.Addr.Args[2]
		if len(base.Args) > 0 || in.scope.Varies(base) || in.scope.Varies(count) {
			return ir.Block{s}
		}
		r := in.rangeOf(load, kernel.Sources[0])
		launch.Guard = in.All(launch.Guard, in.Or(in.Binary(ir.OpLe, count, in.Int(0)), in.All(
			in.Binary(ir.OpBelow, in.Convert(ir.Int, r.least), length), in.Binary(ir.OpBelow, in.Convert(ir.Int, r.most), length))))
		launch.Notes = append(launch.Notes, "the indices used at "+in.report.Place(check.Pos)+" are checked once, before the host loop")
		return nil
	})
}

// rangeOf adds a launch that finds the extremes of the array that load reads.
func (in *inspector) rangeOf(load *ir.Load, source ir.Source) indexRange {
	t, base, count := load.Result.Type, load.Addr.Args[0], load.Addr.Args[2]
	key := [2]*ir.Value{base, count}
	if known, ok := in.ranges[key]; ok {
		return known
	}
	source.Pos = load.Pos
	// A pointer to a fixed array has a length even when it is nil.
	loop := &ir.Loop{Index: in.Result(ir.Int), Lo: in.Int(0), Hi: in.Select(in.NotNil(base), count, in.Int(0)), Step: 1, Parallel: true, Sources: []ir.Source{source}}
	read, element := in.read(ir.Place{Addr: in.Index(t, base, loop.Index, count)}, t)
	loop.Body = ir.Block{read}
	var after ir.Block
	extreme := func(op ir.Op) *ir.Value {
		v := in.newVar(t, "")
		in.before = append(in.before, &ir.Decl{Var: v}, &ir.Set{Var: v, Value: in.Identity(op, t)})
		loop.Body = append(loop.Body, &ir.Update{Op: op, Place: ir.Place{Var: v}, Value: element})
		get, result := in.read(ir.Place{Var: v}, t)
		after = append(after, get)
		return result
	}
	in.ranges[key] = indexRange{extreme(ir.OpMin), extreme(ir.OpMax)}
	launch := in.launchAlone(loop)
	launch.Notes = []string{"finds the range of the indices that the next host loop uses"}
	in.before = slices.Concat(in.before, ir.Block{launch}, after)
	return in.ranges[key]
}
