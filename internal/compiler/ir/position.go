package ir

import "go/token"

// PositionOf returns the place in the source of s, or of the first statement in it that has one.
func PositionOf(s Stmt) token.Pos {
	switch s := s.(type) {
	case *Load:
		return s.Pos
	case *Store:
		return s.Pos
	case *Get:
		return s.Pos
	case *Set:
		return s.Pos
	case *Alloc:
		return s.Pos
	case *Update:
		return s.Pos
	case *Atomic:
		return s.Pos
	case *Best:
		return s.Pos
	case *Check:
		return s.Pos
	case *Go:
		return s.Pos
	case *Recur:
		return s.Pos
	case *Loop:
		return s.Pos()
	}
	for _, nested := range s.Blocks() {
		for _, inner := range *nested {
			if pos := PositionOf(inner); pos.IsValid() {
				return pos
			}
		}
	}
	return token.NoPos
}
