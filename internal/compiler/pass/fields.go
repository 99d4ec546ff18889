package pass

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

const (
	// maxFields bounds the arrays that one becomes, each of which the loops must walk.
	maxFields = 24
	// maxPrivateSplit, in bytes, keeps an iteration's array that is too large for a stack from arriving there in pieces.
	maxPrivateSplit = 64 << 10
)

// splitFields gives each scalar of a temporary's structs, fixed arrays or complex numbers an array of its own, if loops
// mostly walk along it. Lanes then use adjacent numbers, and a loop moves only what it needs. A scalar that nothing reads
// is dropped. Temporaries that variables hold in turn are split together.
//
//	t = alloc {x,y} * n; par i { store t[i].0, a; store t[i].1, b }; v = load t[k].0    =>    t0 = alloc x * n; par i { store t0[i], a }; v = load t0[k]
func splitFields(u *unit) {
	if u.fn.Off.Has(technique.Layout) || !ir.Any(func(a *ir.Alloc) bool { return recordOf(a) != nil }, u.fn.Body...) {
		return
	}
	s := splitter{
		unit: u, families: analysis.FamiliesOf(u.Builder, &ir.Loop{Body: u.fn.Body}), defs: ir.ScopeOf(u.fn.Body...).Defs,
		tables: map[*ir.Value]*table{}, holders: map[*ir.Var]*table{}, seen: map[*ir.Value]bool{},
	}
	var all []*table
	for alloc := range ir.Find[*ir.Alloc](u.fn.Body...) {
		family := s.families.Of(alloc.Result)
		if s.tables[family] == nil {
			s.tables[family] = &table{first: alloc, elem: recordOf(alloc), parts: map[*ir.Value]*part{}}
			all = append(all, s.tables[family])
		}
		t := s.tables[family]
		t.kept = t.kept || t.elem == nil || recordOf(alloc) != t.elem
	}
	s.survey(u.fn.Body, nil)
	split := false
	for _, t := range all {
		if t.kept = t.kept || s.families.IsForeign(t.first.Result) || !t.paysToSplit(); !t.kept {
			split = true
			s.announce(t)
		}
	}
	if split {
		u.fn.Body = ir.Rewrite(u.fn.Body, s.rewrite)
		tidy(u)
	}
}

// recordOf returns the type of alloc's elements if they have several numbers, and otherwise nil.
func recordOf(alloc *ir.Alloc) *ir.Type {
	elem := alloc.Elem
	if alloc.Count == nil {
		elem = elem.Elem
	}
	if elem == nil || elem.Leaves < 2 || elem.HasPointers {
		return nil
	}
	return elem
}

type splitter struct {
	*unit
	families *analysis.Families
	defs     map[*ir.Value]ir.Stmt
	// tables are known by their families, and by the variables that hold them.
	tables  map[*ir.Value]*table
	holders map[*ir.Var]*table
	seen    map[*ir.Value]bool
	// nilTests are the comparisons of a table's pointers.
	nilTests []*ir.Value
	retested ir.Substitution
}

// A table is the arrays of records that may stand for one another.
type table struct {
	first *ir.Alloc
	elem  *ir.Type
	// kept is set if it stays as it is.
	kept bool
	// parts are the scalars that are used, known by their addresses in the first array's first element.
	parts map[*ir.Value]*part
	read  []*part
	walks walks
}

// A part is one scalar of a record, with what stands for the table's pointers and variables in its own arrays.
type part struct {
	scalar   *ir.Type
	pointers map[*ir.Value]*ir.Value
	vars     map[*ir.Var]*ir.Var
}

// walks counts the elements that parallel loops take in order, and those that the data picks.
type walks struct {
	ordered, picked map[*ir.Value]bool
	first           *ir.Loop
}

func (u *unit) countWalk(w *walks, element *ir.Value, loops []*ir.Loop, defs map[*ir.Value]ir.Stmt) {
	outermost := slices.IndexFunc(loops, isParallel)
	if outermost < 0 {
		return
	}
	if w.first == nil {
		w.ordered, w.picked, w.first = map[*ir.Value]bool{}, map[*ir.Value]bool{}, loops[outermost]
	}
	index := element.Args[1]
	for _, loop := range slices.Backward(loops[outermost:]) {
		if !index.Uses(loop.Index) {
			continue
		}
		step, _, affine := u.poly(index).Split(loop.Index)
		if stride, fixed := step.Const(); affine && fixed && max(stride, -stride) == 1 {
			w.ordered[element] = true
		}
		return
	}
	if index.Contains(func(v *ir.Value) bool { return defs[v] != nil && v.ID > loops[outermost].Index.ID }) {
		w.picked[element] = true
	}
}

