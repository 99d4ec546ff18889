package analysis

import "github.com/sinter-go/sinter/internal/compiler/ir"

// Lanes says what differs between neighbouring iterations of a loop when they run as the lanes of a vector.
type Lanes struct {
	b    *ir.Builder
	loop *ir.Loop
	// starts gives the first value of each inner loop's index; all lanes then step together.
	starts    map[*ir.Value]*ir.Value
	leaves    map[*ir.Value]bool
	values    map[*ir.Value]bool
	vars      map[*ir.Var]bool
	labels    map[*ir.Label]bool
	varDepth  map[*ir.Var]int
	exitDepth map[*ir.Label]int
	changed   bool

	// differs holds the variables that are given different values in lanes that run together.
	differs map[*ir.Var]bool
	// merges holds the assignments that leave out lanes which go on to read the variable.
	merges map[*ir.Set]bool
	// partial lists the assignments so far that left out lanes which have not come back yet, and
	// passed those whose lanes have.
	partial []*ir.Set
	passed  map[*ir.Var][]*ir.Set
}

// LanesOf analyses a parallel loop.
func LanesOf(b *ir.Builder, loop *ir.Loop) *Lanes {
	l := &Lanes{
		b: b, loop: loop, starts: map[*ir.Value]*ir.Value{}, leaves: map[*ir.Value]bool{loop.Index: true},
		vars: map[*ir.Var]bool{}, labels: map[*ir.Label]bool{}, varDepth: map[*ir.Var]int{}, exitDepth: map[*ir.Label]int{},
		differs: map[*ir.Var]bool{}, merges: map[*ir.Set]bool{},
	}
	for l.changed = true; l.changed; {
		l.changed, l.values, l.passed = false, map[*ir.Value]bool{}, map[*ir.Var][]*ir.Set{}
		l.block(loop.Body, 0)
	}
	return l
}

// Varying reports whether v may differ between the lanes that are active.
func (l *Lanes) Varying(v *ir.Value) bool {
	if v == nil || len(v.Args) == 0 {
		return l.leaves[v]
	}
	varying, known := l.values[v]
	if !known {
		for _, arg := range v.Args {
			varying = varying || l.Varying(arg)
		}
		l.values[v] = varying
	}
	return varying
}

// NewLeaf returns a new value that differs between lanes, for an emitter to define.
func (l *Lanes) NewLeaf(t *ir.Type) *ir.Value {
	leaf := l.b.Result(t)
	l.leaves[leaf] = true
	return leaf
}

// VaryingVar reports whether v needs a copy in each lane.
func (l *Lanes) VaryingVar(v *ir.Var) bool { return l.vars[v] }

// SharedVar reports whether all active lanes give v the same value, so that one copy serves where none has missed an assignment.
// The counter of a loop that lanes leave at different times needs both kinds.
func (l *Lanes) SharedVar(v *ir.Var) bool { return !l.differs[v] }

// Merges reports whether s must leave its variable as it is in idle lanes.
func (l *Lanes) Merges(s *ir.Set) bool { return l.merges[s] }

// Divergent reports whether some lanes may break to label while others go on.
func (l *Lanes) Divergent(label *ir.Label) bool { return l.labels[label] }

// Ragged reports whether an inner loop's bounds differ between lanes.
func (l *Lanes) Ragged(loop *ir.Loop) bool {
	return loop.Hi != nil && (l.Varying(loop.Lo) || l.Varying(loop.Hi))
}

func mark[K comparable](l *Lanes, set map[K]bool, key K, varying bool) {
	if varying && !set[key] {
		set[key], l.changed = true, true
	}
}

// block walks statements inside depth constructs that can switch lanes off.
func (l *Lanes) block(block ir.Block, depth int) {
	for _, s := range block {
		diverges := false
		switch s := s.(type) {
		case *ir.Decl:
			l.varDepth[s.Var] = depth
		case *ir.Get:
			l.get(s)
		case *ir.Load:
			mark(l, l.leaves, s.Result, l.Varying(s.Addr) || l.Varying(s.When))
		case *ir.Set:
			mark(l, l.differs, s.Var, l.Varying(s.Value))
			mark(l, l.vars, s.Var, l.differs[s.Var])
			if depth > l.varDepth[s.Var] {
				l.partial = append(l.partial, s)
			}
		case *ir.Update, *ir.Best:
			place, _ := ir.Writes(s)
			_, own := l.varDepth[place.Var]
			mark(l, l.differs, place.Var, own)
			mark(l, l.vars, place.Var, own)
		case *ir.Break:
			mark(l, l.labels, s.Label, depth > l.exitDepth[s.Label])
		case *ir.Labeled:
			l.exitDepth[s.Label], diverges = depth, l.labels[s.Label]
		case *ir.If:
			diverges = l.Varying(s.Cond)
		case *ir.Loop:
			l.starts[s.Index], diverges = s.Lo, l.Ragged(s)
			mark(l, l.leaves, s.Index, l.Varying(s.Lo))
		}
		for _, nested := range s.Blocks() {
			l.nested(s, *nested, depth, diverges)
		}
	}
}

