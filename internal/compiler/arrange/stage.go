package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// stage copies a panel of an array that every row of a nest reads in full, as a matrix product reads its second factor.
// The copy is dense and in the order of the lanes, whatever the array's own layout, and stays in the cache for all the rows.
//
//	par i { par j { for k { use b[k][j] } } }
//	    =>    for each tile of j { for k { par j { panel[k][j] = b[k][j] } }; par i { par j { for k { use panel[k][j] } } } }
func (t *arranger) stage(body ir.Block) ir.Block {
	top := lastLoop(body)
	if top == nil || ir.Has[*ir.Check](top) || ir.Has[*ir.Alloc](top) || !canReorder(body) {
		return body
	}
	s := stager{arranger: t, nest: analysis.NestOf(t.Builder, top), kernel: ir.ScopeOf(body...)}
	for _, a := range s.nest.Accesses {
		s.consider(a)
	}
	if len(s.panels) == 0 {
		return body
	}
	t.note(s.panels[0].Pos, "what is read at %s is copied into dense panels, which stay in the cache")
	return replace(body, s.rows, s.tiles())
}

const (
	// panelWidth, in bytes, is two of the widest vectors. Several panels are copied at once, to read longer runs.
	panelWidth, panelsAtOnce = 128, 4
	// A task has rows enough to pay for the copy, and uses one only if that fits in some cache.
	panelRows, leastPanelRows, maxPanelDepth = 504, 4, 1 << 14
)

type stager struct {
	*arranger
	nest   *analysis.Nest
	kernel *ir.Scope
	// The three loops of the nest, from the outside in.
	rows, lanes, depth *ir.Loop
	panels             []*ir.Load
}

func (s *stager) consider(a *analysis.Access) {
	load, ok := a.Stmt.(*ir.Load)
	n := len(a.Loops)
	if !ok || n < 3 || !a.Always || load.When != nil || analysis.InHeader(a.Addr) || a.Type == ir.Pointer || s.depth != nil && a.Loops[n-1] != s.depth {
		return
	}
	rows, lanes, depth := a.Loops[n-3], a.Loops[n-2], a.Loops[n-1]
	axis, isAxis := s.axes[rows.Index]
	fixed := func(loop *ir.Loop) bool {
		return loop.Hi != nil && !s.kernel.Varies(loop.Lo) && !s.kernel.Varies(loop.Hi)
	}
	if !isAxis || !isLaneLoop(lanes) || !fixed(lanes) || !fixed(depth) || depth.Step != 1 || depth.Inclusive || lastLoop(rows.Body) != lanes ||
		slices.ContainsFunc(rows.Body[:len(rows.Body)-1], func(stmt ir.Stmt) bool { return !s.isRepeatable(stmt) }) {
		return
	}
	_, uses, ok := s.sourcesOf(load, rows)
	if !ok || uses[rows.Index] || !uses[lanes.Index] || !uses[depth.Index] {
		return
	}
	apart := s.apartFromWrites(a)
	if apart.IsFalse() {
		return
	}
	s.rows, s.lanes, s.depth, s.panels = rows, lanes, depth, append(s.panels, load)
	s.require(apart, s.notEmpty(lanes), s.notEmpty(depth), s.small(rows.Lo, rows.Hi, lanes.Lo, lanes.Hi, depth.Lo, depth.Hi),
		s.Binary(ir.OpLe, s.Int(leastPanelRows), s.Sub(rows.Hi, rows.Lo)), s.Binary(ir.OpLe, s.Sub(depth.Hi, depth.Lo), s.Int(maxPanelDepth)))
	s.plainSuffices, s.Together[axis] = false, panelRows
}

func (s *stager) isRepeatable(stmt ir.Stmt) bool {
	_, ok := stmt.(*ir.Load)
	return ok && !slices.ContainsFunc(s.nest.Of(stmt), func(a *analysis.Access) bool { return !s.apartFromWrites(a).IsTrue() })
}

func (s *stager) apartFromWrites(a *analysis.Access) *ir.Value {
	apart := s.Bool(true)
	for _, write := range s.nest.Writes() {
		apart = s.All(apart, s.apart(a, write))
	}
	return apart
}

// sourcesOf returns load after the loads in rows that it needs, and the leaves that they use. It fails unless those are all of slices.
func (s *stager) sourcesOf(load *ir.Load, rows *ir.Loop) (loads ir.Block, uses map[*ir.Value]bool, ok bool) {
	uses, ok = map[*ir.Value]bool{}, true
	var add func(*ir.Load)
	add = func(load *ir.Load) {
		for _, operand := range load.Operands() {
			(*operand).Visit(uses, func(v *ir.Value) bool {
				switch def := s.nest.ScopeOf(rows).Defs[v].(type) {
				case nil, *ir.Loop:
				case *ir.Load:
					ok = ok && analysis.InHeader(def.Addr)
					add(def)
				default:
					ok = false
				}
				return true
			})
		}
		loads = append(loads, load)
	}
	add(load)
	return loads, uses, ok
}

func (s *stager) tiles() (out ir.Block) {
	widest := slices.MaxFunc(s.panels, func(a, b *ir.Load) int { return int(a.Result.Type.Size - b.Result.Type.Size) })
	width, lanes := panelWidth/widest.Result.Type.Size, *s.lanes
	depth := s.Sub(s.depth.Hi, s.depth.Lo)
	count := s.Mul(depth, s.Int(panelsAtOnce*width))
	groups := s.scaffold(lanes.Lo, lanes.Hi, panelsAtOnce*width, s.lanes, func(first *ir.Value) (body ir.Block) {
		end := s.Binary(ir.OpMin, s.Add(first, s.Int(panelsAtOnce*width)), lanes.Hi)
		tiles := s.scaffold(first, end, width, s.lanes, func(*ir.Value) ir.Block { return ir.Block{s.rows} })
		start := tiles.Index
		s.lanes.Lo, s.lanes.Hi = start, s.Binary(ir.OpMin, s.Add(start, s.Int(width)), end)
		at := s.Add(s.Add(s.Mul(s.Sub(start, first), depth), s.Mul(s.Sub(s.depth.Index, s.depth.Lo), s.Int(width))), s.Sub(lanes.Index, start))
		for _, load := range s.panels {
			panel := &ir.Alloc{Result: s.Leaf(ir.OpFresh, ir.Pointer, "panel"), Elem: load.Result.Type, Count: count, Confined: true, Overwritten: s.Bool(true), Pos: load.Pos}
			addr := s.Index(panel.Elem, panel.Result, at, count)
			loads, _, _ := s.sourcesOf(load, s.rows)
			down, across, row := *s.depth, *tiles, *s.lanes
			down.Body, across.Body, row.Body = ir.Block{&across}, ir.Block{&row}, append(loads, &ir.Store{Addr: addr, Value: load.Result, Pos: load.Pos})
			down.Rare = true
			out, body, load.Addr = append(out, panel), append(body, s.copyOf(&down)), addr
		}
		return append(body, tiles)
	})
	return append(out, groups)
}
