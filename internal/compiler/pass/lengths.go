package pass

import "github.com/sinter-go/sinter/internal/compiler/ir"

// settleLengths replaces the int variables that only pass one value round, as the lengths of exchanged slices do.
//
//	a = n; b = n; for { a, b = b, a; use a }    =>    for { use n }
func settleLengths(u *unit) {
	defs, firsts := ir.ScopeOf(u.fn.Body...).Defs, map[*ir.Var]*ir.Value{}
	findFirstValues(u.fn.Body, firsts)
	var settled func(v *ir.Value) *ir.Value
	settled = func(v *ir.Value) *ir.Value {
		if get, ok := defs[v].(*ir.Get); ok && firsts[get.Var] != nil {
			return settled(firsts[get.Var])
		}
		return v
	}
	for before := -1; before != len(firsts); {
		before = len(firsts)
		for s := range ir.Walk(u.fn.Body...) {
			_, sets := s.(*ir.Set)
			if place, value := ir.Writes(s); firsts[place.Var] != nil && (!sets || settled(value) != settled(firsts[place.Var])) {
				delete(firsts, place.Var)
			}
		}
	}
	reads := ir.Substitution{}
	for get := range ir.Find[*ir.Get](u.fn.Body...) {
		reads[get.Result] = settled(get.Result)
	}
	u.substitute(reads, u.fn.Body...)
}

// findFirstValues records what each int variable is set to in its own block, if that comes before any other use of it.
func findFirstValues(block ir.Block, firsts map[*ir.Var]*ir.Value) {
	unused := varSet{}
	for _, s := range block {
		if set, ok := s.(*ir.Set); ok && unused[set.Var] {
			firsts[set.Var] = set.Value
		}
		for inner := range ir.Walk(s) {
			if slot := ir.VarOf(inner); slot != nil {
				delete(unused, *slot)
			}
		}
		if decl, ok := s.(*ir.Decl); ok && decl.Var.Type == ir.Int {
			unused[decl.Var] = true
		}
		for _, nested := range s.Blocks() {
			findFirstValues(*nested, firsts)
		}
	}
}
