package compiler

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// vectorisation says how much of a kernel runs in lanes, and what holds the rest back.
func (e *explainer) vectorisation(k *emit.Kernel) (details []string, summary string) {
	if k.Launch.Portable != "" {
		return []string{"runs as generated Go: " + k.Launch.Portable}, "not vectorised"
	}
	var vector []*ir.Loop
	partly := false
	for loop := range ir.Find[*ir.Loop](k.Loop) {
		if !loop.Parallel || ir.HasParallel(loop.Body...) {
			continue
		}
		at := e.report.Place(loop.Pos())
		if why := ccode.WhyScalar(k, loop); why != "" {
			partly, details = true, append(details, "the loop at "+at+" is not vectorised: "+why)
			continue
		}
		if vector = append(vector, loop); loop != k.Loop {
			details = append(details, fmt.Sprintf("lanes run along the inner loop at %s%s", at,
				map[bool]string{true: fmt.Sprintf(" (%d loops fused)", len(loop.Sources))}[len(loop.Sources) > 1]))
		}
		details = append(details, e.laneCosts(loop)...)
	}
	if len(vector) == 0 {
		return details, "not vectorised"
	}
	if plain := plainLoopsOutsideLanes(k.Loop); len(plain) > 0 {
		partly = partly || analysis.Share(k.Loop, vector) < 0.5
		details = append(details, e.aboutEach(plain, "the plain loop at %s has no lanes, because its iterations may depend on one another",
			"the plain loops at %s have no lanes, because their iterations may depend on one another"))
	}
	var widths []string
	for at, lanes := range slices.Backward(ccode.Lanes(e.program.Builder, &emit.Sites{Fset: e.program.Fset}, k)) {
		widths = append(widths, fmt.Sprint(lanes, " ", ccode.InstructionSets[at].Name))
	}
	return details, map[bool]string{true: "partly "}[partly] + "vectorised (lanes: " + strings.Join(widths, ", ") + ")"
}

// plainLoopsOutsideLanes returns the places of the innermost plain loops that stand beside a kernel's inner par loops.
func plainLoopsOutsideLanes(loop *ir.Loop) (places []token.Pos) {
	var visit func(ir.Block)
	visit = func(block ir.Block) {
		for _, s := range block {
			blocks := usualBlocks(s)
			if loop, ok := s.(*ir.Loop); ok && loop.Parallel && !ir.HasParallel(loop.Body...) {
				continue
			} else if ok && !ir.Has[*ir.Loop](loop.Body...) {
				places = append(places, loop.Pos())
			}
			for _, nested := range blocks {
				visit(*nested)
			}
		}
	}
	visit(ir.Block{loop})
	return places
}

// laneCosts notes what keeps a vector loop from its full speed.
func (e *explainer) laneCosts(loop *ir.Loop) []string {
	var notes []string
	var scattered, uneven []token.Pos
	lanes, seen := analysis.LanesOf(e.program.Builder, loop), map[*ir.Value]bool{}
	for s := range usualStatements(loop.Body) {
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				if v.IsLibraryCall() && lanes.Varying(v) {
					notes = append(notes, "math."+v.Name+" is computed one lane at a time")
				}
				return true
			})
		}
		access := func(addr *ir.Value, t *ir.Type, pos token.Pos) {
			if stride, ok := lanes.Stride(addr); !ok || stride != 0 && stride != t.Size {
				scattered = append(scattered, pos)
			}
		}
		switch s := s.(type) {
		case *ir.Load:
			access(s.Addr, s.Result.Type, s.Pos)
		case *ir.Store:
			access(s.Addr, s.Value.Type, s.Pos)
		case *ir.Loop:
			if lanes.Ragged(s) || slices.ContainsFunc(ir.Exits(s), lanes.Divergent) {
				uneven = append(uneven, s.Pos())
			}
		}
	}
	return append(notes,
		e.aboutEach(scattered, "the access at %s is made one lane at a time: neighbouring iterations do not use adjacent numbers",
			"the accesses at %s are made one lane at a time: neighbouring iterations do not use adjacent numbers"),
		e.aboutEach(uneven, "lanes leave the loop at %s at different times, and wait for the last",
			"lanes leave the loops at %s at different times, and wait for the last"))
}
