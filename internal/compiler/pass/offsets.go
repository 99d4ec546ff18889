package pass

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// holdOffsets is the part of unfoldRecursion that has parameters and variables hold which array and how far along it, in place of a pointer.
// Frames then need only numbers, and accesses can still be traced.
//
//	routine R(p = a) { use p; recur R(slice(p, k)) }    =>    routine R(at = 0) { use slice(a, at); recur R(at+k) }
func (u *unit) holdOffsets(kernel *ir.Loop) {
	o := &offsets{unit: u, holders: map[*ir.Value]*pointerHolder{}, parts: map[*ir.Value]pointerParts{}, vars: map[*ir.Var]*pointerHolder{}}
	// Base 0 is nil, which a new variable holds.
	o.number(u.Zero(ir.Pointer), nil)
	o.findHolders(kernel.Body)
	for o.changed = true; o.changed; {
		o.changed = false
		for _, h := range o.all {
			for _, source := range h.sources {
				o.follow(h, source)
			}
		}
		o.findElements(kernel)
	}
	pointers := ir.Substitution{}
	for _, leaf := range slices.SortedFunc(maps.Keys(o.holders), func(a, b *ir.Value) int { return a.ID - b.ID }) {
		if !o.holders[leaf].failed {
			pointers[leaf] = o.address(leaf)
		}
	}
	kernel.Body = ir.Rewrite(kernel.Body, o.rewrite)
	// One pointer may be the base of another.
	for range len(o.all) {
		u.substitute(maps.Clone(pointers), kernel.Body...)
	}
}

type offsets struct {
	*unit
	all []*pointerHolder
	// holders gives that of a parameter, or of a read of a variable, and parts the leaves that replace it.
	holders map[*ir.Value]*pointerHolder
	parts   map[*ir.Value]pointerParts
	vars    map[*ir.Var]*pointerHolder
	bases   []pointerBase
	changed bool
}

// A pointerHolder is a parameter or a variable. Its bases must not vary in its scope.
type pointerHolder struct {
	scope   *ir.Scope
	sources []*ir.Value
	bases   []int
	// failed is set if it must stay a pointer.
	failed bool
	// A variable is replaced by which and offset.
	which, offset *ir.Var
}

// A pointerBase is the start of extent elements of type elem. Both are nil if it is not known to be an array.
type pointerBase struct {
	start, extent *ir.Value
	elem          *ir.Type
}

type pointerParts struct{ which, offset *ir.Value }

func (o *offsets) hold(leaf *ir.Value, h *pointerHolder) {
	o.holders[leaf], o.parts[leaf] = h, pointerParts{o.Result(ir.Int), o.Result(ir.Int)}
}

func (o *offsets) findHolders(block ir.Block) {
	for at, s := range block {
		switch s := s.(type) {
		case *ir.Decl:
			if s.Var.Type == ir.Pointer {
				o.vars[s.Var] = &pointerHolder{scope: ir.ScopeOf(block[at:]...), bases: []int{0}, which: o.newVar(ir.Int, ""), offset: o.newVar(ir.Int, "")}
				o.all = append(o.all, o.vars[s.Var])
			}
		case *ir.Get:
			if h := o.vars[s.Var]; h != nil {
				o.hold(s.Result, h)
			}
		case *ir.Set:
			if h := o.vars[s.Var]; h != nil {
				h.sources = append(h.sources, s.Value)
			}
		case *ir.Routine:
			o.findParameters(s)
		}
		for _, nested := range s.Blocks() {
			o.findHolders(*nested)
		}
	}
}

func (o *offsets) findParameters(routine *ir.Routine) {
	for i, param := range routine.Params {
		if param.Leaf.Type != ir.Pointer {
			continue
		}
		h := &pointerHolder{scope: ir.ScopeOf(routine), bases: []int{o.number(param.First, param.Extent)}}
		for _, call := range routine.Calls() {
			h.sources = append(h.sources, call.Args[i])
		}
		o.all = append(o.all, h)
		o.hold(param.Leaf, h)
	}
}

func (o *offsets) number(start, extent *ir.Value) int {
	at := slices.IndexFunc(o.bases, func(b pointerBase) bool { return b.start == start && (b.extent == extent || start.IsConst()) })
	if at < 0 {
		at, o.bases = len(o.bases), append(o.bases, pointerBase{start: start, extent: extent})
	}
	return at
}

func (o *offsets) fail(h *pointerHolder) {
	o.changed, h.failed = o.changed || !h.failed, true
}

// follow returns p as h would hold it, and adds the bases that this needs.
func (o *offsets) follow(h *pointerHolder, p *ir.Value) pointerParts { return o.locate(h, p, nil) }

