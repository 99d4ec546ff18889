package pass

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// registers is the part of a machine that carries values from one segment to another, and lays out its frames.
type registers struct {
	// homes gives the variable for each leaf that outlives its segment.
	homes map[*ir.Value]*ir.Var
	// A local array of fixed size is saved like a variable, and has one to stand for it.
	arrays map[*ir.Value]*ir.Var
	allocs map[*ir.Var]*ir.Alloc
	// clears holds the statements that stand in for the making of one.
	clears map[ir.Stmt]*ir.Var
	// common holds the variables that several segments may use.
	common varSet
	// slots gives each variable's first word. A frame has frameWords of them, and the header, which holds what is shared, has headerWords.
	slots                   map[*ir.Var]int64
	frameWords, headerWords int64
	inHeader                varSet
	holdsPointers           bool
}

// The runtime knows the first words of a frame.
const pointWord, loWord, hiWord, grainWord = 0, 1, 2, 3

func sorted(vars varSet) []*ir.Var {
	return slices.SortedFunc(maps.Keys(vars), func(a, b *ir.Var) int { return cmp.Compare(a.ID, b.ID) })
}

func (m *machine) home(leaf *ir.Value) *ir.Var {
	if m.homes[leaf] == nil {
		m.homes[leaf] = m.newVar(leaf.Type, "")
		m.common[m.homes[leaf]] = true
	}
	return m.homes[leaf]
}

// findArrays chooses those that can move: no pointer to one is kept anywhere.
func (m *machine) findArrays(kernel *ir.Loop, maxArray int64) {
	m.registers = registers{homes: map[*ir.Value]*ir.Var{}, arrays: map[*ir.Value]*ir.Var{}, allocs: map[*ir.Var]*ir.Alloc{}, clears: map[ir.Stmt]*ir.Var{}}
	m.common = varSet{m.lo: true, m.hi: true, m.grain: true}
	pinned := map[*ir.Value]bool{}
	for s := range ir.Walk(kernel) {
		for _, operand := range s.Operands() {
			if _, atomic := s.(*ir.Atomic); !atomic && operand != addressSlot(s) && (*operand).Type == ir.Pointer {
				(*operand).Visit(pinned, func(v *ir.Value) bool { return v.Type == ir.Pointer })
			}
		}
	}
	for alloc := range ir.Find[*ir.Alloc](kernel) {
		t := alloc.Elem
		if alloc.Count != nil && (!alloc.Count.IsConst() || alloc.Count.Bits > uint64(maxArray)) {
			continue
		} else if alloc.Count != nil {
			t = ir.ArrayOf(t, alloc.Count.Int())
		}
		if !pinned[alloc.Result] && !t.HasPointers && t.Leaves <= maxArray {
			v := m.newVar(t, alloc.Result.Name)
			m.arrays[alloc.Result], m.allocs[v] = v, alloc
		}
	}
}

func (m *machine) arraysIn(v *ir.Value) varSet {
	found := varSet{}
	v.Visit(map[*ir.Value]bool{}, func(part *ir.Value) bool {
		if m.arrays[part] != nil {
			found[m.arrays[part]] = true
		}
		return part.Type == ir.Pointer
	})
	return found
}

// connect makes each segment self-contained: it gets what others have defined from variables that all of them can see.
func (m *machine) connect() {
	moved := varSet{}
	for _, s := range m.segments {
		m.importLeaves(s, moved)
		own := ir.ScopeOf(s.body...)
		for stmt := range ir.Walk(s.body...) {
			if slot := ir.VarOf(stmt); slot != nil && m.scope.Declares[*slot] && !own.Declares[*slot] {
				moved[*slot] = true
			}
		}
	}
	for _, p := range m.points {
		maps.Copy(moved, p.shared)
	}
	maps.Copy(m.common, moved)
	for _, s := range m.segments {
		s.body = ir.Rewrite(s.body, func(stmt ir.Stmt) ir.Block {
			if decl, ok := stmt.(*ir.Decl); ok && moved[decl.Var] {
				return ir.Block{&ir.Set{Var: decl.Var, Value: m.Zero(decl.Var.Type)}}
			} else if alloc, ok := stmt.(*ir.Alloc); ok && moved[m.arrays[alloc.Result]] {
				standIn := &ir.If{Cond: m.Bool(true)}
				m.clears[standIn] = m.arrays[alloc.Result]
				return ir.Block{standIn}
			} else if results := stmt.Results(); len(results) == 1 && m.homes[*results[0]] != nil {
				return ir.Block{stmt, &ir.Set{Var: m.homes[*results[0]], Value: *results[0]}}
			}
			return ir.Block{stmt}
		})
	}
}

