package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

var arithmeticOps = map[token.Token]ir.Op{
	token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.MUL: ir.OpMul, token.QUO: ir.OpDiv, token.REM: ir.OpRem,
	token.AND: ir.OpAnd, token.OR: ir.OpOr, token.XOR: ir.OpXor, token.AND_NOT: ir.OpAnd,
	token.SHL: ir.OpShl, token.SHR: ir.OpShr,
}

func (l *lowerer) unary(e *ast.UnaryExpr) ref {
	t := types.Default(l.typeOf(e))
	if e.Op == token.AND {
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return addressOf(t, l.build(literal, elem(t)))
		}
		return addressOf(t, l.operand(e.X))
	}
	result := ref{typ: t}
	for _, leaf := range l.leaves(e.Pos(), l.value(e.X)) {
		if e.Op == token.SUB {
			leaf = l.Unary(ir.OpNeg, leaf)
		} else if e.Op != token.ADD {
			leaf = l.Not(leaf)
		}
		result.leaves = append(result.leaves, leaf)
	}
	return result
}

func (l *lowerer) binary(e *ast.BinaryExpr) ref {
	pos, t := e.OpPos, types.Default(l.typeOf(e))
	equality := e.Op == token.EQL || e.Op == token.NEQ
	ordersStrings := !equality && isBasic(l.typeOf(e.X), types.IsString)
	if ordersStrings && l.parDepth == 0 {
		return l.verbatim(e, "joining strings")[0]
	}
	x, y := l.glance(e.X), l.glance(e.Y)
	if ordersStrings && e.Op == token.ADD {
		return ref{typ: t, message: &message{operands: []ref{x, y}, pos: e.Pos()}}
	}
	if ordersStrings {
		x, y = l.orderStrings(pos, x, y)
	}
	if _, arithmetic := arithmeticOps[e.Op]; arithmetic {
		return l.arithmetic(pos, e.Op, x, y)
	}
	if equality {
		same := l.equal(pos, x, y)
		if e.Op == token.NEQ {
			same = l.Not(same)
		}
		return scalars(t, same)
	}
	p, q, op := l.leaves(pos, x)[0], l.leaves(pos, y)[0], ir.OpLt
	if e.Op == token.GTR || e.Op == token.GEQ {
		p, q = q, p
	}
	if e.Op == token.LEQ || e.Op == token.GEQ {
		op = ir.OpLe
	}
	return scalars(t, l.Binary(op, p, q))
}

func (l *lowerer) equal(pos token.Pos, x, y ref) *ir.Value {
	if isNil(x.typ) {
		x, y = y, x
	}
	switch {
	case isNil(y.typ) && x.isKnown():
		return l.Bool(false)
	case isNil(y.typ):
		return l.Not(l.NotNil(l.leaves(pos, x.bare())[0]))
	case l.parDepth > 0 && !types.IsInterface(x.typ) && !types.IsInterface(y.typ) && (!comparesByScalars(x.typ) || l.layout(x.typ).Leaves > maxLeaves):
		return l.equalParts(pos, x, y)
	case !comparesByScalars(x.typ) || !comparesByScalars(y.typ):
		code := l.hostCode(pos, "a comparison of interfaces")
		code.extent = headerOnly
		code.value(x)
		code.text(" == ")
		code.value(y)
		return code.define(types.Typ[types.Bool])[0].leaves[0]
	}
	same, others := l.Bool(true), l.leaves(pos, y)
	for i, leaf := range l.leaves(pos, x) {
		same = l.Binary(ir.OpAnd, same, l.Binary(ir.OpEq, leaf, others[i]))
	}
	return same
}

// equalParts compares strings, structs and arrays a part at a time.
func (l *lowerer) equalParts(pos token.Pos, x, y ref) *ir.Value {
	if isBasic(x.typ, types.IsString) {
		return l.equalStrings(pos, x, y)
	}
	same := l.newVariable(pos, types.Typ[types.Bool], "")
	l.store(pos, same, scalars(same.typ, l.Bool(true)))
	compare := func(p, q ref) {
		l.store(pos, same, scalars(same.typ, l.All(l.leaves(pos, same)[0], l.equal(pos, l.snapshot(pos, p), l.snapshot(pos, q)))))
	}
	if fields, ok := x.typ.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if fields.Field(i).Name() != "_" {
				compare(l.field(pos, x, i), l.field(pos, y, i))
			}
		}
	} else {
		p, q := l.arrayOf(pos, x), l.arrayOf(pos, y)
		l.count(pos, p.len, func(i *ir.Value) { compare(l.element(p, i), l.element(q, i)) })
	}
	return l.leaves(pos, same)[0]
}

func comparesByScalars(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return comparesByScalars(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if field.Name() == "_" || !comparesByScalars(field.Type()) {
				return false
			}
		}
	}
	return !types.IsInterface(t) && !isBasic(t, types.IsString)
}

func (l *lowerer) arithmetic(pos token.Pos, operator token.Token, x, y ref) ref {
	op := arithmeticOps[operator]
	p, q := l.leaves(pos, x), l.leaves(pos, y)
	if isBasic(x.typ, types.IsComplex) {
		z := l.complexArithmetic(op, complexValue{p[0], p[1]}, complexValue{q[0], q[1]})
		return scalars(x.typ, z.re, z.im)
	}
	right := q[0]
	switch {
	case operator == token.AND_NOT:
		right = l.Not(right)
	case op == ir.OpShl || op == ir.OpShr:
		if right.Type.Kind == ir.KindSigned {
			l.check(pos, l.Binary(ir.OpLe, l.Zero(right.Type), right), "negative shift amount")
		}
		right = l.Convert(ir.Uint64, right)
	case (op == ir.OpDiv || op == ir.OpRem) && right.Type.IsInteger():
		l.check(pos, l.Binary(ir.OpNe, right, l.Zero(right.Type)), "integer divide by zero")
	}
	return scalars(x.typ, l.Binary(op, p[0], right))
}
