package ccode

import (
	"fmt"
	"maps"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// eachActiveLane writes a short piece of scalar code once for each lane.
func (v *vectoriser) eachActiveLane(write func(l int)) {
	active := ""
	if v.mask != "" {
		active = v.bits(v.mask)
	}
	for l := range v.width {
		head := ""
		if active != "" {
			head = fmt.Sprintf("if (%s & %d)", active, 1<<l)
		}
		v.Braces(head, func() { write(l) })
	}
}

// spill copies a vector to an array. Subscripting the vector itself would keep it in memory everywhere.
func (v *vectoriser) spill(t *ir.Type, vector string) string {
	name := v.NewName()
	v.Line("%s %s[%d];", scalarType(v.laneType(t)), name, v.width)
	v.Line("%s = %s;", v.vectorAt(t, name), vector)
	return name
}

// eachLane runs statements that no lane leaves early as scalar code, in a loop over the active lanes.
func (v *vectoriser) eachLane(block ir.Block) {
	scope := ir.ScopeOf(block...)
	type spilled struct {
		value    *ir.Value
		variable *ir.Var
		array    string
	}
	var inputs, vars []spilled
	for _, input := range scope.Inputs(func(p *ir.Value) bool { return v.Lookup(p, emit.Scalar) != "" }) {
		if v.varying(input) {
			inputs = append(inputs, spilled{value: input, array: v.spill(input.Type, v.vector(input))})
		} else {
			v.give(input, v.value(input))
		}
	}
	seen := map[*ir.Var]bool{}
	for s := range ir.Walk(block...) {
		if slot := ir.VarOf(s); slot != nil && v.vectorVars[*slot] != "" && !scope.Declares[*slot] && !seen[*slot] {
			seen[*slot] = true
			vars = append(vars, spilled{variable: *slot, array: v.spill((*slot).Type, v.vectorVars[*slot])})
		}
	}

	lane, head, names := v.NewName(), "", maps.Clone(v.vars)
	if v.mask != "" {
		head = fmt.Sprintf(" if (%s >> %s & 1)", v.bits(v.mask), lane)
	}
	v.Braces(fmt.Sprintf("for (int %[1]s = 0; %[1]s < %[2]d; %[1]s++)%[3]s", lane, v.width, head), func() {
		for _, in := range inputs {
			v.give(in.value, v.element(in.value.Type, in.array, lane))
		}
		for _, s := range vars {
			v.vars[s.variable] = v.variable(scalarType(s.variable.Type), v.element(s.variable.Type, s.array, lane))
		}
		v.printer.block(block)
		for _, s := range vars {
			v.Line("%s[%s] = %s;", s.array, lane, v.asLane(s.variable.Type, v.vars[s.variable]))
		}
	})
	v.vars = names
	for _, s := range vars {
		t := s.variable.Type
		v.Line("%s = %s;", v.vectorVars[s.variable], v.fromLanes(v.laneType(t), func(l int) string { return fmt.Sprintf("%s[%d]", s.array, l) }))
	}
}
