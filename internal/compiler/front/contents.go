package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file keeps functions and interfaces known at compile time when they are put in a struct, an array or a slice.

// maxUnrolled is the most elements of which each gets its own copy of a loop's body.
const maxUnrolled = 16

// The contents of a struct or an array, or of what a pointer or slice leads to, are what is known of its parts.
// They never change: a ref loses them before anything could write to those parts.
type contents struct {
	// parts holds, by number, a known function or interface, or a ref that has nothing but contents of its own.
	parts map[int64]ref
	// hollow is set if the memory has zeros in their place, because it was built where there is no host code.
	hollow bool
}

// bare returns the run-time part of r.
func (r ref) bare() ref { return r.with(nil) }

func (r ref) with(known *contents) ref {
	r.contents = known
	return r
}

func (r ref) isHollow() bool { return r.contents != nil && r.contents.hollow }

// isHandle reports whether the copies of a t share their contents.
func isHandle(t types.Type) bool { return isPointer(t) || is[*types.Slice](t) }

// part returns what is known of part i, which lies in memory.
func (c *contents) part(i int64, memory ref) ref {
	if c == nil {
		return memory
	}
	known := c.parts[i]
	if known.isKnown() {
		return known
	}
	return memory.with(known.contents)
}

// setPart writes v to dst, which is part i of a whole that is being built.
func (l *lowerer) setPart(pos token.Pos, whole *ref, i int64, dst, v ref) {
	v = l.assignable(pos, v, dst.typ)
	// The bound ends a recursion that wraps its closures in ever more structs.
	if isHandle(v.typ) || !v.isKnown() && v.contents == nil || len(l.specialisation(nil, []ref{v})) > maxSpecialisation/4 {
		l.store(pos, dst, v)
		return
	}
	if whole.contents == nil {
		whole.contents = &contents{parts: map[int64]ref{}}
	}
	known, onHost := v, l.parDepth == 0 && !l.trying
	if !v.isKnown() {
		if onHost {
			v = l.filled(pos, v)
		}
		known = ref{typ: v.typ, contents: v.contents}
	}
	if onHost || !v.isKnown() {
		l.store(pos, dst, v.bare())
	}
	whole.contents.parts[i] = known
	whole.contents.hollow = whole.contents.hollow || !onHost && v.isKnown() || v.isHollow()
}

// filled returns r with all its parts in memory.
func (l *lowerer) filled(pos token.Pos, r ref) ref {
	if !r.isHollow() {
		return r
	}
	if isHandle(r.typ) || isVariableRef(r) {
		return r.with(l.fill(pos, r))
	}
	copied := l.frozenCopy(pos, r.bare())
	return copied.with(l.fill(pos, copied.with(r.contents)))
}

func (l *lowerer) fill(pos token.Pos, r ref) *contents {
	whole, full := r.bare(), &contents{parts: maps.Clone(r.contents.parts)}
	if isPointer(whole.typ) {
		whole = l.dereference(pos, whole)
	}
	for _, i := range slices.Sorted(maps.Keys(full.parts)) {
		var dst ref
		if is[*types.Struct](whole.typ) {
			dst = l.field(pos, whole, int(i))
		} else {
			dst = l.element(l.arrayOf(pos, whole), l.Int(i))
		}
		if known := full.parts[i]; known.isKnown() {
			l.store(pos, dst, known)
		} else if known.isHollow() {
			full.parts[i] = known.with(l.fill(pos, dst.with(known.contents)))
		}
	}
	return full
}

// heldBy returns v without its contents, unless the variable of f that is about to share them leaves them alone.
func (l *lowerer) heldBy(pos token.Pos, v ref, f *function, variable types.Object) ref {
	if v.contents == nil || f != nil && f.handsOver(variable) {
		return v
	}
	// A helper that is inlined on the host could let hollow memory out inside a closure.
	if (!l.trying || !v.isHollow()) && l.keepsContents(f, variable, map[types.Object]bool{}) {
		return v
	}
	return l.materialised(pos, v)
}

// container lowers the e of e.f, e[i] or *e. Only of a variable is it known that nothing writes through it.
func (l *lowerer) container(e ast.Expr) ref {
	r := l.operand(e)
	if _, variable := ast.Unparen(e).(*ast.Ident); !variable && r.contents != nil && isHandle(r.typ) {
		return l.materialised(e.Pos(), r)
	}
	return r
}

// elementOf returns element i of container, whose run-time part is a.
func (l *lowerer) elementOf(pos token.Pos, container ref, a array, i *ir.Value) ref {
	if i.IsConst() {
		return container.contents.part(i.Int(), l.element(a, i))
	}
	if container.isHollow() {
		a = l.arrayOf(pos, container)
	}
	return l.element(a, i)
}

// contentsOf returns those of a variable or a field of one, without evaluating it.
func (l *lowerer) contentsOf(e ast.Expr) *contents {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		variable, _ := l.variable(l.info.Uses[e])
		return variable.contents
	case *ast.SelectorExpr:
		known := l.contentsOf(e.X)
		if known != nil {
			for _, i := range l.info.Selections[e].Index() {
				known = known.part(int64(i), ref{}).contents
			}
		}
		return known
	}
	return nil
}

// rangeOverElements lowers a range over an array or a slice. It repeats the body where a kernel may need to know each element.
func (l *lowerer) rangeOverElements(s *ast.RangeStmt, over ref, run func(...ref)) {
	pos, n := s.Pos(), l.length(s.Pos(), over, false)
	unrolled := over.contents != nil && n.IsConst() && n.Int() <= maxUnrolled &&
		(l.parDepth > 0 || l.emitted <= hostInlineBudget && l.reachesPar(s.Body, l.info, map[*function]bool{}))
	iteration := func(i *ir.Value) { run(scalars(types.Typ[types.Int], i)) }
	if s.Value != nil && types.ExprString(s.Value) != "_" {
		if !unrolled {
			over = l.materialised(pos, over)
		}
		a := l.arrayOf(pos, over.bare())
		iteration = func(i *ir.Value) {
			run(scalars(types.Typ[types.Int], i), l.snapshot(pos, l.elementOf(pos, over, a, i)))
		}
	}
	if !unrolled {
		l.count(pos, n, iteration)
		return
	}
	for i := range n.Int() {
		iteration(l.Int(i))
	}
}
