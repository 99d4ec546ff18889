package ir

import "slices"

// leaf gives a statement no operands, blocks or results, unless it says otherwise.
type leaf struct{}

func (leaf) Operands() []**Value { return nil }
func (leaf) Blocks() []*Block    { return nil }
func (leaf) Results() []**Value  { return nil }

func present(values ...**Value) []**Value {
	return slices.DeleteFunc(values, func(v **Value) bool { return *v == nil })
}

func each(values []*Value, before ...**Value) []**Value {
	for i := range values {
		before = append(before, &values[i])
	}
	return before
}

func (s *Load) Operands() []**Value  { return present(&s.Addr, &s.When) }
func (s *Store) Operands() []**Value { return present(&s.Addr, &s.Value) }
func (s *Alloc) Operands() []**Value {
	return each(s.Avoids, present(&s.Count, &s.Overwritten, &s.With)...)
}
func (s *Set) Operands() []**Value    { return present(&s.Value) }
func (s *Check) Operands() []**Value  { return each(s.Values, &s.Cond) }
func (s *Update) Operands() []**Value { return present(&s.Addr, &s.Value) }
func (s *Atomic) Operands() []**Value { return present(&s.Addr, &s.Value, &s.Expected) }
func (s *Best) Operands() []**Value   { return present(&s.Key.Addr, &s.Value) }
func (s *If) Operands() []**Value     { return present(&s.Cond) }
func (s *Loop) Operands() []**Value   { return present(&s.Lo, &s.Hi) }

func (s *Go) Operands() []**Value {
	var all []**Value
	for i := range s.Parts {
		all = append(all, &s.Parts[i].Value)
	}
	for i := range s.Touches {
		all = append(all, &s.Touches[i].Base, &s.Touches[i].Count)
	}
	return present(all...)
}

func (s *Launch) Operands() []**Value {
	all := present(&s.Guard, &s.Cost, &s.Counts.Flops, &s.Counts.Bytes)
	for i := range s.Views {
		v := &s.Views[i]
		all = append(all, &v.Base, &v.Lo, &v.Hi, &v.Len, &v.Overwritten)
	}
	return all
}

func (s *Best) Blocks() []*Block    { return []*Block{&s.Body} }
func (s *If) Blocks() []*Block      { return []*Block{&s.Then, &s.Else} }
func (s *Labeled) Blocks() []*Block { return []*Block{&s.Body} }
func (s *Loop) Blocks() []*Block    { return []*Block{&s.Body} }
func (s *Launch) Blocks() []*Block  { return []*Block{&s.Body, &s.Fallback} }

func (s *Go) Blocks() []*Block {
	var all []*Block
	for _, part := range s.Parts {
		if part.Body != nil {
			all = append(all, part.Body)
		}
	}
	return all
}

func (s *Load) Results() []**Value   { return present(&s.Result) }
func (s *Alloc) Results() []**Value  { return present(&s.Result) }
func (s *Atomic) Results() []**Value { return present(&s.Result) }
func (s *Get) Results() []**Value    { return present(&s.Result) }
func (s *Loop) Results() []**Value   { return present(&s.Index) }
func (s *Go) Results() []**Value     { return each(s.Defines) }

func (s *Load) copy() Stmt    { return new(*s) }
func (s *Store) copy() Stmt   { return new(*s) }
func (s *Decl) copy() Stmt    { return new(*s) }
func (s *Get) copy() Stmt     { return new(*s) }
func (s *Set) copy() Stmt     { return new(*s) }
func (s *Update) copy() Stmt  { return new(*s) }
func (s *Atomic) copy() Stmt  { return new(*s) }
func (s *Best) copy() Stmt    { return new(*s) }
func (s *If) copy() Stmt      { return new(*s) }
func (s *Labeled) copy() Stmt { return new(*s) }
func (s *Break) copy() Stmt   { return new(*s) }
func (s *Loop) copy() Stmt    { return new(*s) }

func (s *Alloc) copy() Stmt {
	c := *s
	c.Avoids = slices.Clone(s.Avoids)
	return &c
}

func (s *Check) copy() Stmt {
	c := *s
	c.Values = slices.Clone(s.Values)
	return &c
}

// The copy declares the same Go names, so it must go in another block.
func (s *Go) copy() Stmt {
	c := *s
	c.Parts, c.Defines, c.Touches = slices.Clone(s.Parts), slices.Clone(s.Defines), slices.Clone(s.Touches)
	for i, part := range c.Parts {
		if part.Body != nil {
			c.Parts[i].Body = new(*part.Body)
		}
	}
	return &c
}

// A launch owns its kernel, so no pass duplicates one.
func (s *Launch) copy() Stmt { panic("ir: copy of a launch") }

// VarOf returns the slot of the Var that s declares, reads or writes, or nil.
func VarOf(s Stmt) **Var {
	var slot **Var
	switch s := s.(type) {
	case *Decl:
		slot = &s.Var
	case *Get:
		slot = &s.Var
	case *Set:
		slot = &s.Var
	case *Update:
		slot = &s.Var
	case *Best:
		slot = &s.Key.Var
	}
	if slot == nil || *slot == nil {
		return nil
	}
	return slot
}

// Reads returns the place that s reads, if any.
func Reads(s Stmt) (Place, bool) {
	switch s := s.(type) {
	case *Load:
		return Place{Addr: s.Addr}, true
	case *Get:
		return Place{Var: s.Var}, true
	case *Update:
		return s.Place, true
	case *Atomic:
		return Place{Addr: s.Addr}, true
	case *Best:
		return s.Key, true
	}
	return Place{}, false
}

// Writes returns the place that s writes and the value that it brings, which is nil if it writes none.
func Writes(s Stmt) (Place, *Value) {
	switch s := s.(type) {
	case *Store:
		return Place{Addr: s.Addr}, s.Value
	case *Set:
		return Place{Var: s.Var}, s.Value
	case *Update:
		return s.Place, s.Value
	case *Atomic:
		return Place{Addr: s.Addr}, s.Value
	case *Best:
		return s.Key, s.Value
	}
	return Place{}, nil
}
