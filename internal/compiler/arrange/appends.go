package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// batchSize is enough appends that threads seldom pass the counter's cache line between them.
const batchSize = 256

// batchAppends has a task collect what it appends to a shared list, and take the places for many elements at once.
//
//	par i { at = atomic add n, 1; store list[at], x }    =>    par i { own[k] = x; k++; if k == 256 { flush } }; flush
func (t *arranger) batchAppends(body ir.Block) ir.Block {
	top := lastLoop(body)
	if top == nil || !ir.Has[*ir.Atomic](top) {
		return body
	}
	nest := analysis.NestOf(t.Builder, top)
	var before, after ir.Block
	for holder := range ir.Walk(top) {
		for _, block := range holder.Blocks() {
			for _, s := range *block {
				if take, ok := s.(*ir.Atomic); ok {
					if uses := t.appendAt(nest, take, *block); uses != nil {
						t.note(take.Pos, "each thread collects what it appends at %s, and takes the places for a batch at once")
						made, flush := t.batch(take, uses, block, top)
						before, after = append(before, made...), append(after, flush...)
					}
				}
			}
		}
	}
	return slices.Concat(before, body, after)
}

// appendAt returns the checks and stores that use the result of take, if they are all that tells of the list or of its counter.
func (t *arranger) appendAt(nest *analysis.Nest, take *ir.Atomic, block ir.Block) (uses ir.Block) {
	if take.Op != ir.OpAdd || !take.Value.Is(1) || nest.Varies(take.Addr) || nest.Untraced() != nil {
		return nil
	}
	fixed := ir.Substitution{take.Result: t.Result(take.Result.Type)}
	needsOnlyPlace := func(v *ir.Value) bool { return !nest.Varies(t.Substitute(v, fixed)) }
	for s := range ir.Walk(nest.Loop) {
		if !slices.ContainsFunc(s.Operands(), func(v **ir.Value) bool { return (*v).Uses(take.Result) }) {
			continue
		}
		switch s := s.(type) {
		case *ir.Store:
			if !needsOnlyPlace(s.Addr) || s.Value.Uses(take.Result) {
				return nil
			}
		case *ir.Check:
			if slices.ContainsFunc(s.Operands(), func(v **ir.Value) bool { return !needsOnlyPlace(*v) }) {
				return nil
			}
		default:
			return nil
		}
		if uses = append(uses, s); !slices.Contains(block, s) || len(ir.Exits(block[slices.Index(block, ir.Stmt(take)):slices.Index(block, s)]...)) > 0 {
			return nil
		}
	}
	if isSeenEarly(nest, take, uses) {
		return nil
	}
	return uses
}

// isSeenEarly reports whether the kernel could notice that an append was put off. An iteration may start by reading its own element, as from a queue.
func isSeenEarly(nest *analysis.Nest, take *ir.Atomic, uses ir.Block) bool {
	own, first := append(ir.Block{take}, uses...), slices.Index(nest.Accesses, nest.Of(take)[0])
	for at, other := range nest.Accesses {
		isOwnElement := at < first && !other.Write && len(other.Loops) == 1 && elementOf(other.Addr).Op == ir.OpIndex && elementOf(other.Addr).Args[1] == nest.Loop.Index
		for _, s := range own {
			if !isOwnElement && !slices.Contains(own, other.Stmt) && slices.ContainsFunc(nest.Of(s), func(a *analysis.Access) bool {
				return a.Base == other.Base && analysis.MayAlias(a.Cell, other.Cell)
			}) {
				return true
			}
		}
	}
	return false
}

// batch rewrites block, and returns what must come before and after the kernel's loop.
func (t *arranger) batch(take *ir.Atomic, uses ir.Block, block *ir.Block, top *ir.Loop) (before, after ir.Block) {
	count := &ir.Var{ID: t.NextID(), Type: ir.Int}
	held, size, k := t.Result(ir.Int), t.Int(batchSize), t.Result(ir.Int)
	places := &ir.Atomic{Op: ir.OpAdd, Result: t.Result(take.Result.Type), Addr: take.Addr, Pos: take.Pos}
	before, collect := ir.Block{&ir.Decl{Var: count}}, ir.Block{&ir.Get{Result: held, Var: count}}
	var emptying ir.Block
	for _, s := range t.Clone(uses, ir.Substitution{take.Result: t.Add(places.Result, t.Convert(take.Result.Type, k))}) {
		if store, ok := s.(*ir.Store); ok {
			elem := store.Value.Type
			own := &ir.Alloc{Result: t.Leaf(ir.OpFresh, ir.Pointer, ""), Elem: elem, Count: size, Confined: true, Overwritten: t.Bool(true), Pos: take.Pos}
			load := &ir.Load{Result: t.Result(elem), Addr: t.Index(elem, own.Result, k, size)}
			before, collect = append(before, own), append(collect, &ir.Store{Addr: t.Index(elem, own.Result, held, size), Value: store.Value})
			emptying, store.Value = append(emptying, load), load.Result
		}
		emptying = append(emptying, s)
	}
	flushFrom := func(least int64) ir.Block {
		n := t.Result(ir.Int)
		places.Value = t.Convert(take.Result.Type, n)
		each := &ir.Loop{Index: k, Lo: t.Int(0), Hi: n, Step: 1, Rare: true, Body: emptying, Sources: top.Sources}
		return t.Clone(ir.Block{&ir.Get{Result: n, Var: count}, &ir.If{
			Cond: t.Binary(ir.OpLe, t.Int(least), n), Then: ir.Block{places, each, &ir.Set{Var: count, Value: t.Int(0)}},
		}}, ir.Substitution{})
	}
	last := uses[len(uses)-1]
	*block = replace(*block, last, slices.Concat(collect, ir.Block{&ir.Set{Var: count, Value: t.Add(held, t.Int(1))}}, flushFrom(batchSize)))
	*block = slices.DeleteFunc(*block, func(s ir.Stmt) bool { return s == ir.Stmt(take) || slices.Contains(uses, s) })
	return before, flushFrom(1)
}
