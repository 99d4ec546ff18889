package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// transpose exchanges the axes of a temporary grid, or of an array of fixed arrays, if lanes mostly run across its rows.
// That is how they run when each iteration sweeps a row of its own, as a tridiagonal solver does.
//
//	par i { for j { store t[i][j], ... } }    =>    par i { for j { store t[j*rows + i], ... } }
func transpose(u *unit) {
	allocs, m := mentionsOf(&u.fn.Body, func(a *ir.Alloc) bool { return a.Count != nil && !a.Elem.HasPointers })
	if u.fn.Off.Has(technique.Layout) {
		return
	}
	for _, alloc := range allocs {
		if g := (grid{unit: u, mentions: m, alloc: alloc}); m.onlyAddressed(alloc.Result) && g.findCells() && g.paysToTranspose() {
			g.transpose()
		}
	}
}

// A grid is a temporary whose every use names a row and a column.
type grid struct {
	*unit
	*mentions
	alloc       *ir.Alloc
	rows, width *ir.Value
	cells       []gridCell
}

// A gridCell is the element at addr.
type gridCell struct {
	stmt              ir.Stmt
	addr, row, column *ir.Value
}

func (g *grid) findCells() bool {
	for _, user := range g.users[g.alloc.Result] {
		addr := *addressSlot(user)
		cell, width := gridCell{stmt: user, addr: elementAddress(addr, g.alloc.Elem)}, g.Int(g.alloc.Elem.Len)
		if cell.addr == nil || isMemoryUpdate(user) {
			return false
		}
		if row := cell.addr.Args[0]; g.alloc.Elem.Kind == ir.KindArray {
			for cell.row = g.indexOf(cell.addr).Value(g.Builder); addr.Op.IsAddress() && addr.Args[0] != cell.addr; {
				addr = addr.Args[0]
			}
			if addr.Op != ir.OpIndex || row != g.alloc.Result && !row.IsRow() || row.IsRow() && !g.varies(user, row) {
				return false
			}
			cell.addr, cell.column = addr, addr.Args[1]
		} else {
			// A launch tells a row that all its iterations use from the others only while that is a view of its own.
			if width = cell.addr.Args[2]; !row.IsRow() || row.Args[0] != g.alloc.Result || !g.varies(user, row) {
				return false
			}
			quotient, rest := g.divide(row.Args[1], width)
			if cell.row, cell.column = quotient, cell.addr.Args[1]; len(rest) > 0 {
				return false
			}
		}
		if g.width != nil && g.width != width {
			return false
		}
		g.width, g.cells = width, append(g.cells, cell)
	}
	if g.rows = g.alloc.Count; g.width == nil || g.alloc.Elem.Kind == ir.KindArray {
		return g.width != nil
	}
	rows, rest := g.divide(g.elementsOf(g.alloc), g.width)
	g.rows = rows
	return len(rest) == 0
}

func (g *grid) divide(x, by *ir.Value) (*ir.Value, analysis.Poly) {
	if by.Is(0) {
		return x, analysis.Constant(1)
	}
	quotient, rest := g.poly(x).Divide(g.poly(by))
	if left, fixed := rest.Const(); fixed && by.IsConst() && left%by.Int() == 0 {
		quotient, rest = quotient.Plus(analysis.Constant(left/by.Int())), nil
	}
	return quotient.Value(g.Builder), rest
}

// varies reports whether v differs between the iterations of the kernel around user, if there is one.
func (g *grid) varies(user ir.Stmt, v *ir.Value) bool {
	loops := g.loopsAround(user)
	at := slices.IndexFunc(loops, isParallel)
	return at < 0 || g.inKernel(g.alloc) || slices.ContainsFunc(loops[at:], func(l *ir.Loop) bool { return v.Uses(l.Index) })
}

// loopsAround returns the loops that enclose s, outermost first.
func (m *mentions) loopsAround(s ir.Stmt) (loops []*ir.Loop) {
	for s = m.parent[s]; s != nil; s = m.parent[s] {
		if loop, ok := s.(*ir.Loop); ok {
			loops = append(loops, loop)
		}
	}
	slices.Reverse(loops)
	return loops
}

// paysToTranspose weighs the uses whose lanes would become adjacent against those whose lanes would no longer be.
func (g *grid) paysToTranspose() bool {
	gain := 0
	for _, cell := range g.cells {
		loops := g.loopsAround(cell.stmt)
		for len(loops) > 0 && !loops[len(loops)-1].Parallel {
			loops = loops[:len(loops)-1]
		}
		if len(loops) == 0 || !isVectorLoop(loops[len(loops)-1]) {
			continue
		}
		lanes := loops[len(loops)-1]
		step, _, affine := g.poly(cell.row).Split(lanes.Index)
		if cell.column.Uses(lanes.Index) {
			gain -= 2
		} else if affine && step.Equal(analysis.Constant(1)) && !analysis.LanesOf(g.Builder, lanes).Varying(cell.column) {
			gain++
		}
	}
	return gain > 0
}

func (g *grid) transpose() {
	// Columns that are a power of two apart would compete for a few sets of the cache.
	pitch, elem := g.Add(g.rows, g.Select(g.Binary(ir.OpLt, g.rows, g.Int(longRow/4)), g.Int(0), g.Int(rowPadding))), g.alloc.Elem
	if elem.Kind == ir.KindArray {
		elem = elem.Elem
	}
	g.alloc.Elem, g.alloc.Count = elem, g.Select(g.Binary(ir.OpLt, g.Int(0), g.alloc.Count), g.Mul(pitch, g.width), g.Int(0))
	for _, cell := range g.cells {
		addr := addressSlot(cell.stmt)
		*addr = g.Substitute(*addr, ir.Substitution{cell.addr: g.elementOf(g.alloc, g.Add(g.Mul(cell.column, pitch), cell.row))})
		if load, ok := cell.stmt.(*ir.Load); ok && load.Early {
			g.speculate(load)
		}
		g.tell(cell.stmt, g.nameOf(g.alloc)+" is held with its axes exchanged, so that lanes use adjacent numbers")
	}
}

// tell adds a note to the launch around s, if there is one.
func (m *mentions) tell(s ir.Stmt, note string) {
	for ; s != nil; s = m.parent[s] {
		if launch, ok := s.(*ir.Launch); ok {
			if !slices.Contains(launch.Notes, note) {
				launch.Notes = append(launch.Notes, note)
			}
			return
		}
	}
}
