package pass

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// reuse removes the loads and stores that fusion has made redundant, unless two of the kernel's
// arrays are one and the same. It then has the launch rule that out, which leaves such a call
// to the unfused launches.
//
//	store c[i], x; store b[i], y; v = load c[i]; store c[i], v+y    =>    store b[i], y; store c[i], x+y
func reuse(u *unit) {
	for _, launch := range u.launches() {
		if len(launch.Loop().Sources) == 1 || launch.Ordered != "" {
			continue
		}
		r := reuser{unit: u, nest: analysis.NestOf(u.Builder, launch.Loop()), replaced: ir.Substitution{}, apart: map[*ir.Value]bool{}}
		launch.Loop().Body = r.block(launch.Loop().Body)
		for i, view := range launch.Views {
			if r.apart[view.Base] {
				launch.Views[i].Class = 0
			}
		}
	}
}

type reuser struct {
	*unit
	nest     *analysis.Nest
	replaced ir.Substitution
	// apart holds the bases that must not be any other of the launch's.
	apart map[*ir.Value]bool
}

// A held value is what an access left in an element, and the store that did if nothing has read it since.
type held struct {
	access *analysis.Access
	value  *ir.Value
	unread ir.Stmt
	// passed is set once it has outlived an access to another array that could be the same one.
	passed bool
}

func (r *reuser) block(block ir.Block) ir.Block {
	cells, dropped := map[*ir.Value]*held{}, map[ir.Stmt]bool{}
	for _, s := range block {
		for _, operand := range s.Operands() {
			*operand = r.Substitute(*operand, r.replaced)
		}
		for _, nested := range s.Blocks() {
			*nested = r.block(*nested)
		}
		accesses := r.nest.Of(s)
		load, _ := s.(*ir.Load)
		store, _ := s.(*ir.Store)
		if len(accesses) != 1 || accesses[0].Base == nil || load == nil && store == nil {
			if e := analysis.EffectsOf(s); len(e.Loads)+len(e.Stores)+len(ir.Exits(s)) > 0 {
				clear(cells)
			}
			continue
		}
		a := accesses[0]
		known := cells[a.Addr]
		if known != nil && (load != nil || known.unread != nil) {
			r.apart[a.Base] = r.apart[a.Base] || known.passed
			if load != nil {
				r.replaced[load.Result], dropped[s] = known.value, true
				continue
			}
			dropped[known.unread] = true
		}
		maps.DeleteFunc(cells, func(_ *ir.Value, h *held) bool {
			meets := analysis.MayAlias(h.access.Cell, a.Cell)
			h.passed = h.passed || meets && (a.Write || h.unread != nil)
			if meets && h.access.Base == a.Base {
				h.unread = nil
				return a.Write
			}
			return false
		})
		if store != nil {
			cells[a.Addr] = &held{access: a, value: store.Value, unread: s}
		} else if load.When == nil {
			cells[a.Addr] = &held{access: a, value: load.Result}
		}
	}
	return slices.DeleteFunc(block, func(s ir.Stmt) bool { return dropped[s] })
}
