package front

import (
	"go/token"
	"maps"
)

// An obstacle is a reason to give up compiling some code and run it in a plainer way.
// It unwinds the lowerer to the nearest place that has one, and is a refusal if there is none.
type obstacle struct {
	kind  obstacleKind
	cause string
}

// An obstacleKind is one bit.
type obstacleKind uint8

const (
	// privateName makes a call into another package plain Go.
	privateName obstacleKind = 1 << iota
	// unspellable makes the entry point plain Go.
	unspellable
	// tooLarge makes a par loop a plain one.
	tooLarge
	// bodyAsValue leaves an iterator to Go's own range statement.
	bodyAsValue
	// newRecursion starts a par loop again, now that one more of its functions is known to recurse.
	newRecursion
)

func (l *lowerer) obstruct(kind obstacleKind, pos token.Pos, cause, advice string) {
	if l.avoidable&kind == 0 {
		l.refuse(pos, cause, advice)
	}
	panic(obstacle{kind, cause})
}

// unless runs lower. If that meets an obstacle of the given kind, it undoes all that was emitted and returns the cause.
func (l *lowerer) unless(kind obstacleKind, lower func()) (cause string) {
	saved, evaluated, emitted, funcs := l.position, maps.Clone(l.evaluated), l.emitted, len(l.Funcs)
	defer func() {
		value := recover()
		if met, ok := value.(obstacle); ok && met.kind == kind {
			l.position, cause = saved, met.cause
			l.evaluated, l.emitted = evaluated, emitted
			l.dropFuncs(funcs)
		} else if value != nil {
			panic(value)
		}
	}()
	l.avoidable |= kind
	lowered := l.nested(lower)
	l.avoidable, *l.block = saved.avoidable, append(*l.block, lowered...)
	return ""
}
