package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// unfoldRecursion replaces each parallel loop that holds a routine with rounds of a kernel that runs strands.
//
//	par i { routine R(n = i) { a; par j { recur R(f(n, j)) } } }
//	    =>    push all i; for each round { par strand { while it has time { pop; a; push all j } } }
func unfoldRecursion(u *unit) {
	if !ir.Has[*ir.Routine](u.fn.Body...) {
		return
	}
	for routine := range ir.Find[*ir.Routine](u.fn.Body...) {
		u.refuseWorkAfterCalls(routine)
	}
	for _, root := range outermostParallel(u.fn.Body) {
		if ir.Recurses(root) {
			u.holdOffsets(root)
		}
	}
	tidy(u)
	roots := outermostParallel(u.fn.Body)
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		root, ok := s.(*ir.Loop)
		if !ok || !slices.Contains(roots, root) || !ir.Recurses(root) {
			return ir.Block{s}
		}
		m := u.newMachine(root, maxFrameArray, func(s ir.Stmt) bool { return ir.Recurses(s) })
		first := m.fork(root)
		kernel := m.assemble()
		u.noteAt(kernel, "its recursion runs in strands, each with a stack of its own; between launches the idle ones take over calls that are waiting")
		for _, why := range m.notes {
			u.noteAt(kernel, why)
		}
		start := goText("_call.Strands(&" + m.declarePlan() + ", ").value(u.Int(first.number)).text(", ").value(root.Lo).text(", ").value(root.Hi).text(")")
		return m.rounds(start, kernel)
	})
	tidy(u)
}

// maxFrameArray is the most scalars in a local array that is copied to and from frames.
const maxFrameArray = 1024

// refuseWorkAfterCalls keeps to the language: the recursive calls come last.
func (u *unit) refuseWorkAfterCalls(routine *ir.Routine) {
	scope := ir.ScopeOf(routine)
	isWork := func(s ir.Stmt) bool {
		place, value := ir.Writes(s)
		return value != nil && !scope.Declares[place.Var] && (place.Var != nil || place.Addr.Root().Op != ir.OpFresh || !scope.Varies(place.Addr.Root()))
	}
	// visit returns the work that block ends in, given what follows it. Later is set if a further call comes after that.
	var visit func(block ir.Block, work ir.Stmt, later bool) ir.Stmt
	visit = func(block ir.Block, work ir.Stmt, later bool) ir.Stmt {
		for _, s := range slices.Backward(block) {
			after := work
			for _, nested := range s.Blocks() {
				if inner := visit(*nested, after, later); inner != nil {
					work = inner
				}
			}
			if call, ok := s.(*ir.Recur); ok && call.Label == routine.Label && work != nil {
				u.report.Refuse(diag.Refusal{
					Pos: call.Pos, Cause: "this recursive call inside a par loop does not come last in its function: " + u.report.Place(ir.PositionOf(work)) + " writes after it",
					Advice: "do that before the call, or in a loop of its own once the recursion has ended",
				})
			}
			if _, leaves := s.(*ir.Break); leaves {
				work = nil
			}
			if later = later || ir.Has[*ir.Recur](s); isWork(s) && !later {
				work = s
			}
		}
		return work
	}
	visit(routine.Body, nil, false)
}

// orderStrands is the part of bind that keeps to one strand, and so to plain Go's order, where that decides a tie.
func orderStrands(launch *ir.Launch) {
	if loop := launch.Loop(); loop.Strands && launch.Ordered == "" && keepsOrder(loop) {
		launch.Ordered = "it recurses, and the order of its calls decides which value a variable keeps"
	}
}

func keepsOrder(loop *ir.Loop) bool {
	return slices.ContainsFunc(analysis.Reductions(loop), func(r analysis.Reduction) bool { return r.Op == ir.OpAssign })
}
