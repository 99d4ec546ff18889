package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A resolver traces one address back to its possible origins.
type resolver struct {
	*Nest
	// open holds the pointer variables being traced, and how many loads had been crossed on reaching each.
	open  map[*ir.Var]int
	loads int
	calls int
}

// maxResolveCalls bounds the search through variables that feed one another.
const maxResolveCalls = 500

var unknownOrigin = []Path{{}}

// IsBase reports whether p can be the base of a view: a slice or variable that the nest is given.
// Sub-slices are bases of their own, so that a helper called with overlapping parts of one array
// has them compared at run time. The exceptions are the interior of an array made right here, and a Whole loop.
func (n *Nest) IsBase(p *ir.Value) bool {
	if p.Op == ir.OpSlice && (n.Loop.Whole || p.Args[0].Op == ir.OpFresh && p.Args[1].IsConst() && !p.IsRow()) {
		return false
	}
	return !n.Varies(p) && p.Op != ir.OpIndex && (p.Op != ir.OpField || n.IsBase(p.Args[0]))
}

// resolve returns the paths to the first of count elements at p. A nil count means one variable.
func (r *resolver) resolve(p, count *ir.Value, elem *ir.Type) []Path {
	first := Step{Kind: Element, Of: elem, Extent: count}
	if count == nil {
		first.Extent = r.b.Int(1)
	}
	if r.calls++; r.calls > maxResolveCalls {
		return unknownOrigin
	}
	switch {
	case p.IsConst():
		return nil
	case p.Op == ir.OpSlice && p.Args[1].Is(0) && !p.IsRow() && !r.Varies(p) && !r.Varies(first.Extent) && count != nil:
		// x[:n] is x itself, with a shorter extent.
		return r.resolve(p.Args[0], r.b.Binary(ir.OpMin, count, p.Args[2]), elem)
	case p.Op == ir.OpFresh && r.Varies(p), r.IsBase(p) && !r.Varies(first.Extent):
		return []Path{{Base: p, Steps: []Step{first}}}
	case p.Op == ir.OpSelect:
		return slices.Concat(
			r.resolve(p.Args[1], alternative(count, p.Args[0], 1), elem),
			r.resolve(p.Args[2], alternative(count, p.Args[0], 2), elem))
	case p.Op.IsAddress():
		paths := r.resolveStep(p)
		if count != nil && p.Op != ir.OpSlice {
			paths = extend(paths, first)
		}
		return paths
	}
	switch def := r.Defs[p].(type) {
	case *ir.Load:
		r.loads++
		defer func() { r.loads-- }()
		holders := r.resolve(def.Addr, nil, ir.Pointer)
		if held := r.resolveHeld(holders, first); held != nil {
			return held
		}
		return extend(holders, Step{Kind: Follow}, first)
	case *ir.Get:
		return r.resolveVar(def.Var, count, elem)
	}
	return unknownOrigin
}

func (r *resolver) resolveStep(p *ir.Value) []Path {
	if p.Op == ir.OpField {
		return extend(r.resolve(p.Args[0], nil, p.Mem), Step{Kind: Member, Of: p.Mem, Field: p.Field()})
	}
	paths := extend(r.resolve(p.Args[0], p.Args[2], p.Mem))
	for _, path := range paths {
		if path.Base != nil {
			last := &path.Steps[len(path.Steps)-1]
			if last.Resliced && p.Op == ir.OpIndex && p.Mem == last.Of {
				last.Start, last.Length = last.Index, PolyOf(r.b, p.Args[2])
			}
			last.Index = last.Index.Plus(PolyOf(r.b, p.Args[1]))
			last.Resliced = last.Resliced || p.Op == ir.OpSlice
		}
	}
	return paths
}

// alternative returns the length that goes with one side of a choice between slices.
func alternative(count, cond *ir.Value, side int) *ir.Value {
	if count != nil && count.Op == ir.OpSelect && count.Args[0] == cond {
		return count.Args[side]
	}
	return count
}

func (r *resolver) resolveVar(v *ir.Var, count *ir.Value, elem *ir.Type) []Path {
	if loads, cyclic := r.open[v]; cyclic && loads == r.loads {
		return nil
	} else if cyclic || !r.Declares[v] {
		return unknownOrigin
	}
	r.open[v] = r.loads
	defer delete(r.open, v)

	// The words of a slice variable are always assigned together.
	var counts []*ir.Set
	together := func(a, b *ir.Set) bool { return a.Pos == b.Pos }
	if get, ok := r.Defs[count].(*ir.Get); ok && slices.EqualFunc(r.sets[get.Var], r.sets[v], together) {
		counts = r.sets[get.Var]
	}
	var paths []Path
	for i, set := range r.sets[v] {
		if counts != nil {
			count = counts[i].Value
		}
		paths = append(paths, r.resolve(set.Value, count, elem)...)
	}
	for i := range paths {
		paths[i].Blurred = true
	}
	return paths
}

// extend returns copies of the paths, with steps added to those whose origin is known.
func extend(paths []Path, steps ...Step) []Path {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if path.Base != nil {
			paths[i].Steps = slices.Concat(path.Steps, steps)
		}
	}
	return paths
}
