package pass

import (
	"go/token"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// positionOf returns the place in the source of s, or of the first statement in it that has one.
func positionOf(s ir.Stmt) token.Pos {
	switch s := s.(type) {
	case *ir.Load:
		return s.Pos
	case *ir.Store:
		return s.Pos
	case *ir.Get:
		return s.Pos
	case *ir.Set:
		return s.Pos
	case *ir.Alloc:
		return s.Pos
	case *ir.Update:
		return s.Pos
	case *ir.Atomic:
		return s.Pos
	case *ir.Best:
		return s.Pos
	case *ir.Check:
		return s.Pos
	case *ir.Go:
		return s.Pos
	case *ir.Recur:
		return s.Pos
	case *ir.Loop:
		return s.Pos()
	}
	for _, nested := range s.Blocks() {
		for _, inner := range *nested {
			if pos := positionOf(inner); pos.IsValid() {
				return pos
			}
		}
	}
	return token.NoPos
}
