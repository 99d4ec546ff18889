package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// holdElements keeps an element in a register while a plain loop accumulates into it. If that loop is around the
// lanes it goes inside them first, which keeps each element's order. All the usual spellings of a matrix product then look alike.
//
//	for k { par j { store c[j], load c[j] + e } }    =>    par j { s = load c[j]; for k { s = s + e }; store c[j], s }
func (t *arranger) holdElements(body ir.Block) ir.Block {
	top := lastLoop(body)
	if top == nil || ir.Has[*ir.Check](top) || ir.Has[*ir.Alloc](top) || !canReorder(body) {
		return body
	}
	nest, kernel := analysis.NestOf(t.Builder, top), ir.ScopeOf(body...)
	for _, store := range nest.Writes() {
		depth := len(store.Loops)
		if depth < 2 || !store.Always {
			continue
		}
		outer, inner := store.Loops[depth-2], store.Loops[depth-1]
		lanes, plain := outer, inner
		if inner.Parallel {
			lanes, plain = inner, outer
		}
		if !isLaneLoop(lanes) || plain.Parallel || plain.Hi == nil || kernel.Varies(plain.Lo) || kernel.Varies(plain.Hi) {
			continue
		}
		if plain == outer && (depth < 3 || !canSink(plain, lanes)) {
			continue
		}
		if apart := t.accumulatesAlone(nest, store, plain); apart != nil {
			t.require(apart, t.notEmpty(plain))
			t.plainSuffices = false
			t.note(plain.Pos(), "the element that the loop at %s accumulates into stays in a register")
			return t.hold(body, store.Stmt.(*ir.Store), plain, lanes)
		}
	}
	return body
}

// canSink reports whether a plain loop does nothing but read, and run the same lanes each time.
func canSink(plain, lanes *ir.Loop) bool {
	scope := ir.ScopeOf(plain)
	return lastLoop(plain.Body) == lanes && !scope.Varies(lanes.Lo) && !scope.Varies(lanes.Hi) &&
		!slices.ContainsFunc(plain.Body[:len(plain.Body)-1], func(s ir.Stmt) bool {
			load, ok := s.(*ir.Load)
			return !ok || load.When != nil && !load.Early
		})
}

// accumulatesAlone returns the condition under which loop's only use of the stored array is that one element, or nil.
func (t *arranger) accumulatesAlone(nest *analysis.Nest, store *analysis.Access, loop *ir.Loop) *ir.Value {
	inner := store.Loops[len(store.Loops)-1]
	fixed := ir.Substitution{}
	if inner.Parallel {
		fixed[inner.Index] = t.Result(ir.Int)
	}
	if _, ok := store.Stmt.(*ir.Store); !ok || len(ir.Exits(loop)) > 0 || nest.ScopeOf(loop).Varies(t.Substitute(store.Addr, fixed)) ||
		inner.Parallel && !nest.Independent(store, store, inner).IsTrue() {
		return nil
	}
	apart, reread := t.Bool(true), false
	for _, a := range nest.Within(loop) {
		switch {
		case a.Addr == store.Addr && a.Type == store.Type && (a.Stmt == store.Stmt || !a.Write && slices.Contains(a.Loops, inner)):
			reread = reread || !a.Write
		case a.Write:
			return nil
		default:
			apart = t.All(apart, t.apart(a, store))
		}
	}
	if !reread || apart.IsFalse() {
		return nil
	}
	return apart
}

// apart returns a condition for two accesses to be to different arrays. The launch allows two views to be one only if they have one base.
func (t *arranger) apart(a, b *analysis.Access) *ir.Value {
	if !analysis.MayAlias(a.Cell, b.Cell) {
		return t.Bool(true)
	}
	p, q := t.ViewOf(a), t.ViewOf(b)
	switch {
	case p < 0 || q < 0 || p == q:
		return t.Bool(false)
	case t.Views[p].Class == 0 || t.Views[p].Class != t.Views[q].Class:
		return t.Bool(true)
	}
	return t.Binary(ir.OpNe, a.Base, b.Base)
}

func (t *arranger) hold(body ir.Block, store *ir.Store, plain, lanes *ir.Loop) ir.Block {
	if lastLoop(plain.Body) == lanes {
		body = replace(body, plain, ir.Block{lanes})
		plain.Body, lanes.Body = append(plain.Body[:len(plain.Body)-1], lanes.Body...), ir.Block{plain}
	}
	held := &ir.Var{ID: t.NextID(), Type: store.Value.Type}
	plain.Body = ir.Rewrite(plain.Body, func(s ir.Stmt) ir.Block {
		if load, ok := s.(*ir.Load); ok && load.Addr == store.Addr {
			s = &ir.Get{Result: load.Result, Var: held, Pos: load.Pos}
		} else if s == ir.Stmt(store) {
			s = &ir.Set{Var: held, Value: store.Value, Pos: store.Pos}
		}
		return ir.Block{s}
	})
	first, last := t.Result(held.Type), t.Result(held.Type)
	lanes.Body = replace(lanes.Body, plain, ir.Block{
		&ir.Load{Result: first, Addr: store.Addr, Pos: store.Pos}, &ir.Decl{Var: held}, &ir.Set{Var: held, Value: first},
		plain,
		&ir.Get{Result: last, Var: held}, &ir.Store{Addr: store.Addr, Value: last, Pos: store.Pos},
	})
	return body
}

func replace(block ir.Block, old ir.Stmt, with ir.Block) ir.Block {
	return ir.Rewrite(block, func(s ir.Stmt) ir.Block {
		if s == old {
			return with
		}
		return ir.Block{s}
	})
}