func (l *Lanes) nested(s ir.Stmt, block ir.Block, depth int, diverges bool) {
	before := len(l.partial)
	if diverges {
		depth++
	}
	l.block(block, depth)
	if _, repeats := s.(*ir.Loop); repeats {
		scope := ir.ScopeOf(block...)
		for get := range ir.Find[*ir.Get](block...) {
			if !scope.Declares[get.Var] {
				l.get(get)
			}
		}
	}
	if diverges {
		for _, set := range l.partial[before:] {
			l.passed[set.Var] = append(l.passed[set.Var], set)
		}
		l.partial = l.partial[:before]
	}
}

func (l *Lanes) get(s *ir.Get) {
	missed := l.passed[s.Var]
	for _, set := range missed {
		l.merges[set] = true
	}
	mark(l, l.leaves, s.Result, l.differs[s.Var] || len(missed) > 0)
	mark(l, l.vars, s.Var, l.leaves[s.Result])
}

// Stride returns the constant by which an int, or an address in bytes, grows from each lane to the next.
func (l *Lanes) Stride(v *ir.Value) (int64, bool) {
	switch {
	case !l.Varying(v):
		return 0, true
	case v.Op == ir.OpField:
		return l.Stride(v.Args[0])
	case v.Op.IsAddress():
		base, okBase := l.Stride(v.Args[0])
		index, okIndex := l.Stride(v.Args[1])
		return base + index*v.Mem.Size, okBase && okIndex
	case v.Type != ir.Int:
		return 0, false
	}
	// An inner index is its start plus a count that all lanes share.
	p := PolyOf(l.b, v)
	for p.Any(l.isInnerIndex) {
		p = p.Map(func(f *ir.Value) Poly {
			if l.isInnerIndex(f) {
				return PolyOf(l.b, l.starts[f]).Plus(atom(l.b.Result(ir.Int)))
			}
			return atom(f)
		})
	}
	coef, rest, ok := p.Split(l.loop.Index)
	stride, constant := coef.Const()
	return stride, ok && constant && !rest.Any(l.Varying)
}

func (l *Lanes) isInnerIndex(v *ir.Value) bool { return l.starts[v] != nil && l.leaves[v] }

// Split writes an int as a part that differs between lanes, one that does not, and a constant.
// Ints that are a constant apart have the same parts, however they are spelled.
func (l *Lanes) Split(v *ir.Value) (varying, uniform *ir.Value, constant int64) {
	p := PolyOf(l.b, v)
	same := p.Map(func(f *ir.Value) Poly {
		if l.Varying(f) {
			return nil
		}
		return atom(f)
	})
	constant = p.ConstantTerm()
	return p.Minus(same).Value(l.b), same.Minus(Constant(constant)).Value(l.b), constant
}

// Locate writes an address as an anchor and a number of bytes from it. Addresses that are a constant apart have the same anchor.
func (l *Lanes) Locate(addr *ir.Value) (anchor *ir.Value, offset int64) {
	if !addr.Op.IsAddress() {
		return addr, 0
	}
	if addr.Op == ir.OpField {
		anchor, offset = l.Locate(addr.Args[0])
		return anchor, offset + addr.Mem.Offset(addr.Field())
	}
	base, element := addr.Args[0], addr.Args[1]
	for base.Op == ir.OpSlice && base.Mem == addr.Mem {
		base, element = base.Args[0], l.b.Add(element, base.Args[1])
	}
	anchor, offset = l.Locate(base)
	varying, uniform, constant := l.Split(element)
	for _, index := range []*ir.Value{uniform, varying} {
		if !index.Is(0) {
			anchor = l.b.Slice(addr.Mem, anchor, index, l.b.Int(0))
		}
	}
	return anchor, offset + constant*addr.Mem.Size
}

// Unvectorisable says why the iterations of an innermost parallel loop cannot be lanes, or returns "".
func Unvectorisable(loop *ir.Loop) string {
	if loop.Strands {
		return "each iteration takes its own way through the calls"
	}
	if ir.Has[*ir.Alloc](loop) {
		return "each iteration keeps an array of its own that is indexed at run time"
	}
	return NeedsTurns(loop)
}

// NeedsTurns is Unvectorisable for a loop whose own arrays are no obstacle.
func NeedsTurns(loop *ir.Loop) string {
	if ir.Has[*ir.Atomic](loop) {
		return "it uses sync/atomic"
	}
	// Lanes go through inner loops together, which would change which of two equal candidates came first.
	ordered := map[ir.Place]bool{}
	for update := range ir.Find[*ir.Update](loop) {
		if update.Op == ir.OpAssign && ordered[update.Place] {
			return "it records a position in more than one place"
		}
		ordered[update.Place] = update.Op == ir.OpAssign
	}
	for inner := range ir.Find[*ir.Loop](loop.Body...) {
		for update := range ir.Find[*ir.Update](inner) {
			if update.Op == ir.OpAssign && !update.Value.IsConst() {
				return "it records a position from inside an inner loop"
			}
		}
	}
	return ""
}