// areMostlyOrdered is false where a whole record in one line of the cache is worth more than adjacent lanes.
func (w *walks) areMostlyOrdered() bool {
	return len(w.ordered) > 0 && len(w.ordered) > 2*len(w.picked)
}

func (t *table) paysToSplit() bool {
	return len(t.read) > 0 && len(t.read) <= maxFields && t.walks.areMostlyOrdered()
}

func (s *splitter) tableOf(p *ir.Value) *table {
	if p.Type != ir.Pointer || p.Root().IsConst() {
		return nil
	}
	return s.tables[s.families.Of(p)]
}

// fieldOf names the scalar that addr takes from an element, or returns nil if it is not always the same.
func (u *unit) fieldOf(addr *ir.Value, elem *ir.Type) (element, field *ir.Value) {
	element = elementAddress(addr, elem)
	if element == nil || slices.ContainsFunc(indicesWithin(addr, element), func(index *ir.Value) bool { return !index.IsConst() }) {
		return nil, nil
	}
	for p := addr; p != element; p = p.Args[0] {
		if p.Op == ir.OpSlice {
			return nil, nil
		}
	}
	return element, u.Substitute(addr, ir.Substitution{element: u.Text("")})
}

func (s *splitter) survey(block ir.Block, loops []*ir.Loop) {
	for _, stmt := range block {
		if alloc, ok := stmt.(*ir.Alloc); ok && slices.ContainsFunc(loops, isParallel) && (alloc.Count == nil || alloc.Count.IsConst()) {
			t := s.tableOf(alloc.Result)
			t.kept = t.kept || s.elementsOf(alloc).Int()*t.elem.Size > maxPrivateSplit
		}
		for _, operand := range stmt.Operands() {
			set, _ := stmt.(*ir.Set)
			switch t := s.tableOf(*operand); {
			case t == nil || t.kept:
				s.keepUsed(*operand)
			case operand == addressSlot(stmt):
				s.access(t, stmt, loops)
			case set != nil:
				s.holders[set.Var] = t
				s.keepUnlessWhole(t, *operand)
			default:
				s.keepUsed(*operand)
			}
		}
		if get, ok := stmt.(*ir.Get); ok && s.tableOf(get.Result) != nil {
			s.holders[get.Var] = s.tableOf(get.Result)
		}
		inner := loops
		if loop, ok := stmt.(*ir.Loop); ok {
			inner = append(slices.Clip(loops), loop)
		}
		for _, nested := range stmt.Blocks() {
			s.survey(*nested, inner)
		}
	}
}

// keepUsed keeps the tables that v needs, except to compare them with nil.
func (s *splitter) keepUsed(v *ir.Value) {
	v.Visit(s.seen, func(v *ir.Value) bool {
		if (v.Op == ir.OpEq || v.Op == ir.OpNe) && v.Args[1].IsConst() && s.tableOf(v.Args[0]) != nil && !s.tableOf(v.Args[0]).kept {
			s.nilTests = append(s.nilTests, v)
			s.keepUnlessWhole(s.tableOf(v.Args[0]), v.Args[0])
			return false
		}
		if t := s.tableOf(v); t != nil {
			t.kept = true
		}
		return true
	})
}

// keepUnlessWhole keeps t unless p is one of its arrays, or a sub-slice.
func (s *splitter) keepUnlessWhole(t *table, p *ir.Value) {
	t.kept = t.kept || len(p.Args) > 0 && p.Op != ir.OpSelect && (p.Op != ir.OpSlice || p.Mem != t.elem)
	for _, arg := range p.Args {
		if arg.Type == ir.Pointer {
			s.keepUnlessWhole(t, arg)
		} else {
			s.keepUsed(arg)
		}
	}
}

func (s *splitter) access(t *table, stmt ir.Stmt, loops []*ir.Loop) {
	addr := *addressSlot(stmt)
	element, field := s.fieldOf(addr, t.elem)
	if element == nil {
		s.keepUsed(addr)
		return
	}
	s.keepUnlessWhole(t, element.Args[0])
	s.keepUsed(element.Args[1])
	s.keepUsed(element.Args[2])
	s.countWalk(&t.walks, element, loops, s.defs)
	if _, reads := ir.Reads(stmt); reads && t.parts[field] == nil {
		t.parts[field] = &part{scalarOf(stmt), map[*ir.Value]*ir.Value{}, map[*ir.Var]*ir.Var{}}
		t.read = append(t.read, t.parts[field])
	}
}

