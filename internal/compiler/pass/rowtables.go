package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// dissolveRowTables removes a [][]T that an iteration makes and fills once, by computing each row where it is used.
// Rows made one by one become parts of one array. The kernel then stores no pointer, and its indices stay affine.
//
//	t = alloc slice * n; for i = 0 .. n { r = alloc T * m; store t[i], r }; p = load t[k]    =>    all = alloc T * (n*m); p = all[k*m:]
func dissolveRowTables(u *unit) {
	for _, outer := range outermostParallel(u.fn.Body) {
		for s := range ir.Walk(outer) {
			for _, block := range s.Blocks() {
				for at := range *block {
					if u.dissolve(block, at) {
						// Tidying comes back for the rest.
						u.changed = true
						return
					}
				}
			}
		}
	}
}

// A rowTable is an array of slices and the loop that fills it.
type rowTable struct {
	*unit
	base, count *ir.Value
	fill        *ir.Loop
	// stores has one for each word of a slice header, and row is the fill's allocation, if it has one.
	stores [3]*ir.Store
	row    *ir.Alloc
}

func (u *unit) dissolve(block *ir.Block, at int) bool {
	alloc, ok := (*block)[at].(*ir.Alloc)
	if !ok {
		return false
	}
	t := rowTable{unit: u, base: alloc.Result, count: alloc.Count}
	if alloc.Count == nil && alloc.Elem.Elem == ir.SliceHeader {
		t.count = u.Int(alloc.Elem.Len)
	} else if alloc.Count == nil || alloc.Elem != ir.SliceHeader {
		return false
	}
	first := at + 1 + slices.IndexFunc((*block)[at+1:], t.isUsedBy)
	if t.fill, ok = (*block)[first].(*ir.Loop); !ok || !t.isFilled() || !t.isOnlyRead((*block)[first:]) {
		return false
	}
	before := t.joinRows()
	replaced, dropped := ir.Substitution{}, map[ir.Stmt]bool{t.stores[0]: true, t.stores[1]: true, t.stores[2]: true}
	for s := range ir.Walk((*block)[first:]...) {
		for _, operand := range s.Operands() {
			*operand = u.Substitute(*operand, replaced)
		}
		if load, ok := s.(*ir.Load); ok && load.Addr.Root() == t.base {
			index, word, _ := t.cell(load.Addr)
			replaced[load.Result], dropped[s] = u.Substitute(t.stores[word].Value, ir.Substitution{t.fill.Index: index}), true
		}
	}
	rest := ir.Rewrite((*block)[first:], func(s ir.Stmt) ir.Block {
		if dropped[s] {
			return nil
		}
		return ir.Block{s}
	})
	*block = slices.Concat((*block)[:first], before, rest)
	return true
}

func (t *rowTable) isUsedBy(s ir.Stmt) bool {
	return ir.Any(func(inner ir.Stmt) bool {
		return slices.ContainsFunc(inner.Operands(), func(operand **ir.Value) bool { return (*operand).Uses(t.base) })
	}, s)
}

// cell returns which word of which row addr is.
func (t *rowTable) cell(addr *ir.Value) (index *ir.Value, word int, ok bool) {
	if addr.Op != ir.OpField || addr.Mem != ir.SliceHeader {
		return nil, 0, false
	}
	index, p := t.Int(0), addr.Args[0]
	for ; (p.Op == ir.OpIndex || p.Op == ir.OpSlice) && p.Mem == ir.SliceHeader; p = p.Args[0] {
		index = t.Add(index, p.Args[1])
	}
	return index, addr.Field(), p == t.base && !index.Uses(t.base)
}

// isFilled reports whether the loop gives every row a value that its index alone decides.
func (t *rowTable) isFilled() bool {
	fill := t.fill
	if !fill.Lo.Is(0) || fill.Hi != t.count || fill.Step != 1 || fill.Inclusive || len(ir.Exits(fill.Body...)) > 0 {
		return false
	}
	scope := ir.ScopeOf(fill.Body...)
	for _, s := range fill.Body {
		store, ok := s.(*ir.Store)
		if !ok || store.Addr.Root() != t.base {
			if t.isUsedBy(s) && slices.Contains(t.stores[:], nil) {
				return false
			}
			continue
		}
		index, word, ok := t.cell(store.Addr)
		if !ok || index != fill.Index || t.stores[word] != nil || store.Value.Uses(t.base) {
			return false
		}
		t.stores[word] = store
		if row, made := scope.Defs[store.Value].(*ir.Alloc); made && row.Count != nil && !ir.ScopeOf(fill).Varies(row.Count) {
			t.row = row
		} else if scope.Varies(store.Value) {
			return false
		}
	}
	return !slices.Contains(t.stores[:], nil)
}

// isOnlyRead reports whether all other uses of the table load a row that has been filled in.
func (t *rowTable) isOnlyRead(block ir.Block) bool {
	filling := ir.ScopeOf(t.fill)
	for s := range ir.Walk(block...) {
		if store, ok := s.(*ir.Store); ok && slices.Contains(t.stores[:], store) {
			continue
		}
		if !slices.ContainsFunc(s.Operands(), func(operand **ir.Value) bool { return (*operand).Uses(t.base) }) {
			continue
		}
		load, ok := s.(*ir.Load)
		if !ok {
			return false
		}
		if index, _, ok := t.cell(load.Addr); !ok || filling.Defs[load.Result] != nil && index != t.fill.Index {
			return false
		}
	}
	return true
}

// joinRows returns the statement that makes all the rows at once, if the fill made them.
func (t *rowTable) joinRows() ir.Block {
	if t.row == nil {
		return nil
	}
	length, asFloat := t.row.Count, func(v *ir.Value) *ir.Value { return t.Convert(ir.Float64, v) }
	fits := t.All(t.Binary(ir.OpLe, t.Int(0), length),
		t.Binary(ir.OpLe, t.Mul(asFloat(t.count), asFloat(length)), t.Float(ir.Float64, ir.MaxAllocation/float64(max(t.row.Elem.Size, 1)))))
	all := &ir.Alloc{Result: t.Leaf(ir.OpFresh, ir.Pointer, t.base.Name), Elem: t.row.Elem, Count: t.Select(fits, t.Mul(t.count, length), t.Int(0)), Pos: t.row.Pos}
	t.fill.Body[slices.Index(t.fill.Body, ir.Stmt(t.row))] = &ir.Check{Cond: fits, Format: "runtime error: out of memory for an array made inside a par loop", Pos: t.row.Pos}
	t.substitute(ir.Substitution{t.row.Result: t.Slice(all.Elem, all.Result, t.Mul(t.fill.Index, length), all.Count)}, t.fill)
	return ir.Block{all}
}
