package arrange

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
)

// separateEvenRows has a task measure its child loops first. If they are short and about as long as one another,
// as the rows of a mesh's matrix are, they run as plain loops, so that the parents can be lanes.
//
//	par p { pause if long; par c { b } }    =>    par p { measure }; if even { par p { for c { b } } } else { the original }
func (t *arranger) separateEvenRows(body ir.Block) ir.Block {
	parents := lastLoop(body)
	if len(body) > 1 || parents == nil || parents.Strands {
		return body
	}
	plain := t.copyOf(parents)
	opening, pause, child := pausesBefore(plain)
	if child == nil || !analysis.GathersLittle(child) || !analysis.IsLightWalk(child) || ir.Has[*ir.If](child) || emit.Polls(t.Builder, child) {
		return body
	}
	measuring, even := t.measureRows(plain, opening, pause.Cond, t.Sub(child.Hi, child.Lo))
	plain.Body = ir.Rewrite(plain.Body, func(s ir.Stmt) ir.Block { return map[bool]ir.Block{true: {s}}[s != pause] })
	if child.Parallel, child.Ragged = false, false; measuring == nil || analysis.Unvectorisable(plain) != "" {
		return body
	}
	t.described = t.original
	t.note(child.Pos(), "where the loop at %s is about as long for every parent, it runs as a plain loop, and the parents in lanes")
	return append(measuring, &ir.If{Cond: even, Then: pass.Tidy(t.Builder, ir.Block{plain}), Else: body})
}

// pausesBefore returns the only child loop of parents if each of them runs it, with its pause and what comes before that.
func pausesBefore(parents *ir.Loop) (opening ir.Block, pause *ir.If, child *ir.Loop) {
	var pausing *ir.Labeled
	if len(parents.Body) == 1 {
		pausing, _ = parents.Body[0].(*ir.Labeled)
	}
	if pausing == nil {
		return nil, nil, nil
	}
	at := slices.IndexFunc(pausing.Body, func(s ir.Stmt) bool { return ir.HasParallel(s) })
	if at < 1 || ir.HasParallel(pausing.Body[at+1:]...) {
		return nil, nil, nil
	}
	pause, _ = pausing.Body[at-1].(*ir.If)
	if child, _ = pausing.Body[at].(*ir.Loop); child == nil || !child.Ragged || pause == nil {
		return nil, nil, nil
	}
	return pausing.Body[:at-1], pause, child
}

// measureRows returns code that finds whether no parent pauses and the mean length is near the greatest, or nil.
// The lengths must come from loads that nothing guards.
func (t *arranger) measureRows(parents *ir.Loop, opening ir.Block, pauses, length *ir.Value) (code ir.Block, even *ir.Value) {
	survey := &ir.Loop{Index: parents.Index, Lo: parents.Lo, Hi: parents.Hi, Step: 1, Parallel: true, Scaffold: true, Sources: parents.Sources}
	for _, s := range opening {
		if _, checks := s.(*ir.Check); checks || len(s.Blocks()) > 0 {
			break
		} else if load, ok := s.(*ir.Load); ok && (pauses.Uses(load.Result) || length.Uses(load.Result)) {
			survey.Body = append(survey.Body, s)
		}
	}
	var results []*ir.Value
	for _, measure := range []*ir.Update{{Op: ir.OpOr, Value: pauses}, {Op: ir.OpMax, Value: length}, {Op: ir.OpAdd, Value: length}} {
		measure.Var = &ir.Var{ID: t.NextID(), Type: measure.Value.Type}
		survey.Body, results = append(survey.Body, measure), append(results, t.Result(measure.Var.Type))
		code = append(code, &ir.Decl{Var: measure.Var})
	}
	if slices.ContainsFunc(ir.ScopeOf(survey).Inputs(nil), ir.ScopeOf(parents).Varies) {
		return nil, nil
	}
	code = append(code, t.copyOf(survey))
	for i, result := range results {
		code = append(code, &ir.Get{Result: result, Var: code[i].(*ir.Decl).Var})
	}
	anyPauses, longest, total := results[0], results[1], results[2]
	threeQuarters := t.Mul(t.Mul(longest, t.Sub(parents.Hi, parents.Lo)), t.Int(3))
	return code, t.All(t.Not(anyPauses), t.Binary(ir.OpLe, threeQuarters, t.Mul(total, t.Int(4))))
}
