package arrange

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// addressByRows gives each row of a flat grid a pointer of its own, which the C compiler often fails to find.
// It reports whether there were any.
//
//	par j { load a[(i+1)*n + j - 1] }    =>    par j { load a[i*n+n:][j-1] }
func (t *arranger) addressByRows(body ir.Block) (found bool) {
	for lanes := range ir.Find[*ir.Loop](body...) {
		if !isLaneLoop(lanes) {
			continue
		}
		scope := ir.ScopeOf(lanes)
		for s := range ir.Walk(lanes.Body...) {
			var addr **ir.Value
			switch s := s.(type) {
			case *ir.Load:
				addr = &s.Addr
			case *ir.Store:
				addr = &s.Addr
			default:
				continue
			}
			byRow := t.byRow(*addr, lanes.Index, scope)
			found, *addr = found || byRow != *addr, byRow
		}
	}
	return found
}

func (t *arranger) byRow(addr, index *ir.Value, scope *ir.Scope) *ir.Value {
	if addr.Op == ir.OpField {
		return t.Field(addr.Mem, t.byRow(addr.Args[0], index, scope), addr.Field())
	} else if addr.Op != ir.OpIndex || scope.Varies(addr.Args[0]) || scope.Varies(addr.Args[2]) {
		return addr
	}
	coef, rest, affine := analysis.PolyOf(t.Builder, addr.Args[1]).Split(index)
	stride, constant := coef.Const()
	if _, fixed := rest.Const(); !affine || !constant || stride == 0 || fixed || rest.Any(scope.Varies) {
		return addr
	}
	start, along := rest.Value(t.Builder), t.Mul(index, t.Int(stride))
	if start.Op == ir.OpAdd && start.Args[1].IsConst() {
		start, along = start.Args[0], t.Add(along, start.Args[1])
	}
	return t.Index(addr.Mem, t.Slice(addr.Mem, addr.Args[0], start, addr.Args[2]), along, t.Sub(addr.Args[2], start))
}
