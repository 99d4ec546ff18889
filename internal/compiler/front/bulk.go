package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers copy, clear and slices.Clone. On the host they become par loops like any other,
// so that they fuse, use every thread, and leave their arrays on the device.

// movesAsLoop reports whether copying or clearing a t here is a loop, and not Go's own code.
func (l *lowerer) movesAsLoop(t types.Type) bool {
	return l.parDepth > 0 || is[*types.Slice](t) && !l.layout(elem(t)).HasPointers
}

// worthALaunch reports whether a loop here over arrays should be a par loop.
func (l *lowerer) worthALaunch(arrays ...array) bool {
	for _, a := range arrays {
		if leaves := l.layout(a.elem).Leaves; leaves == 0 || a.len.IsConst() && a.len.Int() <= maxLeaves/leaves {
			return false
		}
	}
	return l.parDepth == 0
}

func (l *lowerer) clearSlice(pos token.Pos, slice ref) {
	a := l.arrayOf(pos, slice)
	zero := l.zero(pos, a.elem)
	l.between(pos, l.Int(0), a.len, l.worthALaunch(a), func(i *ir.Value) { l.store(pos, l.element(a, i), zero) })
}

// copySlice gives memmove's result, and returns the number of elements.
func (l *lowerer) copySlice(e *ast.CallExpr) *ir.Value {
	pos, both := e.Pos(), l.values(e.Args)
	dst, src := l.arrayOf(pos, both[0]), l.arrayOf(pos, both[1])
	n, parallel := l.Binary(ir.OpMin, dst.len, src.len), l.worthALaunch(dst, src)
	move := func(i *ir.Value) { l.store(pos, l.element(dst, i), l.element(src, i)) }
	upwards := func() { l.between(pos, l.Int(0), n, parallel, move) }
	switch {
	case distinct(dst.base, src.base):
		upwards()
	case parallel:
		to, from := dst, src
		to.len, from.len = n, n
		shared := l.overlap(to, from)
		// A base of its own keeps the search for races from judging the loop by the case in which it does not run.
		dst.base = l.Select(shared, l.Zero(ir.Pointer), dst.base)
		l.branch(shared, func() { l.goCopy(pos, to, from) }, upwards)
	default:
		l.branch(l.Binary(ir.OpLe, dst.base, src.base), upwards,
			func() { l.count(pos, n, func(i *ir.Value) { move(l.Sub(l.Sub(n, l.Int(1)), i)) }) })
	}
	return n
}

// goCopy calls Go's own copy. Being rare, it does not keep a helper from being inlined.
func (l *lowerer) goCopy(pos token.Pos, dst, src array) {
	code := &hostCode{l: l, stmt: &ir.Go{Pos: l.userPos(pos)}}
	code.stmt.StandsIn = true
	// The elements' own type may be private to another package.
	t := types.NewSlice(l.mirror(l.layout(dst.elem)))
	code.text("copy(")
	code.list([]ref{scalars(t, dst.base, dst.len, dst.len), scalars(t, src.base, src.len, src.len)})
	code.text(")")
	code.define()
}

func (l *lowerer) cloneSlice(pos token.Pos, slice ref) ref {
	src := l.arrayOf(pos, slice)
	clone := l.newSlice(pos, slice.typ, src.len, src.len)
	dst := l.arrayOf(pos, clone)
	l.between(pos, l.Int(0), src.len, l.parDepth == 0, func(i *ir.Value) { l.store(pos, l.element(dst, i), l.element(src, i)) })
	clone.leaves[0] = l.Select(l.NotNil(src.base), dst.base, l.Zero(ir.Pointer))
	return clone
}
