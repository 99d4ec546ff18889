package front

import (
	"go/types"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file works out what memory a host statement can reach through its holes. The statement is
// Contained unless one of them, or the function that it calls (see reach.go), leaves it open.

// An extent is how much of a slice a statement may use.
type extent uint8

const (
	toLength extent = iota
	toCapacity
	// headerOnly is for a statement that copies or compares its values, and follows no pointer in them.
	headerOnly
)

// sealedTypes hold pointers, but to nothing that a kernel can use.
var sealedTypes = []string{"*os.File", "*log.Logger", "*time.Location", "time.Time", "strings.Builder"}

// isFlat reports whether a value of type t leads to no memory that a kernel can change, or that host code
// can change under a kernel. Strings never change, and kernels cannot use maps.
func isFlat(t types.Type, enclosing ...types.Type) bool {
	if slices.Contains(enclosing, t) || slices.Contains(sealedTypes, types.TypeString(types.Unalias(t), nil)) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer
	case *types.Array:
		return isFlat(u.Elem(), enclosing...)
	case *types.Map:
		enclosing = append(enclosing, t)
		return isFlat(u.Key(), enclosing...) && isFlat(u.Elem(), enclosing...)
	case *types.Struct:
		for field := range u.Fields() {
			if !isFlat(field.Type(), enclosing...) {
				return false
			}
		}
		return true
	}
	return false
}

// touch records that the statement may read or write count elements at base.
func (c *hostCode) touch(t types.Type, base, count *ir.Value) {
	region := ir.Region{Base: base, Count: count, Elem: c.l.layout(t), ReadOnly: c.prints}
	c.open = c.open || !isFlat(t)
	if !count.Is(0) && region.Elem.Size > 0 && !slices.Contains(c.stmt.Touches, region) {
		c.stmt.Touches = append(c.stmt.Touches, region)
	}
}

// exposeVariable records that the statement has the variable r itself.
func (c *hostCode) exposeVariable(r ref) {
	c.stmt.Touches = append(c.stmt.Touches, ir.Region{Base: r.addr, Count: c.l.Int(1), Elem: c.l.layout(r.typ)})
	c.expose(r)
}

// expose records what the value of r leads to.
func (c *hostCode) expose(r ref) {
	switch {
	case c.open || c.extent == headerOnly || isFlat(r.typ):
	case r.callee != nil || c.l.layout(r.typ).Leaves > maxLeaves:
		c.open = true
	default:
		c.exposeLeaves(r.typ, c.l.leaves(c.stmt.Pos, r))
	}
}

func (c *hostCode) exposeLeaves(t types.Type, leaves []*ir.Value) {
	if isFlat(t) {
		return
	}
	part := func(t types.Type) {
		n := c.l.layout(t).Leaves
		c.exposeLeaves(t, leaves[:n])
		leaves = leaves[n:]
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		c.touch(u.Elem(), leaves[0], c.l.Int(1))
	case *types.Slice:
		c.touch(u.Elem(), leaves[0], leaves[map[extent]int{toLength: 1, toCapacity: 2}[c.extent]])
	case *types.Struct:
		for field := range u.Fields() {
			part(field.Type())
		}
	case *types.Array:
		for range u.Len() {
			part(u.Elem())
		}
	case *types.Interface:
		c.open = c.open || !c.l.libraryErrors[leaves[1]]
	default:
		c.open = true
	}
}

// settle fills in what the statement says of its memory.
func (c *hostCode) settle() {
	s := c.stmt
	switch {
	case s.Compiled:
		// The callee looks after itself.
		s.Contained, s.Touches = !s.Deferred, nil
	case c.open || s.Deferred && len(s.Touches) > 0:
		s.Touches = nil
	default:
		s.Contained = true
	}
}

// noteLibraryErrors remembers the errors among a call's results that the standard library built from
// harmless values, so that printing or wrapping them is harmless too.
func (c *hostCode) noteLibraryErrors(results []ref) {
	for _, r := range results {
		if c.stmt.Contained && c.callsLibrary && types.Identical(r.typ, types.Universe.Lookup("error").Type()) {
			c.l.libraryErrors[r.leaves[1]] = true
		}
	}
}
