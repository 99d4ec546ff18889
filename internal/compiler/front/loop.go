package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// loop emits shape with the body that lower makes for its index.
func (l *lowerer) loop(pos token.Pos, shape ir.Loop, lower func(index *ir.Value)) {
	source := ir.Source{Pos: l.userPos(pos), Func: l.fn.decl.Name.Name, FuncStart: l.fn.decl.Pos(), FuncEnd: l.fn.decl.End()}
	source.OwnsSlices = true
	for f := l.frame; f.caller != nil; f = f.caller {
		source.OwnsSlices = source.OwnsSlices && !f.caller.sliced
		if f.isLibrary() && source.Calls == nil {
			source.Library = f.fn.pkg.Name + "." + publicName(f.fn.decl.Name.Name)
		} else {
			source.Calls = append(source.Calls, f.call)
		}
	}
	shape.Index, shape.Sources = l.Result(ir.Int), []ir.Source{source}
	shape.Body = l.nested(func() { lower(shape.Index) })
	l.emit(&shape)
}

// count emits a loop from 0 up to n.
func (l *lowerer) count(pos token.Pos, n *ir.Value, lower func(index *ir.Value)) {
	l.loop(pos, ir.Loop{Lo: l.Int(0), Hi: n, Step: 1}, lower)
}

// between emits a loop over the integers from lo up to hi, which may be of any one type.
func (l *lowerer) between(pos token.Pos, lo, hi *ir.Value, parallel bool, lower func(i *ir.Value)) {
	t, shape := lo.Type, ir.Loop{Step: 1, Parallel: parallel}
	if t == ir.Int || t.Size < 4 || t == ir.Int32 {
		shape.Lo, shape.Hi = l.Convert(ir.Int, lo), l.Convert(ir.Int, hi)
		l.loop(pos, shape, func(index *ir.Value) { lower(l.Convert(t, index)) })
		return
	}
	// The bounds may not fit in an int. No loop lives to count past the largest one.
	trips := l.Sub(l.Convert(ir.Uint64, hi), l.Convert(ir.Uint64, lo))
	trips = l.Binary(ir.OpMin, trips, l.Convert(ir.Uint64, l.Extreme(ir.Int, true)))
	shape.Lo, shape.Hi = l.Int(0), l.Select(l.Binary(ir.OpLt, lo, hi), l.Convert(ir.Int, trips), l.Int(0))
	l.loop(pos, shape, func(index *ir.Value) { lower(l.Add(lo, l.Convert(t, index))) })
}

func (l *lowerer) iteration(body *ast.BlockStmt, name string) {
	l.leftBy(token.CONTINUE, name, func() { l.statements(body.List) })
}

func (l *lowerer) forStatement(s *ast.ForStmt, name string) {
	exit := l.targets[len(l.targets)-1]
	test := func() {
		if s.Cond != nil {
			l.branch(l.Not(l.scalar(s.Cond)), func() { l.jump(s.Pos(), "break", exit) }, nil)
		}
	}
	// The bound is left in the body, for a pass to lift out if it turns out not to change.
	shared := l.sharesVariables(s)
	if counter, start, step := l.counter(s); counter != nil && !shared {
		t := l.concrete(counter.Type())
		l.loop(s.Pos(), ir.Loop{Lo: l.Convert(ir.Int, l.scalar(start)), Step: step}, func(index *ir.Value) {
			l.vars[counter] = scalars(t, l.Convert(l.layout(t), index))
			test()
			l.iteration(s.Body, name)
		})
		return
	}

	l.statement(s.Init, "")
	// Each iteration has its own copy of the loop's variables, in case their addresses outlive it.
	carried := map[types.Object]ref{}
	var declared []types.Object
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE && !shared {
		for _, target := range init.Lhs {
			if obj := l.info.Defs[target.(*ast.Ident)]; obj != nil && l.fn.changes[obj] > 0 {
				declared, carried[obj] = append(declared, obj), l.vars[obj]
			}
		}
	}
	l.loop(s.Pos(), ir.Loop{Lo: l.Int(0), Step: 1}, func(*ir.Value) {
		for _, obj := range declared {
			l.bind(obj, l.snapshot(s.Pos(), carried[obj]))
		}
		test()
		l.iteration(s.Body, name)
		for _, obj := range declared {
			l.store(s.Pos(), carried[obj], l.vars[obj].bare())
			l.vars[obj] = carried[obj]
		}
		l.statement(s.Post, "")
	})
}

// counter recognises a signed variable that only the loop's own clauses change, by a constant.
// An int index stands in for it: converting that wraps just as the variable would.
func (l *lowerer) counter(s *ast.ForStmt) (obj types.Object, start ast.Expr, step int64) {
	init, ok := s.Init.(*ast.AssignStmt)
	if !ok || init.Tok != token.DEFINE || len(init.Lhs) != 1 {
		return nil, nil, 0
	}
	var stepped ast.Expr
	switch post := s.Post.(type) {
	case *ast.IncDecStmt:
		stepped, step = post.X, map[token.Token]int64{token.INC: 1, token.DEC: -1}[post.Tok]
	case *ast.AssignStmt:
		if by := l.info.Types[post.Rhs[0]].Value; by != nil && by.Kind() == constant.Int {
			size, _ := constant.Int64Val(by)
			stepped, step = post.Lhs[0], size*map[token.Token]int64{token.ADD_ASSIGN: 1, token.SUB_ASSIGN: -1}[post.Tok]
		}
	}
	obj = l.info.Defs[init.Lhs[0].(*ast.Ident)]
	id, _ := stepped.(*ast.Ident)
	if obj == nil || l.info.Uses[id] != obj || l.fn.changes[obj] != 1 || step == 0 || step != int64(int32(step)) ||
		l.layout(l.concrete(obj.Type())).Kind != ir.KindSigned {
		return nil, nil, 0
	}
	return obj, init.Rhs[0], step
}

func (l *lowerer) rangeStatement(s *ast.RangeStmt, name string) {
	pos, t := s.Pos(), l.typeOf(s.X)
	shared := l.sharedRangeVariables(s)
	run := func(values ...ref) {
		if shared == nil {
			l.callsFirst(s.Key, s.Value)
			l.assign(pos, []ast.Expr{s.Key, s.Value}, func() []ref { return values })
		}
		for i, variable := range shared {
			if variable.addr != nil {
				l.store(pos, variable, values[i])
			}
		}
		l.iteration(s.Body, name)
	}
	switch {
	case isBasic(t, types.IsInteger):
		n := l.value(s.X)
		hi := l.leaves(pos, n)[0]
		l.between(pos, l.Zero(hi.Type), hi, false, func(i *ir.Value) { run(scalars(n.typ, i)) })
	case is[*types.Signature](t):
		l.rangeOverFunction(s, run)
	case isBasic(t, types.IsString) && l.parDepth > 0:
		l.rangeOverRunes(s, run)
	case !is[*types.Slice](t) && !is[*types.Array](t) && !isPointer(t):
		l.hostRange(s, l.value(s.X), run)
	case (s.Value == nil || types.ExprString(s.Value) == "_") && !is[*types.Slice](t) && !contains[*ast.CallExpr](s.X):
		// Go does not evaluate an array whose length is all it needs.
		l.rangeOverElements(s, ref{typ: t, contents: l.contentsOf(s.X)}, run)
	default:
		l.rangeOverElements(s, l.glance(s.X), run)
	}
}
