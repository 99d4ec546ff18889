package front

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"strings"
)

// source adds the text of node, with its names rewritten to mean the same in the generated file.
func (c *hostCode) source(node ast.Node) {
	l, at, literals := c.l, node.Pos(), 0
	replace := func(n ast.Node, with func()) {
		c.text(l.source(at, n.Pos()))
		with()
		at = n.End()
	}
	// variables are the operands that may be needed for more than their values.
	variables, evaluatedFrom := map[ast.Expr]bool{}, node.Pos()
	// Neither the statement's own line nor the spacing of the text says where a closure's statements are.
	startsLine := map[ast.Node]bool{}
	attribute := func(from, to token.Pos) {
		place := l.World.Fset.Position(to)
		c.text(fmt.Sprintf("%s\n//line %s:%d\n", strings.TrimRight(l.source(at, from), " \t\r\n"), place.Filename, place.Line))
		at = from
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if startsLine[n] {
			attribute(n.Pos(), l.userPos(n.Pos()))
		}
		for _, s := range statementsOf(n) {
			startsLine[s] = true
		}
		e, _ := n.(ast.Expr)
		if results, ok := l.takeEvaluated(e); ok {
			replace(n, func() { c.list(results) })
			return false
		}
		if tv := l.info.Types[e]; tv.Value != nil || tv.IsType() {
			evaluatedFrom = max(evaluatedFrom, e.End())
		} else if tv.Addressable() && !c.open && e.Pos() >= evaluatedFrom && isPartOfMemory(e, l.info) {
			replace(n, func() { c.part(e, variables[e]) })
			return false
		}
		if n != node && literals == 0 && l.isParallelFunction(e) {
			replace(n, func() { c.value(l.operand(e)) })
			return false
		}
		variables[ast.Unparen(variableOperand(n, l.info))] = true
		switch n := n.(type) {
		case *ast.FuncLit:
			c.open = true
			literals++
			ast.Inspect(n.Type, visit)
			ast.Inspect(n.Body, visit)
			literals--
			attribute(n.Body.Rbrace, l.userPos(n.Body.Rbrace))
			return false
		case *ast.ForStmt, *ast.RangeStmt:
			if l.sharesVariables(n) {
				l.cannotSpell(n.Pos(), "a loop whose iterations share its variables, as they did before Go 1.22")
			}
		case *ast.SelectorExpr:
			id, _ := n.X.(*ast.Ident)
			if pkg, imported := l.info.Uses[id].(*types.PkgName); imported {
				c.open = c.open || pkg.Imported() == types.Unsafe
				replace(n, func() { c.name(n.Sel, node, false) })
				return false
			}
		case *ast.Ident:
			replace(n, func() { c.name(n, node, literals > 0) })
		}
		return true
	}
	ast.Inspect(node, visit)
	c.text(l.source(at, node.End()))
}

func statementsOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// isParallelFunction reports whether e is a function that has par loops, which its text would lose.
func (l *lowerer) isParallelFunction(e ast.Expr) bool {
	tv := l.info.Types[e]
	return tv.IsValue() && is[*types.Signature](tv.Type) && l.reachesPar(e, l.info, map[*function]bool{})
}

// isPartOfMemory reports whether the addressable e is an element, a field or what a pointer leads to.
func isPartOfMemory(e ast.Expr, info *types.Info) bool {
	switch e := e.(type) {
	case *ast.IndexExpr, *ast.StarExpr:
		return true
	case *ast.SelectorExpr:
		return info.Selections[e] != nil
	}
	return false
}

// variableOperand returns the operand that n assigns or may take the address of, if there is one.
func variableOperand(n ast.Node, info *types.Info) ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs[0]
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SelectorExpr:
		if sel := info.Selections[n]; sel != nil && sel.Kind() == types.MethodVal {
			return n.X
		}
	}
	return nil
}

// part adds a hole for the element or field e, so that the statement is not given all that e is a part of.
func (c *hostCode) part(e ast.Expr, asVariable bool) {
	if r := c.l.operand(e); asVariable && r.addr != nil {
		c.memory(r)
	} else {
		c.value(r)
	}
}

func (c *hostCode) list(values []ref) {
	for i, v := range values {
		if i > 0 {
			c.text(", ")
		}
		c.value(v)
	}
}

