package ir

import (
	"cmp"
	"iter"
)

// Walk yields every statement in the blocks, each before those nested in it.
func Walk(stmts ...Stmt) iter.Seq[Stmt] {
	return func(yield func(Stmt) bool) { walk(stmts, yield) }
}

func walk(block Block, yield func(Stmt) bool) bool {
	for _, s := range block {
		if !yield(s) {
			return false
		}
		for _, nested := range s.Blocks() {
			if !walk(*nested, yield) {
				return false
			}
		}
	}
	return true
}

// Find yields the statements of type S in stmts, at any depth.
func Find[S Stmt](stmts ...Stmt) iter.Seq[S] {
	return func(yield func(S) bool) {
		walk(stmts, func(s Stmt) bool {
			found, ok := s.(S)
			return !ok || yield(found)
		})
	}
}

// Any reports whether stmts hold a statement of type S that matches, at any depth.
func Any[S Stmt](match func(S) bool, stmts ...Stmt) bool {
	for s := range Find[S](stmts...) {
		if match(s) {
			return true
		}
	}
	return false
}

// Has reports whether stmts hold a statement of type S, at any depth.
func Has[S Stmt](stmts ...Stmt) bool {
	return Any(func(S) bool { return true }, stmts...)
}

// VisitOperands is [Value.Visit] for all that the statements in block read.
func VisitOperands(block Block, seen map[*Value]bool, visit func(*Value) bool) {
	for s := range Walk(block...) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, visit)
		}
	}
}

// HasParallel reports whether stmts hold a parallel loop.
func HasParallel(stmts ...Stmt) bool {
	return Any(func(loop *Loop) bool { return loop.Parallel }, stmts...)
}

// Size counts statements at any depth.
func Size(stmts ...Stmt) int {
	n := 0
	for range Walk(stmts...) {
		n++
	}
	return n
}

// Rewrite replaces each statement, innermost first, with what replace returns for it.
func Rewrite(block Block, replace func(Stmt) Block) Block {
	out := make(Block, 0, len(block))
	for _, s := range block {
		for _, nested := range s.Blocks() {
			*nested = Rewrite(*nested, replace)
		}
		out = append(out, replace(s)...)
	}
	return out
}

// Exits returns the labels outside stmts that they break to, in order of first use.
func Exits(stmts ...Stmt) []*Label {
	var exits []*Label
	seen := map[*Label]bool{}
	for s := range Walk(stmts...) {
		switch s := s.(type) {
		case *Labeled:
			seen[s.Label] = true
		case *Break:
			if !seen[s.Label] {
				seen[s.Label] = true
				exits = append(exits, s.Label)
			}
		}
	}
	return exits
}

// Terminates reports whether control never reaches the end of block.
func Terminates(block Block) bool {
	if len(block) == 0 {
		return false
	}
	switch last := block[len(block)-1].(type) {
	case *Break:
		return true
	case *Check:
		return last.Cond.IsFalse()
	case *If:
		return Terminates(last.Then) && Terminates(last.Else)
	case *Loop:
		return last.Hi == nil
	}
	return false
}

// Clone copies block, giving new identities to what it defines and applying s, which it extends.
func (b *Builder) Clone(block Block, s Substitution) Block {
	c := cloner{b, s, map[*Var]*Var{}, map[*Label]*Label{}}
	return c.block(block)
}

// Detach copies block with a new leaf in place of each of inputs, so that nothing in the copy
// can be simplified into what they were computed from.
func (b *Builder) Detach(block Block, inputs []*Value) (Block, []*Value) {
	s, leaves := Substitution{}, make([]*Value, len(inputs))
	for i, input := range inputs {
		leaves[i] = b.Result(input.Type)
		s[input] = leaves[i]
	}
	return b.Clone(block, s), leaves
}

type cloner struct {
	*Builder
	values Substitution
	vars   map[*Var]*Var
	labels map[*Label]*Label
}

func (c *cloner) block(block Block) Block {
	out := make(Block, len(block))
	for i, original := range block {
		s := original.copy()
		for _, operand := range s.Operands() {
			*operand = c.Substitute(*operand, c.values)
		}
		for _, result := range s.Results() {
			old := *result
			*result = c.Leaf(old.Op, old.Type, old.Name)
			c.values[old] = *result
		}
		c.rename(s)
		for _, nested := range s.Blocks() {
			*nested = c.block(*nested)
		}
		out[i] = s
	}
	return out
}

func (c *cloner) rename(s Stmt) {
	switch s := s.(type) {
	case *Decl:
		c.vars[s.Var] = &Var{ID: c.NextID(), Type: s.Var.Type, Name: s.Var.Name}
	case *Labeled:
		c.labels[s.Label] = &Label{c.NextID()}
		s.Label = c.labels[s.Label]
	case *Routine:
		c.labels[s.Label] = &Label{c.NextID()}
		s.Label = c.labels[s.Label]
	case *Break:
		s.Label = cmp.Or(c.labels[s.Label], s.Label)
	case *Recur:
		s.Label = cmp.Or(c.labels[s.Label], s.Label)
	}
	if slot := VarOf(s); slot != nil && c.vars[*slot] != nil {
		*slot = c.vars[*slot]
	}
}
