package front

import (
	"go/token"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file decides whether what another package's helper returns may stay known at compile time.

// A closurePolicy says what becomes of closures that use another package's private names. Once its maker is inlined,
// such a closure must be compiled on its own wherever plain Go needs it, and each of those calls costs microseconds.
type closurePolicy uint8

const (
	leaveClosures closurePolicy = iota
	// leftClosure is leaveClosures after one has been met.
	leftClosure
	compileClosures
)

// compilingClosuresIfRefused runs lower, and again with such closures known if leaving them may be why it was refused.
func (l *lowerer) compilingClosuresIfRefused(lower func()) {
	refusals, funcs := len(l.report.Refusals), len(l.Funcs)
	l.closures = leaveClosures
	if lower(); l.closures == leftClosure && len(l.report.Refusals) > refusals {
		l.report.Refusals, l.closures = l.report.Refusals[:refusals], compileClosures
		l.dropFuncs(funcs)
		lower()
	}
}

// isForeign reports whether r is known at compile time, but might not be spelled if it had to be stored.
func (l *lowerer) isForeign(r ref) bool {
	if r.isHollow() && slices.ContainsFunc(slices.Collect(maps.Values(r.contents.parts)), l.isForeign) || r.boxed != nil && r.boxed.isHollow() && l.isForeign(*r.boxed) {
		return true
	}
	return r.boxed != nil && !l.canSpell(r.boxed.typ) || r.callee != nil && r.callee.span == nil && !l.canCall(r.callee)
}

// cannotBeStored reports whether r is foreign, and that is not for want of a name alone: a closure can be compiled on its own.
func (l *lowerer) cannotBeStored(pos token.Pos, r ref) bool {
	if !l.isForeign(r) || r.callee == nil || r.callee.literal == nil || l.isStandard(r.callee.frame.fn.pkg.Types) {
		return l.isForeign(r)
	}
	if l.closures != compileClosures && !l.canCopy(r.callee) {
		l.closures = leftClosure
		return true
	}
	return !l.canSpellOnHost(func() { l.materialised(pos, r) })
}

// canCopy reports whether generated code can repeat the text of a closure.
func (l *lowerer) canCopy(c *callee) bool {
	return l.canCall(c) || l.canSpellOnHost(func() { l.hostCode(c.pos(), "a closure").plainFunction(c) })
}

// canSpellOnHost reports whether lower needs no private name. It keeps nothing of what lower emits.
func (l *lowerer) canSpellOnHost(lower func()) bool {
	saved, emitted, funcs := l.position, l.emitted, len(l.Funcs)
	defer func() {
		l.position, l.emitted = saved, emitted
		l.dropFuncs(funcs)
	}()
	l.trying, l.block = false, new(ir.Block)
	return l.unless(privateName, lower) == ""
}
