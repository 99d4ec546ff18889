// Package analysis answers questions about the IR without changing it.
//
// Its centre is the access analysis: a [Nest] lists which part of which array each statement of a loop
// nest reads or writes, as polynomials in the loop indices. Fusion, race errors, the choice of
// atomics, the removal of temporaries and the footprints of launches are all read off that list.
package analysis

import (
	"slices"
	"sync"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Nest is a loop and the memory accesses inside it.
type Nest struct {
	*ir.Scope
	Loop     *ir.Loop
	Accesses []*Access
	b        *ir.Builder
	sets     map[*ir.Var][]*ir.Set
	scopes   map[*ir.Loop]*ir.Scope
	paths    map[Cell][]Path
	stored   func() ([]*ir.Alloc, bool)
	// These are made when first needed.
	byStmt map[ir.Stmt][]*Access
	writes []*Access
	runs   []run
}

// An Access is a read or write along one path. A statement whose pointer has several possible
// origins has one Access for each.
type Access struct {
	Stmt ir.Stmt
	Cell
	Write bool
	Path
	// Loops enclose the statement, from the nest's own loop inwards.
	Loops []*ir.Loop
	// Always is set if every iteration of those loops makes the access.
	Always bool
	// origin counts the statement's paths before this one.
	origin int
}

// A Path leads from a pointer that the nest does not compute, or from one of its own allocations, to a scalar.
type Path struct {
	// Base is nil if the origin is unknown, as when a loop follows a linked list.
	Base  *ir.Value
	Steps []Step
	// Blurred is set when the indices in Steps mean nothing.
	Blurred bool
	// Holders are the nest's own allocations that the pointer to Base may have been loaded through.
	Holders []*ir.Value
}

// Hops counts the pointers that the path follows.
func (p Path) Hops() (n int) {
	for _, step := range p.Steps {
		if step.Kind == Follow {
			n++
		}
	}
	return n
}

// A Step selects an element, selects a field, or follows a pointer.
// A path starts with an element, and has one after each pointer that it follows.
type Step struct {
	Kind StepKind
	// Of is the element's type or the field's struct.
	Of    *ir.Type
	Field int
	Index Poly
	// An element of a sub-slice is one of the Length from Start. Otherwise Length is nil.
	Start, Length Poly
	// Extent is the number of elements in the array, and Resliced is set if that is a capacity.
	Extent   *ir.Value
	Resliced bool
}

// A StepKind says what a Step does.
type StepKind uint8

// The kinds of step.
const (
	Element StepKind = iota
	Member
	Follow
)

// NestOf analyses loop as it is now.
func NestOf(b *ir.Builder, loop *ir.Loop) *Nest {
	n := &Nest{Scope: ir.ScopeOf(loop), Loop: loop, b: b, sets: map[*ir.Var][]*ir.Set{}, paths: map[Cell][]Path{}}
	n.stored = sync.OnceValues(n.storedAllocations)
	n.scopes = map[*ir.Loop]*ir.Scope{loop: n.Scope}
	for set := range ir.Find[*ir.Set](loop) {
		n.sets[set.Var] = append(n.sets[set.Var], set)
	}
	n.collect(ir.Block{loop}, nil, true)
	n.distrustRewrittenPointers()
	return n
}

// ScopeOf returns the scope of a loop in the nest.
func (n *Nest) ScopeOf(loop *ir.Loop) *ir.Scope {
	if n.scopes[loop] == nil {
		n.scopes[loop] = ir.ScopeOf(loop)
	}
	return n.scopes[loop]
}

// Of returns the accesses that s makes.
func (n *Nest) Of(s ir.Stmt) []*Access {
	if n.byStmt == nil {
		n.byStmt = map[ir.Stmt][]*Access{}
		for _, a := range n.Accesses {
			n.byStmt[a.Stmt] = append(n.byStmt[a.Stmt], a)
		}
	}
	return n.byStmt[s]
}

// Distinct leaves out each of a nest's accesses that only its statement tells from an earlier one.
// Questions about every pair need be asked only of the rest.
func Distinct(accesses []*Access) []*Access {
	type likeness struct {
		Cell
		innermost     *ir.Loop
		origin        int
		write, always bool
	}
	var distinct []*Access
	seen := map[likeness]bool{}
	for _, a := range accesses {
		if key := (likeness{a.Cell, a.Loops[len(a.Loops)-1], a.origin, a.Write, a.Always}); !seen[key] {
			seen[key], distinct = true, append(distinct, a)
		}
	}
	return distinct
}

// Writes returns the nest's distinct writes.
func (n *Nest) Writes() []*Access {
	if n.writes == nil {
		n.writes = slices.DeleteFunc(Distinct(n.Accesses), func(a *Access) bool { return !a.Write })
	}
	return n.writes
}

// PrivateTo reports whether a's memory is allocated inside loop.
func (n *Nest) PrivateTo(a *Access, loop *ir.Loop) bool {
	scope := n.ScopeOf(loop)
	return a.Base != nil && scope.Varies(a.Base) && !slices.ContainsFunc(a.Holders, func(holder *ir.Value) bool { return !scope.Varies(holder) })
}

func (n *Nest) collect(block ir.Block, loops []*ir.Loop, always bool) {
	for _, s := range block {
		if load, ok := s.(*ir.Load); ok {
			n.record(Access{Stmt: s, Cell: Cell{load.Addr, load.Result.Type}, Loops: loops, Always: always && !load.Early})
		} else if place, value := ir.Writes(s); place.Addr != nil {
			n.record(Access{Stmt: s, Cell: Cell{place.Addr, value.Type}, Write: true, Loops: loops, Always: always})
		}
		leaves := always && len(ir.Exits(s)) > 0
		switch s := s.(type) {
		case *ir.Loop:
			n.collect(s.Body, append(slices.Clip(loops), s), always && !leaves)
		case *ir.Labeled:
			n.collect(s.Body, loops, always)
		default:
			for _, nested := range s.Blocks() {
				n.collect(*nested, loops, false)
			}
		}
		always = always && !leaves
	}
}

func (n *Nest) record(a Access) {
	if a.Addr.Root().Op == ir.OpText {
		return
	}
	paths, known := n.paths[a.Cell]
	if !known {
		r := resolver{Nest: n, open: map[*ir.Var]int{}}
		paths = r.resolve(a.Addr, nil, a.Type)
		n.paths[a.Cell] = paths
	}
	a.Always = a.Always && len(paths) == 1
	for i, path := range paths {
		a.Path, a.origin = path, i
		n.Accesses = append(n.Accesses, new(a))
	}
}

// distrustRewrittenPointers forgets the paths that follow a pointer which the nest may itself store.
func (n *Nest) distrustRewrittenPointers() {
	if !slices.ContainsFunc(n.Accesses, func(a *Access) bool { return a.follows() }) {
		return
	}
	stored := slices.DeleteFunc(EffectsOf(n.Loop).Stores, func(c Cell) bool { return c.Type != ir.Pointer })
	writes := Effects{Stores: stored}
	var rewritten func(p *ir.Value) bool
	rewritten = func(p *ir.Value) bool {
		load, ok := n.Defs[p.Root()].(*ir.Load)
		if !ok {
			return n.Varies(p.Root()) && len(stored) > 0
		}
		return writes.Clobbers(Cell{load.Addr, ir.Pointer}) || rewritten(load.Addr)
	}
	for _, a := range n.Accesses {
		if a.follows() && (n.Varies(a.Base) || rewritten(a.Addr)) {
			a.Path = Path{}
		}
	}
}

func (p Path) follows() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Kind == Follow })
}
