package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Views returns the arrays that the nest is given, with the part of each that it uses.
// untraced is an access of unknown origin that may meet a write, if there is one.
func (n *Nest) Views() (views []ir.View, untraced *Access) {
	var members [][]*Access
	for _, a := range n.Accesses {
		if n.PrivateTo(a, n.Loop) {
			continue
		}
		view, ok := n.viewOf(a)
		if !ok {
			if n.mayMeetWrite(a) {
				untraced = a
			}
			continue
		}
		at := slices.IndexFunc(views, func(v ir.View) bool { return sameArrays(v, view) })
		if at < 0 {
			views, members = append(views, view), append(members, []*Access{a})
			continue
		}
		n.widen(&views[at], view)
		members[at] = append(members[at], a)
	}
	for i := range members {
		members[i] = Distinct(members[i])
	}
	n.classify(views, members)
	return views, untraced
}

func (n *Nest) mayMeetWrite(a *Access) bool {
	return a.Write || slices.ContainsFunc(n.Writes(), func(w *Access) bool {
		store, _ := w.Stmt.(*ir.Store)
		return (store == nil || !store.Own) && !n.PrivateTo(w, n.Loop) && MayAlias(a.Cell, w.Cell)
	})
}

func (n *Nest) viewOf(a *Access) (ir.View, bool) {
	if a.Base == nil {
		return ir.View{}, false
	}
	first := a.Steps[0]
	view := ir.View{Base: a.Base, Elem: first.Of, Written: a.Write, Lo: n.b.Int(0), Hi: first.Extent, Len: first.Extent, Overwritten: n.b.Int(0)}
	if span, ok := n.bounds(first.Index, a.Loops); ok && !a.Blurred {
		view.Lo = n.b.Binary(ir.OpMax, span.lo.Value(n.b), view.Lo)
		view.Hi = n.b.Binary(ir.OpMin, span.hi.Plus(Constant(1)).Value(n.b), view.Hi)
	}
	var path []ir.Member
	for k := 1; k < len(a.Steps); k++ {
		switch step := a.Steps[k]; step.Kind {
		case Member:
			path = append(path, ir.Member{Of: step.Of, Field: step.Field})
		case Element:
			if !step.Extent.IsConst() {
				return view, false
			}
			path = append(path, ir.Member{Of: ir.ArrayOf(step.Of, step.Extent.Int())})
		case Follow:
			holder, target := a.Steps[k-1].Of, a.Steps[k+1]
			hop := ir.Hop{Path: path, Elem: target.Of, Count: ir.ToLen}
			switch {
			case holder == ir.SliceHeader && (target.Resliced || a.Blurred):
				hop.Count = ir.ToCap
			case a.Steps[k-1].Kind != Member || holder != ir.SliceHeader && holder != ir.StringHeader:
				hop.Count = target.Extent.Int()
			}
			view.Hops, path = append(view.Hops, hop), nil
			k++
		}
	}
	// Footprints are followed and copied, so they must not come from a slice that is yet to be checked.
	valid := n.holds(a.Base, first.Extent, first.Of)
	view.Hi, view.Len = n.b.Select(valid, view.Hi, view.Lo), n.b.Select(valid, view.Len, n.b.Int(0))
	return view, true
}

// holds returns the condition for count elements at p to lie in one object, unless p is nil.
func (n *Nest) holds(p, count *ir.Value, elem *ir.Type) *ir.Value {
	b := n.b
	switch p.Op {
	case ir.OpField:
		return n.holds(p.Args[0], b.Int(1), p.Mem)
	case ir.OpIndex:
		return b.All(b.Binary(ir.OpBelow, p.Args[1], p.Args[2]), n.holds(p.Args[0], p.Args[2], p.Mem))
	case ir.OpSelect:
		cond := p.Args[0]
		return b.Select(cond, n.holds(p.Args[1], alternative(count, cond, 1), elem), n.holds(p.Args[2], alternative(count, cond, 2), elem))
	case ir.OpSlice:
		start, capacity := p.Args[1], p.Args[2]
		if elem != p.Mem && p.Mem.Size > 0 {
			count = b.Mul(count, b.Int(elem.Size/p.Mem.Size))
		}
		return b.All(b.Binary(ir.OpAtMost, start, capacity), b.Binary(ir.OpAtMost, count, b.Sub(capacity, start)), n.holds(p.Args[0], capacity, p.Mem))
	}
	return b.Bool(true)
}

// Untraced returns an access to memory that the nest does not make and that no view describes, or nil.
func (n *Nest) Untraced() *Access {
	for _, a := range Distinct(n.Accesses) {
		if _, ok := n.viewOf(a); !ok && !n.PrivateTo(a, n.Loop) {
			return a
		}
	}
	return nil
}

// Through returns the accesses that go through view.
func (n *Nest) Through(view ir.View) []*Access {
	return slices.DeleteFunc(slices.Clone(n.Accesses), func(a *Access) bool { return !n.GoesThrough(a, view) })
}

// GoesThrough reports whether a is one of those.
func (n *Nest) GoesThrough(a *Access, view ir.View) bool {
	if a.Base != view.Base || a.Steps[0].Of != view.Elem || a.Hops() != len(view.Hops) {
		return false
	} else if view.IsPlain() {
		return true
	}
	own, ok := n.viewOf(a)
	return ok && sameArrays(own, view)
}

func sameArrays(a, b ir.View) bool {
	return a.Base == b.Base && a.Elem == b.Elem && slices.EqualFunc(a.Hops, b.Hops, func(p, q ir.Hop) bool {
		return p.Elem == q.Elem && slices.Equal(p.Path, q.Path) && (p.Count == q.Count || p.Count < 0 && q.Count < 0)
	})
}

func (n *Nest) widen(view *ir.View, by ir.View) {
	view.Lo, view.Hi = n.b.Binary(ir.OpMin, view.Lo, by.Lo), n.b.Binary(ir.OpMax, view.Hi, by.Hi)
	view.Len = n.b.Binary(ir.OpMax, view.Len, by.Len)
	view.Written = view.Written || by.Written
	for i, hop := range by.Hops {
		if hop.Count == ir.ToCap {
			view.Hops[i].Count = ir.ToCap
		}
	}
}

// classify marks the views that could be one array without any iteration meeting another.
func (n *Nest) classify(views []ir.View, members [][]*Access) {
	compatible := func(i, j int) bool {
		other := views[j]
		other.Base = views[i].Base
		return sameArrays(views[i], other) && n.independentIfIdentical(members[i], members[j])
	}
	// A view joins the first class whose every member it could be. Written views choose first,
	// because only they care.
	for _, written := range []bool{true, false} {
		for i := range views {
			for class := 1; views[i].Class == 0 && views[i].Written == written; class++ {
				fits := true
				for j := range views {
					fits = fits && (views[j].Class != class || compatible(i, j))
				}
				if fits {
					views[i].Class = class
				}
			}
		}
	}
}

func (n *Nest) independentIfIdentical(as, bs []*Access) bool {
	for _, a := range as {
		for _, b := range bs {
			if !a.Write && !b.Write {
				continue
			}
			twin := *b
			twin.Base = a.Base
			for _, loop := range a.Common(b) {
				if loop.Parallel && !n.Independent(a, &twin, loop).IsTrue() {
					return false
				}
			}
		}
	}
	return true
}