// locate is follow for a pointer of which step, unless nil, takes an element.
func (o *offsets) locate(h *pointerHolder, p, step *ir.Value) (parts pointerParts) {
	var bases []int
	switch from := o.holders[p]; {
	case from != nil && !from.failed:
		parts, bases = o.parts[p], from.bases
	case p.Op == ir.OpSelect:
		x, y := o.locate(h, p.Args[1], step), o.locate(h, p.Args[2], step)
		return pointerParts{o.Select(p.Args[0], x.which, y.which), o.Select(p.Args[0], x.offset, y.offset)}
	case (p.Op == ir.OpIndex || p.Op == ir.OpSlice) && (step == nil || step.Mem == p.Mem && (h.scope.Varies(p) || h.scope.Varies(step.Args[2]))):
		parts = o.locate(h, p.Args[0], p)
		return pointerParts{parts.which, o.Add(parts.offset, p.Args[1])}
	case step == nil:
		bases = []int{o.number(p, nil)}
	default:
		bases = []int{o.number(p, step.Args[2])}
	}
	for _, i := range bases {
		if base := o.bases[i]; h.scope.Varies(base.start) || base.extent != nil && h.scope.Varies(base.extent) || step != nil && !o.isArrayOf(i, step.Mem) {
			o.fail(h)
		} else if !slices.Contains(h.bases, i) {
			h.bases, o.changed = append(h.bases, i), true
		}
	}
	if parts.which == nil {
		parts = pointerParts{o.Int(int64(bases[0])), o.Int(0)}
	}
	return parts
}

// isArrayOf reports whether a base can be one, and makes it so.
func (o *offsets) isArrayOf(i int, elem *ir.Type) bool {
	base := &o.bases[i]
	if base.extent != nil && base.elem == nil && !base.start.IsConst() {
		base.elem = elem
	}
	return base.start.IsConst() || base.elem == elem
}

// findElements gives a type to the arrays that are indexed. One whose length varies could not be traced without its extent.
func (o *offsets) findElements(kernel *ir.Loop) {
	var visit func(p, step *ir.Value)
	visit = func(p, step *ir.Value) {
		if p.Op == ir.OpSelect {
			visit(p.Args[1], step)
			visit(p.Args[2], step)
		} else if h := o.holders[p]; h != nil && slices.ContainsFunc(h.bases, func(i int) bool { return !o.isArrayOf(i, step.Mem) }) && !step.Args[2].IsConst() {
			o.fail(h)
		}
	}
	seen := map[*ir.Value]bool{}
	for s := range ir.Walk(kernel) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				if v.Op == ir.OpIndex || v.Op == ir.OpSlice {
					visit(v.Args[0], v)
				}
				return true
			})
		}
	}
}

func (o *offsets) address(leaf *ir.Value) (pointer *ir.Value) {
	for _, i := range o.holders[leaf].bases {
		base := o.bases[i]
		own := base.start
		if base.elem != nil {
			own = o.Slice(base.elem, base.start, o.parts[leaf].offset, base.extent)
		}
		if pointer != nil {
			own = o.Select(o.Binary(ir.OpEq, o.parts[leaf].which, o.Int(int64(i))), own, pointer)
		}
		pointer = own
	}
	return pointer
}

// rewrite adds what stands for each pointer. Tidying removes the pointers themselves.
func (o *offsets) rewrite(s ir.Stmt) ir.Block {
	if routine, ok := s.(*ir.Routine); ok {
		for i, param := range routine.Params {
			if h := o.holders[param.Leaf]; h != nil && !h.failed {
				own := o.parts[param.Leaf]
				routine.Params = append(routine.Params, ir.Param{Leaf: own.which, First: o.Int(int64(h.bases[0]))}, ir.Param{Leaf: own.offset, First: o.Int(0)})
				for _, call := range routine.Calls() {
					passed := o.follow(h, call.Args[i])
					call.Args = append(call.Args, passed.which, passed.offset)
				}
			}
		}
	}
	slot := ir.VarOf(s)
	if slot == nil || o.vars[*slot] == nil || o.vars[*slot].failed {
		return ir.Block{s}
	}
	h := o.vars[*slot]
	switch s := s.(type) {
	case *ir.Get:
		return ir.Block{&ir.Get{Result: o.parts[s.Result].which, Var: h.which}, &ir.Get{Result: o.parts[s.Result].offset, Var: h.offset}}
	case *ir.Set:
		given := o.follow(h, s.Value)
		return ir.Block{&ir.Set{Var: h.which, Value: given.which, Pos: s.Pos}, &ir.Set{Var: h.offset, Value: given.offset, Pos: s.Pos}}
	}
	return ir.Block{&ir.Decl{Var: h.which}, &ir.Decl{Var: h.offset}}
}