func (m *machine) declarations() (out ir.Block) {
	for _, v := range sorted(m.common) {
		if alloc := m.allocs[v]; alloc != nil {
			out, alloc.Overwritten = append(out, alloc), nil
		} else {
			out = append(out, &ir.Decl{Var: v})
		}
	}
	return out
}

// importLeaves starts a segment by fetching the leaves of others. It adds the arrays among them to moved.
func (m *machine) importLeaves(s *segment, moved varSet) {
	own, imported, seen := ir.ScopeOf(s.body...), ir.Substitution{}, map[*ir.Value]bool{}
	var prelude ir.Block
	var fetch func(v *ir.Value) bool
	fetch = func(v *ir.Value) bool {
		def := m.scope.Defs[v]
		load, _ := def.(*ir.Load)
		switch {
		case def == nil || own.Defs[v] != nil:
		case m.arrays[v] != nil:
			moved[m.arrays[v]] = true
		case load != nil && (v.Type == ir.Pointer || analysis.InHeader(load.Addr)) && !m.effects.Clobbers(analysis.Cell{Addr: load.Addr, Type: v.Type}):
			// Loaded again, a row can be traced to its array.
			again := *load
			for _, operand := range again.Operands() {
				(*operand).Visit(seen, fetch)
				*operand = m.Substitute(*operand, imported)
			}
			again.Result = m.Result(v.Type)
			prelude, imported[v] = append(prelude, &again), again.Result
		default:
			get, held := m.read(ir.Place{Var: m.home(v)}, v.Type)
			prelude, imported[v] = append(prelude, get), held
		}
		return true
	}
	for stmt := range ir.Walk(s.body...) {
		for _, operand := range stmt.Operands() {
			(*operand).Visit(seen, fetch)
		}
	}
	m.substitute(imported, s.body...)
	s.body = append(prelude, s.body...)
}

// findLiveVariables gives each segment those that it, or what it leads to, may read before setting.
func (m *machine) findLiveVariables() {
	byNumber := map[int64]*segment{0: {}}
	for _, s := range m.segments {
		byNumber[s.number], s.live = s, varSet{}
	}
	var visit func(s *segment, block ir.Block, set varSet)
	visit = func(s *segment, block ir.Block, set varSet) {
		use := func(vars varSet) {
			for v := range vars {
				if !set[v] && m.common[v] {
					s.live[v] = true
				}
			}
		}
		for _, stmt := range block {
			for _, operand := range stmt.Operands() {
				use(m.arraysIn(*operand))
			}
			if place, reads := ir.Reads(stmt); reads && place.Var != nil {
				use(varSet{place.Var: true})
			}
			switch stmt := stmt.(type) {
			case *ir.Set:
				if set[stmt.Var] = true; stmt.Var == m.next {
					use(byNumber[stmt.Value.Int()].live)
				}
			case *ir.Break:
				if target := m.exits[stmt.Label]; target != nil {
					use(target.live)
				}
			}
			if p := m.pushes[stmt]; p != nil {
				use(m.neededAt(p))
			}
			set[m.clears[stmt]] = true
			for _, nested := range stmt.Blocks() {
				visit(s, *nested, maps.Clone(set))
			}
		}
	}
	for total, before := 0, -1; total > before; {
		before, total = total, 0
		for _, s := range m.segments {
			visit(s, s.body, varSet{})
			total += len(s.live)
		}
	}
}

func (m *machine) neededAt(p *point) varSet {
	needed := maps.Clone(p.kept)
	if p.target != nil {
		maps.Copy(needed, p.target.live)
	}
	delete(needed, m.homes[p.index])
	return needed
}

// savedAt lists what a frame holds.
func (m *machine) savedAt(p *point) []*ir.Var {
	return slices.DeleteFunc(sorted(m.neededAt(p)), func(v *ir.Var) bool { return p.shared[v] })
}

// layOut gives a variable the same place in every frame, so that a header can serve as one.
func (m *machine) layOut() {
	m.slots, m.inHeader = map[*ir.Var]int64{m.lo: loWord, m.hi: hiWord}, varSet{}
	if m.headerWords = hiWord + 1; m.limits != nil {
		m.slots[m.grain], m.headerWords = grainWord, grainWord+1
	}
	place := func(v *ir.Var) {
		if m.slots[v] == 0 {
			m.slots[v], m.headerWords, m.holdsPointers = m.headerWords, m.headerWords+max(v.Type.Leaves, 1), m.holdsPointers || v.Type == ir.Pointer
		}
	}
	for _, p := range m.points {
		for _, v := range m.savedAt(p) {
			place(v)
		}
		for _, r := range p.reductions {
			place(r.Var)
		}
		maps.Copy(m.inHeader, p.shared)
	}
	m.frameWords = m.headerWords
	for _, v := range sorted(m.inHeader) {
		place(v)
	}
}
