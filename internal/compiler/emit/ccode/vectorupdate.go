package ccode

import (
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file writes reductions and accumulations in lanes.

func (v *vectoriser) update(s *ir.Update) {
	if sum, ok := v.sums[s.Var]; ok {
		old := v.holding(s.Value.Type, sum)
		v.work.carry(old)
		v.assign(sum, old, v.Binary(s.Op, old, s.Value), true)
		return
	}
	// Lanes may share the place, so they take turns.
	v.settle()
	v.eachLaneUnrolled(ir.Block{s})
}

// holding returns a leaf for what a vector variable holds now.
func (v *vectoriser) holding(t *ir.Type, variable pack) *ir.Value {
	leaf := v.lanes.NewLeaf(t)
	v.bind(leaf, v.copyOf(variable))
	return leaf
}

// best lets the lanes try in turn, but only when one of them would win, which soon becomes rare.
func (v *vectoriser) best(s *ir.Best) {
	if s.Key.Var == nil {
		v.eachLane(ir.Block{s})
		return
	}
	wins := v.compare(v.vector(s.Value), emit.Beats(s.Order), v.splat(s.Value.Type, v.vars[s.Key.Var]))
	v.rarely(v.anyOf(v.within(wins)), func() { v.eachLane(ir.Block{s}) })
}
