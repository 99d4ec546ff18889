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
	n.classify(views, members)
	return views, untraced
}

func (n *Nest) mayMeetWrite(a *Access) bool {
	return a.Write || slices.ContainsFunc(n.Accesses, func(w *Access) bool {
		return w.Write && !n.PrivateTo(w, n.Loop) && MayAlias(a.Cell, w.Cell)
	})
}

func (n *Nest) viewOf(a *Access) (ir.View, bool) {
	if a.Base == nil {
		return ir.View{}, false
	}
	first := a.Steps[0]
	view := ir.View{Base: a.Base, Elem: first.Of, Written: a.Write, Lo: n.b.Int(0), Hi: first.Extent}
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
	// Following pointers reads memory, so the extent must not come from a slice that is yet to be checked.
	if len(view.Hops) > 0 && a.Base.Op == ir.OpSlice {
		valid := Reachable(n.b, n.b.Index(first.Of, a.Base, n.b.Sub(view.Hi, n.b.Int(1)), first.Extent))
		start := Reachable(n.b, n.b.Index(first.Of, a.Base, n.b.Int(0), first.Extent))
		if valid != nil {
			view.Hi = n.b.Select(n.b.All(valid, start), view.Hi, view.Lo)
		}
	}
	return view, true
}

func sameArrays(a, b ir.View) bool {
	return a.Base == b.Base && a.Elem == b.Elem && slices.EqualFunc(a.Hops, b.Hops, func(p, q ir.Hop) bool {
		return p.Elem == q.Elem && slices.Equal(p.Path, q.Path) && (p.Count == q.Count || p.Count < 0 && q.Count < 0)
	})
}

func (n *Nest) widen(view *ir.View, by ir.View) {
	view.Lo, view.Hi = n.b.Binary(ir.OpMin, view.Lo, by.Lo), n.b.Binary(ir.OpMax, view.Hi, by.Hi)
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