// name adds an identifier from the text of within. A closure may use it long after this statement.
func (c *hostCode) name(id *ast.Ident, within ast.Node, inClosure bool) {
	l, pos := c.l, id.Pos()
	obj := l.info.ObjectOf(id)
	if fn, ok := obj.(*types.Func); ok {
		if c.open = true; l.isParallel(fn) {
			c.stmt.Note = id.Name + " is used as a value here, so its par loops run on one core"
		}
	}
	_, label := obj.(*types.Label)
	_, isTypeName := obj.(*types.TypeName)
	switch {
	case id.Name == "_" || label:
		c.text(id.Name)
	case obj != nil && obj.Parent() == nil && !isVariable(obj):
		// A field or a method.
		l.mustName(pos, obj)
		if embedded := l.info.Uses[id]; embedded != nil && embedded != obj && isLocal(embedded) && (!isDeclaredIn(within, embedded) || !l.isFreeName(id.Name)) {
			l.cannotSpell(pos, "a struct that embeds the local type "+id.Name)
		}
		c.text(id.Name)
	case isTypeName && isDeclaredIn(within, obj) && l.isFreeName(id.Name):
		// Reflection sees a type's name.
		c.text(id.Name)
	case obj == nil || isDeclaredIn(within, obj):
		// The suffix keeps it from hiding a name that a hole uses.
		c.text(id.Name + "_")
	case !isLocal(obj):
		name := l.qualified(pos, obj)
		if c.text(name); isVariable(obj) {
			c.exposeVariable(ref{typ: obj.Type(), addr: l.Variable(name)})
		}
	default:
		c.local(id, obj, inClosure)
	}
}

func isDeclaredIn(node ast.Node, obj types.Object) bool {
	return node.Pos() <= obj.Pos() && obj.Pos() < node.End()
}

func isVariable(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && !v.IsField()
}

func (c *hostCode) local(id *ast.Ident, obj types.Object, inClosure bool) {
	l := c.l
	switch obj := obj.(type) {
	case *types.TypeName:
		if generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok && generic.TypeParams().Len() > 0 {
			l.cannotSpell(id.Pos(), obj.Name()+", a generic type that is declared inside a function")
		}
		c.text(l.typeText(id.Pos(), l.concrete(obj.Type())))
	case *types.Const:
		if !isBasic(obj.Type(), types.IsUntyped) {
			c.text(l.typeText(id.Pos(), l.concrete(obj.Type())))
		}
		c.text("(" + constantText(obj.Val(), obj.Type()) + ")")
	default:
		r, ok := l.variable(obj)
		switch {
		case !ok:
			panic(alreadyRefused{})
		case r.callee != nil && r.callee.literal != nil:
			// Spelling a closure at each mention would double the text at each level of them.
			if c.closures[r.callee].typ == nil {
				c.closures[r.callee] = l.materialised(id.Pos(), r)
			}
			c.value(c.closures[r.callee])
		case r.text == "" && r.addr != nil && (inClosure || l.fn.changing[id]):
			c.memory(r)
		case r.text == "" && l.fn.changing[id]:
			// Only a loop's counter is both assigned in the source and held as a value.
			c.memory(l.frozenCopy(id.Pos(), r))
		default:
			c.value(r)
		}
	}
}

// constantText spells c exactly, as a constant of the same kind.
func constantText(c constant.Value, t types.Type) string {
	switch {
	case isBasic(t, types.IsComplex):
		part := types.Typ[types.UntypedFloat]
		return "complex(" + constantText(constant.Real(c), part) + ", " + constantText(constant.Imag(c), part) + ")"
	case isBasic(t, types.IsFloat):
		// Go's integer constants have 512 bits, and so do the mantissas of its floats.
		if rational, ok := constant.Val(c).(*big.Rat); ok && max(rational.Num().BitLen(), rational.Denom().BitLen()) >= 512 {
			return new(big.Float).SetPrec(512).SetRat(rational).Text('x', -1)
		}
		return "1.0 * " + c.ExactString()
	case t == types.Typ[types.UntypedRune]:
		return `'\x00' + ` + c.ExactString()
	}
	return c.ExactString()
}
