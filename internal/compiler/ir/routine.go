package ir

import (
	"go/token"
	"slices"
)

// A Routine is a recursive function inside a parallel loop. It runs Body, which a Recur in it runs again.
// Each run has its own copy of what Body defines. Only the first few passes meet one.
type Routine struct {
	// Label is its name.
	Label  *Label
	Params []Param
	Body   Block
	Pos    token.Pos
}

// A Param is the leaf for one of a routine's arguments, and what that is in the First run.
// If First is the start of a slice or string, Extent is how many elements may be reached from it.
type Param struct {
	Leaf, First, Extent *Value
}

// Recur runs the enclosing Routine with its label.
type Recur struct {
	leaf
	Label *Label
	Args  []*Value
	Pos   token.Pos
}

func (s *Routine) Operands() (all []**Value) {
	for i := range s.Params {
		all = append(all, &s.Params[i].First, &s.Params[i].Extent)
	}
	return present(all...)
}

func (s *Routine) Results() (all []**Value) {
	for i := range s.Params {
		all = append(all, &s.Params[i].Leaf)
	}
	return all
}

func (s *Routine) Blocks() []*Block  { return []*Block{&s.Body} }
func (s *Recur) Operands() []**Value { return each(s.Args) }

func (s *Routine) copy() Stmt {
	c := *s
	c.Params = slices.Clone(s.Params)
	return &c
}

func (s *Recur) copy() Stmt {
	c := *s
	c.Args = slices.Clone(s.Args)
	return &c
}

// Calls returns the statements that run s again.
func (s *Routine) Calls() []*Recur {
	return slices.DeleteFunc(slices.Collect(Find[*Recur](s)), func(call *Recur) bool { return call.Label != s.Label })
}

// Recurses reports whether stmts hold a routine or a call of one.
func Recurses(stmts ...Stmt) bool { return Has[*Routine](stmts...) || Has[*Recur](stmts...) }
