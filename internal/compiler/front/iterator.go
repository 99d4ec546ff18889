package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers a range over a function that is known at compile time: the function is inlined,
// and so is the loop's body wherever it yields.

// A rangeBody is the body of such a loop. A jump out of it waits until the iterator has returned.
type rangeBody struct {
	// end is the end of the copy of the body that is being lowered.
	end target
	// taken holds 0, or which of exits is waiting, from 1.
	taken ref
	exits []target
}

// postpone notes a jump to a target outside the body, and returns the one to make in its place.
func (b *rangeBody) postpone(l *lowerer, pos token.Pos, to target) target {
	at := slices.IndexFunc(b.exits, func(known target) bool { return known.label == to.label && known.name == to.name })
	if at < 0 {
		at, b.exits = len(b.exits), append(b.exits, to)
	}
	l.store(pos, b.taken, scalars(b.taken.typ, l.Int(int64(at+1))))
	return b.end
}

func (l *lowerer) rangeOverFunction(s *ast.RangeStmt, run func(...ref)) {
	iterator := l.value(s.X)
	switch c := iterator.callee; {
	case c != nil && c.span != nil:
		l.parLoop(s.Pos(), c.span[0], c.span[1], run)
	case c == nil || !l.needsBody(c) || l.unless(bodyAsValue, func() { l.inlineIterator(s, iterator, run) }) != "":
		l.hostRange(s, iterator, run)
	}
}

func (l *lowerer) inlineIterator(s *ast.RangeStmt, iterator ref, run func(...ref)) {
	pos, loopFrame := s.Pos(), l.frame
	body := &rangeBody{taken: l.newVariable(pos, types.Typ[types.Int], "")}
	taken := func(n int) *ir.Value { return l.Binary(ir.OpEq, l.leaves(pos, body.taken)[0], l.Int(int64(n))) }
	yield := func(values []ref) []ref {
		caller, outer := l.frame, loopFrame.rangeBody
		l.frame, loopFrame.rangeBody = loopFrame, body
		defer func() { l.frame, loopFrame.rangeBody = caller, outer }()
		lowered := l.nested(func() {
			l.labeled(func(end target) {
				body.end = end
				run(values...)
			})
		})
		goesOn := l.Bool(true)
		if len(body.exits) > 0 {
			l.check(pos, taken(0), "range function continued iteration after function for loop body returned false")
		}
		if *l.block = append(*l.block, lowered...); len(body.exits) > 0 {
			goesOn = taken(0)
		}
		return []ref{scalars(types.Typ[types.Bool], goesOn)}
	}
	yieldType := iterator.typ.Underlying().(*types.Signature).Params().At(0).Type()
	call := &ast.CallExpr{Fun: s.X, Lparen: s.X.Pos()}
	if _, ok := l.tryInline(call, iterator.callee, []ref{{typ: yieldType, callee: &callee{yield: yield, expr: s.X}}}); !ok {
		l.refuseBodyAsValue(s.X.Pos())
	}
	for i, to := range body.exits {
		l.branch(taken(i+1), func() { l.jump(pos, "this", to) }, nil)
	}
}

func (l *lowerer) refuseBodyAsValue(pos token.Pos) {
	l.obstruct(bodyAsValue, pos, "this iterator keeps its yield function", "call yield directly")
}

// parLoop lowers a range over par.Range(lo, hi).
func (l *lowerer) parLoop(pos token.Pos, lo, hi ref, run func(...ref)) {
	loop := func(parallel bool) {
		l.between(pos, l.leaves(pos, lo)[0], l.leaves(pos, hi)[0], parallel, func(i *ir.Value) { run(scalars(hi.typ, i)) })
	}
	inParallel := func() {
		l.parDepth++
		loop(true)
		l.parDepth--
	}
	if l.parDepth > 0 {
		inParallel()
		return
	}
	l.kernelStart = l.emitted
	withRoutines := func() {
		for again := true; again; {
			again = l.unless(newRecursion, inParallel) != ""
		}
	}
	if cause := l.unless(tooLarge, withRoutines); cause != "" {
		l.emit(&ir.Go{Contained: true, Silent: true, Note: "this par loop runs on one core: " + cause, Pos: l.userPos(pos)})
		loop(false)
	}
}
