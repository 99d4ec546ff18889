package explain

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

// describedSet is the instruction set whose code the notes describe: AVX2.
const describedSet = 1

// vectorisation fills in how much of a kernel runs in lanes, and says what holds the rest back.
func (e *explainer) vectorisation(k *emit.Kernel, facts *Kernel) (details []string) {
	if facts.Vectorised = "no"; k.Launch.Portable != "" {
		return []string{"runs as generated Go: " + k.Launch.Portable}
	}
	var reports []map[*ir.Loop]*ccode.LaneReport
	for _, set := range ccode.InstructionSets {
		reports = append(reports, ccode.Lanes(e.program.Builder, &emit.Sites{Fset: e.program.Fset}, k, set))
	}
	var vector []*ir.Loop
	partly := false
	for loop := range ir.Find[*ir.Loop](k.Loop) {
		at := e.report.Place(loop.Pos())
		if ccode.LooksAhead(e.program.Builder, k, loop) {
			details = append(details, "the loop at "+at+" prefetches the rows of its later iterations")
		}
		if !loop.Parallel || ir.HasParallel(loop.Body...) {
			continue
		}
		if why := ccode.WhyScalar(e.program.Builder, k, loop); why != "" {
			partly, details = true, append(details, "the loop at "+at+" is not vectorised: "+why)
			continue
		}
		if vector = append(vector, loop); loop != k.Loop {
			details = append(details, fmt.Sprintf("lanes run along the inner loop at %s%s", at,
				map[bool]string{true: fmt.Sprintf(" (%d loops fused)", len(loop.Sources))}[len(loop.Sources) > 1]))
		}
		details = append(details, e.laneCosts(loop, reports[describedSet][loop])...)
	}
	if len(vector) == 0 {
		return details
	}
	if plain := plainLoopsOutsideLanes(k.Loop); len(plain) > 0 {
		partly = partly || analysis.Share(k.Loop, vector) < 0.5
		details = append(details, e.aboutEach(plain, "the plain loop at %s has no lanes, because its iterations may depend on one another",
			"the plain loops at %s have no lanes, because their iterations may depend on one another"))
	}
	facts.Vectorised, facts.Lanes = map[bool]string{true: "partly", false: "yes"}[partly], map[string]int{}
	for at, byLoop := range reports {
		facts.Lanes[ccode.InstructionSets[at].Name] = int(byLoop[vector[len(vector)-1]].Lanes)
	}
	return details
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

// laneCosts notes what a vector loop does to reach its full speed, and what keeps it from that.
func (e *explainer) laneCosts(loop *ir.Loop, report *ccode.LaneReport) []string {
	var notes []string
	if report.InFlight > 1 {
		notes = append(notes, fmt.Sprintf("%d vectors are in flight at once with %s", report.InFlight, ccode.InstructionSets[describedSet].Name))
	}
	if ir.Has[*ir.Alloc](loop) {
		notes = append(notes, "the arrays that its iterations keep for themselves are interleaved, an element for each lane")
	}
	if report.Carried {
		notes = append(notes, "what an inner loop stores and then loads again stays in a register")
	}
	if report.Prefetches {
		notes = append(notes, "it prefetches what it reads")
	}
	if report.Streams {
		notes = append(notes, "its stores go around the caches when the launch outgrows them")
	}
	if report.Narrowed {
		notes = append(notes, "64-bit arithmetic runs in narrower lanes, which give the same result")
	}
	if len(report.Expanded) > 0 {
		notes = append(notes, "computed in lanes: "+strings.Join(report.Expanded, ", "))
	}
	for _, name := range report.Calls {
		notes = append(notes, "math."+name+" is computed one lane at a time")
	}
	var uneven []token.Pos
	lanes := analysis.LanesOf(e.program.Builder, loop)
	for s := range usualStatements(loop.Body) {
		if inner, ok := s.(*ir.Loop); ok && (lanes.Ragged(inner) || slices.ContainsFunc(ir.Exits(inner), lanes.Divergent)) {
			uneven = append(uneven, inner.Pos())
		}
	}
	return append(notes,
		e.aboutEach(report.Shuffled, "the access at %s moves several numbers at once, which shuffles sort into lanes",
			"the accesses at %s move several numbers at once, which shuffles sort into lanes"),
		e.aboutEach(report.Scattered, "the access at %s is made one lane at a time: neighbouring iterations do not use adjacent numbers",
			"the accesses at %s are made one lane at a time: neighbouring iterations do not use adjacent numbers"),
		e.aboutEach(uneven, "lanes leave the loop at %s at different times, and wait for the last",
			"lanes leave the loops at %s at different times, and wait for the last"))
}
