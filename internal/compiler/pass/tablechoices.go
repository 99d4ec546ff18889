package pass

import (
	"cmp"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// chooseTables readies for dissolveRowTables the grids that a kernel makes and exchanges. A variable that holds one of
// their tables gets its number instead, and a row is loaded from each table that it may be in.
//
//	var u = a; ...; r = load u[i]    =>    var u = 0; ...; x = load a[i] when u == 0; y = load b[i] when u == 1; r = u == 0 ? x : y
func chooseTables(u *unit) {
	for _, kernel := range outermostParallel(u.fn.Body) {
		if !ir.Any(isRowTable, kernel) || ir.Recurses(kernel) {
			continue
		}
		scope := ir.ScopeOf(kernel)
		for _, e := range exchangesIn(kernel, scope) {
			if e.isPlain(kernel) {
				u.numberTables(kernel, e)
			}
		}
		u.loadFromEach(kernel, scope)
	}
}

// An exchange is pointer variables that are assigned to one another, with their reads, and the tables that they are given.
type exchange struct {
	vars   varSet
	reads  map[*ir.Value]bool
	tables []*ir.Value
}

func exchangesIn(kernel *ir.Loop, scope *ir.Scope) (all []exchange) {
	done := varSet{}
	for first := range ir.Find[*ir.Set](kernel) {
		if table, ok := scope.Defs[first.Value].(*ir.Alloc); !ok || !isRowTable(table) || done[first.Var] {
			continue
		}
		e, own := exchange{vars: varSet{first.Var: true}, reads: map[*ir.Value]bool{}}, true
		for before := 0; before != len(e.vars); {
			before = len(e.vars)
			for set := range ir.Find[*ir.Set](kernel) {
				get, _ := scope.Defs[set.Value].(*ir.Get)
				switch table, _ := scope.Defs[set.Value].(*ir.Alloc); {
				case get != nil && (e.vars[get.Var] || e.vars[set.Var]):
					e.vars[get.Var], e.vars[set.Var] = true, true
				case !e.vars[set.Var] || set.Value.IsConst() || slices.Contains(e.tables, set.Value):
				case table != nil && isRowTable(table):
					e.tables = append(e.tables, set.Value)
				default:
					own = false
				}
			}
		}
		for get := range ir.Find[*ir.Get](kernel) {
			e.reads[get.Result] = e.vars[get.Var]
		}
		for v := range e.vars {
			done[v], own = true, own && scope.Declares[v]
		}
		if own {
			all = append(all, e)
		}
	}
	return all
}

// isPlain reports whether the variables are only indexed, and only once all the tables have been made, beside their declarations.
func (e exchange) isPlain(kernel *ir.Loop) bool {
	tables, m := mentionsOf(&kernel.Body, func(s *ir.Alloc) bool { return slices.Contains(e.tables, s.Result) })
	home, made, plain := m.home[tables[0]], 0, true
	for s := range ir.Walk(kernel) {
		if alloc, ok := s.(*ir.Alloc); ok && slices.Contains(tables, alloc) {
			made, plain = made+1, plain && m.home[s] == home
		} else if decl, ok := s.(*ir.Decl); ok && e.vars[decl.Var] {
			plain = plain && slices.ContainsFunc(*home, func(outer ir.Stmt) bool { return m.encloses(outer, s) })
		} else if set, ok := s.(*ir.Set); ok && e.vars[set.Var] {
			continue
		}
		for _, operand := range s.Operands() {
			load, _ := s.(*ir.Load)
			indexes := load != nil && e.reads[load.Addr.Root()] && (operand == &load.Addr || load.Early)
			plain = plain && (indexes && made == len(tables) || !(*operand).Contains(func(v *ir.Value) bool { return e.reads[v] }))
		}
	}
	return plain
}

func (u *unit) numberTables(kernel *ir.Loop, e exchange) {
	number, chosen, numbers := ir.Substitution{}, ir.Substitution{}, map[*ir.Var]*ir.Var{}
	for i, table := range e.tables {
		number[table] = u.Int(int64(i))
	}
	for s := range ir.Walk(kernel) {
		slot := ir.VarOf(s)
		if slot == nil || !e.vars[*slot] {
			continue
		}
		switch s := s.(type) {
		case *ir.Decl:
			numbers[s.Var] = u.newVar(ir.Int, s.Var.Name)
		case *ir.Get:
			read := s.Result
			s.Result = u.Result(ir.Int)
			number[read], chosen[read] = s.Result, e.tables[0]
			for _, table := range e.tables[1:] {
				chosen[read] = u.Select(u.Binary(ir.OpEq, s.Result, number[table]), table, chosen[read])
			}
		case *ir.Set:
			// The length that goes with nil keeps it from being used.
			s.Value = cmp.Or(number[s.Value], u.Int(0))
		}
		*slot = numbers[*slot]
	}
	u.substitute(chosen, kernel)
	u.changed = true
}

// loadFromEach splits the loads from a choice of the kernel's own tables.
func (u *unit) loadFromEach(kernel *ir.Loop, scope *ir.Scope) {
	var isTable func(p *ir.Value) bool
	isTable = func(p *ir.Value) bool {
		if p = p.Root(); p.Op == ir.OpSelect {
			return isTable(p.Args[1]) && isTable(p.Args[2])
		}
		alloc, ok := scope.Defs[p].(*ir.Alloc)
		return ok && isRowTable(alloc)
	}
	results := ir.Substitution{}
	kernel.Body = ir.Rewrite(kernel.Body, func(s ir.Stmt) (out ir.Block) {
		load, ok := s.(*ir.Load)
		if !ok || load.Addr.Root().Op != ir.OpSelect || !isTable(load.Addr) {
			return ir.Block{s}
		}
		choice := load.Addr.Root()
		var sides [2]*ir.Value
		for i, cond := range []*ir.Value{choice.Args[0], u.Not(choice.Args[0])} {
			side, own := *load, ir.Substitution{choice: choice.Args[i+1]}
			side.Result, side.Addr, side.When = u.Result(load.Result.Type), u.Substitute(load.Addr, own), cond
			if load.When != nil {
				side.When = u.All(cond, u.Substitute(load.When, own))
			}
			out, sides[i] = append(out, &side), side.Result
		}
		results[load.Result], u.changed = u.Select(choice.Args[0], sides[0], sides[1]), true
		return out
	})
	u.substitute(results, kernel)
}