// scalarOf returns the type of what stmt reads or writes.
func scalarOf(stmt ir.Stmt) *ir.Type {
	if _, value := ir.Writes(stmt); value != nil {
		return value.Type
	}
	return (*stmt.Results()[0]).Type
}

func (s *splitter) announce(t *table) {
	text := s.nameOf(t.first) + " is held as an array for each field"
	if unread := t.elem.Leaves - int64(len(t.read)); unread > 0 {
		text += fmt.Sprintf(", without the %d that nothing reads", unread)
	}
	s.noteAt(t.walks.first, text)
}

// pointer returns what stands for p in the arrays of a part.
func (s *splitter) pointer(part *part, p *ir.Value) *ir.Value {
	switch {
	case p.IsConst():
		return p
	case p.Op == ir.OpSelect:
		return s.Select(p.Args[0], s.pointer(part, p.Args[1]), s.pointer(part, p.Args[2]))
	case p.IsRow():
		return s.Row(part.scalar, s.pointer(part, p.Args[0]), p.Args[1], p.Args[2])
	case p.Op == ir.OpSlice:
		return s.Slice(part.scalar, s.pointer(part, p.Args[0]), p.Args[1], p.Args[2])
	case part.pointers[p] == nil:
		part.pointers[p] = s.Leaf(p.Op, ir.Pointer, p.Name)
	}
	return part.pointers[p]
}

func (s *splitter) rewrite(stmt ir.Stmt) ir.Block {
	out := s.split(stmt)
	for _, made := range out {
		for _, operand := range made.Operands() {
			*operand = s.Substitute(*operand, s.tests())
		}
	}
	return out
}

// tests returns the replacement of each comparison with nil by one of the first part.
func (s *splitter) tests() ir.Substitution {
	if s.retested == nil {
		s.retested = ir.Substitution{}
		for _, test := range slices.Backward(s.nilTests) {
			if t := s.tableOf(test.Args[0]); !t.kept {
				s.retested[test] = s.Binary(test.Op, s.Substitute(s.pointer(t.read[0], test.Args[0]), s.retested), test.Args[1])
			}
		}
	}
	return s.retested
}

func (s *splitter) split(stmt ir.Stmt) (out ir.Block) {
	var t *table
	if slot := ir.VarOf(stmt); slot != nil {
		t = s.holders[*slot]
	} else if alloc, ok := stmt.(*ir.Alloc); ok {
		t = s.tableOf(alloc.Result)
	} else if addr := addressSlot(stmt); addr != nil {
		t = s.tableOf(*addr)
	}
	if t == nil || t.kept {
		return ir.Block{stmt}
	}
	if addr := addressSlot(stmt); addr != nil {
		element, field := s.fieldOf(*addr, t.elem)
		part := t.parts[field]
		if part == nil {
			return nil
		}
		*addr = s.Index(part.scalar, s.pointer(part, element.Args[0]), element.Args[1], element.Args[2])
		return ir.Block{stmt}
	}
	for _, part := range t.read {
		out = append(out, s.forPart(stmt, part))
	}
	return out
}

// forPart returns the copy of an allocation, or of a use of a variable, for one part.
func (s *splitter) forPart(stmt ir.Stmt, part *part) ir.Stmt {
	if alloc, ok := stmt.(*ir.Alloc); ok {
		made := &ir.Alloc{Result: s.pointer(part, alloc.Result), Count: alloc.Count, Elem: part.scalar, Pos: alloc.Pos}
		if alloc.Count == nil {
			made.Elem = ir.ArrayOf(part.scalar, alloc.Elem.Len)
		}
		return made
	}
	whole := *ir.VarOf(stmt)
	if part.vars[whole] == nil {
		part.vars[whole] = s.newVar(ir.Pointer, whole.Name)
	}
	switch stmt := stmt.(type) {
	case *ir.Get:
		return &ir.Get{Result: s.pointer(part, stmt.Result), Var: part.vars[whole], Pos: stmt.Pos}
	case *ir.Set:
		return &ir.Set{Var: part.vars[whole], Value: s.pointer(part, stmt.Value), Pos: stmt.Pos}
	}
	return &ir.Decl{Var: part.vars[whole]}
}
