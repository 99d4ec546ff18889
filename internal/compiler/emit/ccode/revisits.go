package ccode

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// keepOrder comes before a loop. It keeps the C compiler from vectorising one that may come back to an element which it rewrites,
// as h[k]++ does: LLVM 15 turns that into a gather and a scatter, and loses updates.
func (p *printer) keepOrder(loop *ir.Loop) {
	if ir.Has[*ir.Loop](loop.Body...) {
		return
	}
	scope, read := ir.ScopeOf(loop), map[*ir.Value]bool{}
	for s := range ir.Walk(loop.Body...) {
		if place, _ := ir.Reads(s); place.Addr != nil {
			read[place.Addr.Root()] = true
		}
	}
	for s := range ir.Walk(loop.Body...) {
		if place, _ := ir.Writes(s); place.Addr != nil && read[place.Addr.Root()] && p.isIrregular(place.Addr, loop, scope) {
			p.Line("ONE_BY_ONE")
			return
		}
	}
}

// isIrregular reports whether an address moves other than by a fixed stride.
func (p *printer) isIrregular(addr *ir.Value, loop *ir.Loop, scope *ir.Scope) bool {
	for ; addr.Op.IsAddress(); addr = addr.Args[0] {
		if addr.Op == ir.OpField {
			continue
		}
		if stride, rest, ok := analysis.PolyOf(p.Builder, addr.Args[1]).Split(loop.Index); !ok || stride.Any(scope.Varies) || rest.Any(scope.Varies) {
			return true
		}
	}
	return scope.Varies(addr)
}
