package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of chooseStorage that finds when the arrays of a simulation die, if that is not before they are made again.
// A kernel then needs no garbage collector, and takes no more memory than a small multiple of what Go would keep.
//
//	for l { levels[l] = make(n >> l) }    each lives as long as levels
//	for { u = advance(u) }                each takes the place of one that no variable holds

// maxAvoided bounds the pointers that an allocation is compared with.
const maxAvoided = 8

type heapPlanner struct {
	*unit
	*analysis.Lifetimes
	kernel *ir.Loop
	scope  *ir.Scope
}

func (u *unit) planHeap(kernel *ir.Loop, lifetimes *analysis.Lifetimes) {
	if !kernel.Strands && ir.Any(func(s *ir.Alloc) bool { return !s.Confined }, kernel) {
		h := heapPlanner{u, lifetimes, kernel, ir.ScopeOf(kernel)}
		kernel.Body = h.block(kernel.Body, kernel, nil)
	}
}

// block lies in loop. before holds the declarations and reads of pointer variables that are in scope.
func (h *heapPlanner) block(block ir.Block, loop *ir.Loop, before ir.Block) (out ir.Block) {
	for _, s := range block {
		around := loop
		switch s := s.(type) {
		case *ir.Loop:
			around = s
		case *ir.Decl, *ir.Get:
			if (*ir.VarOf(s)).Type == ir.Pointer {
				before = append(slices.Clip(before), s)
			}
		case *ir.Alloc:
			if s.Confined || !h.DiesIn(s, h.kernel) {
				break
			} else if h.IsStored(s) {
				s.With = h.holderOf(s, loop)
			} else {
				out = append(out, h.avoid(s, before)...)
			}
		}
		for _, nested := range s.Blocks() {
			*nested = h.block(*nested, around, before)
		}
		out = append(out, s)
	}
	return out
}

// holderOf returns the table with which an allocation dies, or nil. Each iteration of its loop must put it in a place of its own.
func (h *heapPlanner) holderOf(alloc *ir.Alloc, loop *ir.Loop) *ir.Value {
	for store := range ir.Find[*ir.Store](loop) {
		table, ok := h.scope.Defs[store.Addr.Root()].(*ir.Alloc)
		if store.Value.Root() != alloc.Result || !ok || h.Depth(alloc) != h.Depth(table)+1 || !h.movesWith(store.Addr, loop) {
			continue
		}
		if table.With != nil {
			table = h.scope.Defs[table.With].(*ir.Alloc)
		}
		if table.Confined && h.DiesWith(alloc, table) {
			return table.Result
		}
	}
	return nil
}

func (h *heapPlanner) movesWith(addr *ir.Value, loop *ir.Loop) bool {
	for ; addr.Op.IsAddress(); addr = addr.Args[0] {
		if addr.Op != ir.OpField {
			if stride, _, affine := analysis.PolyOf(h.Builder, addr.Args[1]).Split(loop.Index); affine && len(stride) > 0 {
				return true
			}
		}
	}
	return false
}

// avoid lists the pointers that may still lead to what alloc made before, and returns the reads that this needs.
func (h *heapPlanner) avoid(alloc *ir.Alloc, before ir.Block) (reads ir.Block) {
	var held []*ir.Value
	for _, s := range before {
		if v := *ir.VarOf(s); !h.MayHold(v, alloc) {
			continue
		} else if get, ok := s.(*ir.Get); ok {
			held = append(held, get.Result)
		} else {
			read, now := h.read(ir.Place{Var: v}, ir.Pointer)
			reads, held = append(reads, read), append(held, now)
		}
	}
	if len(held) > maxAvoided {
		return nil
	}
	alloc.Avoids = held
	return reads
}
