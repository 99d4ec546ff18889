package ccode

import (
	"fmt"
	"slices"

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

// sharedVars lists the variables with a copy in each lane that block uses and does not declare.
func (v *vectoriser) sharedVars(block ir.Block) []*ir.Var {
	scope := ir.ScopeOf(block...)
	var vars []*ir.Var
	for s := range ir.Walk(block...) {
		if slot := ir.VarOf(s); slot != nil && v.vectorVars[*slot] != "" && !scope.Declares[*slot] && !slices.Contains(vars, *slot) {
			vars = append(vars, *slot)
		}
	}
	return vars
}

// detach returns a copy of block for one lane to run, what it needs from each lane, and the leaves
// that stand for that. It opens up the values for which open is true, to be computed by the lane itself.
func (v *vectoriser) detach(block ir.Block, open func(*ir.Value) bool) (body ir.Block, inputs, leaves []*ir.Value) {
	seen := map[*ir.Value]bool{}
	for _, input := range ir.ScopeOf(block...).Inputs(nil) {
		input.Visit(seen, func(x *ir.Value) bool {
			if v.varying(x) && !open(x) {
				inputs = append(inputs, x)
			}
			return v.varying(x) && open(x)
		})
	}
	body, leaves = v.Detach(block, inputs)
	return body, inputs, leaves
}

// eachLane runs statements that no lane leaves early as scalar code, in a loop over the active lanes.
func (v *vectoriser) eachLane(block ir.Block) {
	vars := v.sharedVars(block)
	block, inputs, leaves := v.detach(block, func(*ir.Value) bool { return false })
	var inputArrays, varArrays []string
	for _, x := range inputs {
		inputArrays = append(inputArrays, v.spill(x.Type, v.vector(x)))
	}
	for _, variable := range vars {
		varArrays = append(varArrays, v.spill(variable.Type, v.vectorVars[variable]))
	}
	lane, head := v.NewName(), ""
	if v.mask != "" {
		head = fmt.Sprintf(" if (%s >> %s & 1)", v.bits(v.mask), lane)
	}
	v.Braces(fmt.Sprintf("for (int %[1]s = 0; %[1]s < %[2]d; %[1]s++)%[3]s", lane, v.width, head), func() {
		for i, leaf := range leaves {
			v.Bind(leaf, emit.Scalar, v.element(leaf.Type, inputArrays[i], lane))
		}
		for i, variable := range vars {
			v.vars[variable] = v.variable(scalarType(variable.Type), v.element(variable.Type, varArrays[i], lane))
		}
		v.printer.block(block)
		for i, variable := range vars {
			v.Line("%s[%s] = %s;", varArrays[i], lane, v.asLane(variable.Type, v.vars[variable]))
		}
	})
	for i, variable := range vars {
		v.gatherVar(variable, v.laneType(variable.Type), func(l int) string { return fmt.Sprintf("%s[%d]", varArrays[i], l) })
	}
}

func (v *vectoriser) gatherVar(variable *ir.Var, t *ir.Type, lane func(int) string) {
	v.Line("%s = %s;", v.vectorVars[variable], v.fromLanes(t, lane))
}

// eachLaneUnrolled is eachLane for hot code: each lane has its own copy, and nothing goes through memory.
func (v *vectoriser) eachLaneUnrolled(block ir.Block) {
	vars := v.sharedVars(block)
	block, inputs, leaves := v.detach(block, v.isIndexArithmetic)
	copies := map[*ir.Var][]string{}
	for l := range v.width {
		for _, x := range inputs {
			if v.rereadable[x] == nil {
				v.lane(x, l)
			}
		}
		for _, variable := range vars {
			start := v.element(variable.Type, v.vectorVars[variable], fmt.Sprint(l))
			copies[variable] = append(copies[variable], v.variable(scalarType(variable.Type), start))
		}
	}
	v.eachActiveLane(func(l int) {
		for i, leaf := range leaves {
			v.Bind(leaf, emit.Scalar, v.lane(inputs[i], l))
		}
		for _, variable := range vars {
			v.vars[variable] = copies[variable][l]
		}
		v.unrolling = true
		v.printer.block(block)
		v.unrolling = false
	})
	for _, variable := range vars {
		v.gatherVar(variable, variable.Type, func(l int) string { return copies[variable][l] })
	}
}
