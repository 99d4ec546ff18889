package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// An array is the elements of a slice, string or fixed array.
type array struct {
	elem           types.Type
	base, len, cap *ir.Value
	frozen         bool
}

func (l *lowerer) arrayOf(pos token.Pos, r ref) array {
	if r = l.materialised(pos, r); isPointer(r.typ) {
		r = l.dereference(pos, r)
	}
	l.requireMirroredSize(pos, elem(r.typ))
	if fixed, ok := r.typ.Underlying().(*types.Array); ok {
		if r.addr == nil {
			r = l.frozenCopy(pos, r)
		}
		n := l.Int(fixed.Len())
		return array{fixed.Elem(), r.addr, n, n, r.frozen}
	}
	header := l.leaves(pos, r)
	return array{elem: elem(r.typ), base: header[0], len: header[1], cap: header[len(header)-1]}
}

// element returns element i, which the caller has checked.
func (l *lowerer) element(a array, i *ir.Value) ref {
	return ref{typ: a.elem, addr: l.Index(l.layout(a.elem), a.base, i, a.len), frozen: a.frozen}
}

func (l *lowerer) index(e *ast.IndexExpr) ref {
	if is[*types.Map](l.typeOf(e.X)) {
		return l.verbatim(e, "a map")[0]
	}
	if element, ok := l.tableElement(e); ok {
		return element
	}
	container := l.container(e.X)
	a := l.arrayOf(e.Lbrack, container.bare())
	written := l.scalar(e.Index)
	i := l.Convert(ir.Int, written)
	l.check(e.Lbrack, l.Binary(ir.OpBelow, i, a.len), ir.IndexFormat, written, a.len)
	return l.elementOf(e.Lbrack, container, a, i)
}

func (l *lowerer) slice(e *ast.SliceExpr) ref {
	a := l.arrayOf(e.Lbrack, l.operand(e.X))
	bound := func(e ast.Expr, absent *ir.Value) *ir.Value {
		if e == nil {
			return absent
		}
		return l.Convert(ir.Int, l.scalar(e))
	}
	lo, hi, limit := bound(e.Low, l.Int(0)), bound(e.High, a.len), bound(e.Max, a.cap)
	t := types.Default(l.typeOf(e))
	if l.fn.pkg.PkgPath == ir.ModulePath {
		// View2 has made sure that its rows fit.
		return scalars(t, l.Row(l.layout(a.elem), a.base, lo, a.cap), l.Sub(hi, lo), l.Sub(limit, lo))
	}
	within := func(x, y *ir.Value, format string) {
		l.check(e.Lbrack, l.Binary(ir.OpAtMost, x, y), "slice bounds out of range "+format, x, y)
	}
	room := "capacity"
	if !is[*types.Slice](l.typeOf(e.X)) {
		room = "length"
	}
	if e.Slice3 {
		within(limit, a.cap, "[::%d] with "+room+" %d")
		within(hi, limit, "[:%d:%d]")
		within(lo, hi, "[%d:%d:]")
	} else {
		if e.High != nil {
			within(hi, a.cap, "[:%d] with "+room+" %d")
		}
		within(lo, hi, "[%d:%d]")
	}
	base := l.Slice(l.layout(a.elem), a.base, lo, a.cap)
	l.sliced = l.sliced || l.parDepth == 0 && !lo.Is(0)
	if is[*types.Slice](t) {
		return scalars(t, base, l.Sub(hi, lo), l.Sub(limit, lo))
	}
	return scalars(t, base, l.Sub(hi, lo))
}

func (l *lowerer) sliceToArray(pos token.Pos, slice ref, to types.Type) ref {
	a, fixed := l.arrayOf(pos, slice), to
	if isPointer(to) {
		fixed = elem(to)
	}
	n := l.Int(l.layout(fixed).Len)
	l.check(pos, l.Binary(ir.OpAtMost, n, a.len),
		"cannot convert slice with length %d to array or pointer to array with length %d", a.len, n)
	// The bound in the Slice keeps the array's footprint tied to the slice's.
	addr := l.Slice(l.layout(a.elem), a.base, l.Int(0), a.len)
	if isPointer(to) {
		return scalars(to, addr)
	}
	return l.snapshot(pos, ref{typ: to, addr: addr})
}
