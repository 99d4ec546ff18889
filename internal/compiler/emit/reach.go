package emit

import (
	"go/token"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Reach is a kernel's accesses as formulas in its axes and scalars, from which the runtime finds the footprint of
// any part of its box. The runtime's package launch gives the meaning of terms and touches.
type Reach struct {
	Terms            []Term
	Touches, Headers []Touch
}

// A Term with Of set is a constant that depends on the machine: the offset of field X of Of, or its size if X is -1.
type Term struct {
	Op      byte
	X, Y, Z int
	Of      *ir.Type
}

// A Touch is an access to a scalar of a view, or to a slice's header.
type Touch struct {
	View, When int
	Subscripts []int
	Type       *ir.Type
	Write      bool
	Pos        token.Pos
}

// Unforeseen returns the places of the touches that match and whose outermost subscript comes from the data.
func (r *Reach) Unforeseen(match func(Touch) bool) (places []token.Pos) {
	unknown := make([]bool, len(r.Terms))
	for i, t := range r.Terms {
		switch t.Op {
		case 'u', 'v', 'V':
			unknown[i] = true
		case 'k', 's', 'p', 'i':
		case 'f':
			unknown[i] = unknown[t.X]
		case '?':
			unknown[i] = unknown[t.Y] || unknown[t.Z]
		default:
			unknown[i] = unknown[t.X] || unknown[t.Y]
		}
	}
	for _, t := range r.Touches {
		if unknown[t.Subscripts[0]] && match(t) {
			places = append(places, t.Pos)
		}
	}
	return places
}

// maxTerms bounds the generated text, and the time that the runtime takes over it.
const maxTerms = 800

// reachOf describes k, or says why it cannot.
func reachOf(b *ir.Builder, k *Kernel) (reach *Reach, whyNot string) {
	switch l := k.Launch; {
	case l.Processor:
		return nil, "it goes through its rows in strips of its own"
	case l.Ordered != "":
		return nil, "it runs in order"
	case l.Portable != "":
		return nil, l.Portable
	case l.Untraced:
		return nil, followsPointers
	case k.Loop.Strands || l.Direct:
		return nil, sharedByData
	}
	d := describer{
		b: b, kernel: k, nest: k.wholeNest(b),
		numbers: map[Term]int{}, terms: map[*ir.Value]int{}, touched: map[ir.Stmt]int{}, depths: map[*ir.Loop]int{},
	}
	switch {
	case !d.block(k.Loop.Body, b.Bool(true), 0):
		return nil, "it rewrites slices, or uses a row of an array that it writes"
	case len(d.Terms) > maxTerms:
		return nil, "it has too many accesses"
	}
	return &d.Reach, ""
}

const (
	followsPointers = "it follows pointers other than the rows of nested slices"
	sharedByData    = "the data decides how its work is shared out"
)

type describer struct {
	Reach
	b       *ir.Builder
	kernel  *Kernel
	nest    *analysis.Nest
	numbers map[Term]int
	terms   map[*ir.Value]int
	// touched numbers the touch that each statement makes, and depths counts the loops around each loop.
	touched map[ir.Stmt]int
	depths  map[*ir.Loop]int
}

// block describes statements that run only where when holds.
func (d *describer) block(block ir.Block, when *ir.Value, depth int) bool {
	for _, s := range block {
		if slices.ContainsFunc(d.nest.Of(s), func(a *analysis.Access) bool { return !d.access(a, when) }) {
			return false
		}
		inner := depth
		if loop, ok := s.(*ir.Loop); ok {
			d.depths[loop], inner = depth, depth+1
		}
		for side, nested := range s.Blocks() {
			cond := when
			if branch, ok := s.(*ir.If); ok && !branch.Guard && d.isComputed(branch.Cond) {
				cond = d.b.Binary(ir.OpAnd, when, []*ir.Value{branch.Cond, d.b.Not(branch.Cond)}[side])
			}
			if !d.block(*nested, cond, inner) {
				return false
			}
		}
	}
	return true
}

// isComputed reports whether a condition may depend on an axis, other than through the data.
func (d *describer) isComputed(cond *ir.Value) bool {
	return cond.Contains(func(v *ir.Value) bool {
		loop, ok := d.nest.Defs[v].(*ir.Loop)
		return ok && loop.Axis > 0
	})
}

func (d *describer) access(a *analysis.Access, when *ir.Value) bool {
	if a.Base != nil && d.nest.PrivateTo(a, d.nest.Loop) {
		return true
	}
	touch, list, steps := Touch{View: d.kernel.viewThrough(d.nest, a), Type: a.Type, Write: a.Write, Pos: ir.PositionOf(a.Stmt)}, &d.Touches, a.Steps
	if touch.View < 0 || a.Write && analysis.InHeader(a.Addr) {
		return false
	} else if last := steps[len(steps)-1]; analysis.InHeader(a.Addr) && last.Kind == analysis.Member {
		touch.Type, list, steps = last.Of, &d.Headers, steps[:len(steps)-1]
	}
	touch.When, touch.Subscripts = d.value(when), d.subscripts(d.kernel.Views[touch.View], steps, a.Blurred)
	at := slices.IndexFunc(*list, touch.equals)
	if at < 0 {
		at, *list = len(*list), append(*list, touch)
	}
	if list == &d.Touches && len(d.nest.Of(a.Stmt)) == 1 {
		d.touched[a.Stmt] = at
	}
	return true
}

// subscripts follows nested slices all the way, and other pointers no further than the element that holds the first.
func (d *describer) subscripts(view ir.View, steps []analysis.Step, blurred bool) (terms []int) {
	index := func(step analysis.Step) int {
		if blurred {
			return d.unknown()
		}
		return d.index(step.Index)
	}
	if !view.IsPlain() {
		return append([]int{index(steps[0])}, slices.Repeat([]int{d.unknown()}, len(view.Hops))...)
	}
	offset := -1
	for _, step := range steps {
		bytes := -1
		switch {
		case len(terms) < len(view.Hops) && step.Kind == analysis.Element:
			terms = append(terms, index(step))
		case step.Kind == analysis.Element:
			bytes = d.operation('*', index(step), d.term(Term{Op: 'k', X: -1, Of: step.Of}))
		case step.Kind == analysis.Member && offset >= 0:
			bytes = d.term(Term{Op: 'k', X: step.Field, Of: step.Of})
		}
		if offset < 0 {
			offset = bytes
		} else {
			offset = d.operation('+', offset, bytes)
		}
	}
	return append(terms, offset)
}

func (t Touch) equals(u Touch) bool {
	return t.View == u.View && t.When == u.When && t.Type == u.Type && t.Write == u.Write && slices.Equal(t.Subscripts, u.Subscripts)
}
