package ir

// A Scope knows what some statements define, and so which values vary inside them.
type Scope struct {
	// Defs gives the statement that defines each leaf.
	Defs map[*Value]Stmt
	// Declares holds the Vars that are private to the statements.
	Declares map[*Var]bool
	stmts    Block
	varies   map[*Value]bool
}

// ScopeOf describes stmts as they are now.
func ScopeOf(stmts ...Stmt) *Scope {
	s := &Scope{Defs: map[*Value]Stmt{}, Declares: map[*Var]bool{}, stmts: stmts, varies: map[*Value]bool{}}
	for stmt := range Walk(stmts...) {
		for _, result := range stmt.Results() {
			s.Defs[*result] = stmt
		}
		if decl, ok := stmt.(*Decl); ok {
			s.Declares[decl.Var] = true
		}
	}
	return s
}

// Varies reports whether v depends on anything that the statements define.
func (s *Scope) Varies(v *Value) bool {
	if len(v.Args) == 0 {
		return s.Defs[v] != nil
	}
	varies, known := s.varies[v]
	if !known {
		for _, arg := range v.Args {
			varies = varies || s.Varies(arg)
		}
		s.varies[v] = varies
	}
	return varies
}

// Inputs returns the largest values, other than constants, that the statements use and that do not
// vary in them, in order of first use. Address chains are opened up to their roots, or to a value
// for which whole is true.
func (s *Scope) Inputs(whole func(*Value) bool) []*Value {
	var inputs []*Value
	seen := map[*Value]bool{}
	for stmt := range Walk(s.stmts...) {
		for _, operand := range stmt.Operands() {
			(*operand).Visit(seen, func(v *Value) bool {
				if s.Varies(v) || v.Op.IsAddress() && (whole == nil || !whole(v)) {
					return true
				}
				if !v.IsConst() {
					inputs = append(inputs, v)
				}
				return false
			})
		}
	}
	return inputs
}
