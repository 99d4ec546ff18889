package front

import (
	"go/ast"
	"go/types"
	"strings"
)

// hostCall spells a call that is not inlined, after the keyword "defer" or "go" if there is one.
func (l *lowerer) hostCall(e *ast.CallExpr, keyword string, target ref, args []ref) *hostCode {
	name, c := types.ExprString(e.Fun), target.callee
	if _, literal := ast.Unparen(e.Fun).(*ast.FuncLit); literal {
		name = "a function literal"
	}
	switch {
	case l.parDepth == 0:
	case c == nil || c.isDynamic():
		l.refuse(e.Pos(), "the function that "+name+" calls is not known at compile time",
			"call a named function, or a closure that compiled code makes and nothing reassigns; use a type parameter instead of an interface, or choose with a switch")
	default:
		l.refuse(e.Pos(), name+" cannot be called inside a par loop, because "+l.whyNoBody(c.fn), "write out what it does in Go, or store what it needs in a slice and call it before or after the loop")
	}
	code := l.hostCode(e.Lparen, "a call")
	code.after(keyword)
	if c != nil && keyword != "go" && l.isCompiled(c, args...) {
		code.extent = headerOnly
		code.compiledCall(l.outline(e.Pos(), c, l.arguments(e, c.signature(), args)))
		code.stmt.Callee, code.stmt.Compiled = name, true
		return code
	}
	if code.calls(c, args); c != nil {
		code.function(c)
	} else {
		code.value(target)
	}
	for _, arg := range args {
		l.requireOwnName(e.Lparen, arg.typ)
	}
	code.text("(")
	code.list(args)
	if e.Ellipsis.IsValid() {
		code.text("...")
	}
	code.text(")")
	code.stmt.Callee = name
	return code
}

// after starts a call with its keyword, which may be empty.
func (c *hostCode) after(keyword string) {
	c.text(keyword + " ")
	c.stmt.Deferred, c.open = keyword == "defer", keyword == "go"
}

func (l *lowerer) postponedCall(keyword string, e *ast.CallExpr) {
	code := l.hostCode(e.Pos(), keyword)
	if l.info.Types[e.Fun].IsBuiltin() {
		l.callsFirst(e.Args...)
		code.after(keyword)
		code.source(e)
	} else {
		target, args := l.callOperands(e)
		lower := func(c *callee) {
			target.callee = c
			code = l.hostCall(e, keyword, target, args)
		}
		if target.callee == nil {
			lower(nil)
		} else {
			l.compiledOrPlain(target.callee, args, lower)
		}
	}
	code.define()
}

// clause adds a header that declares Go variables of the given types, and a body that gets their values.
func (c *hostCode) clause(variableTypes []types.Type, header func(declared string), body func(...ref)) {
	var variables []ref
	var names []string
	for _, t := range variableTypes {
		variables = append(variables, c.variable(c.l.goName("t"), t))
		names = append(names, variables[len(variables)-1].text)
	}
	if len(names) == 0 {
		header("")
	} else {
		header(strings.Join(names, ", ") + " := ")
	}
	c.enter(variables, body)
}

func (c *hostCode) enter(variables []ref, body func(...ref)) {
	for _, v := range variables {
		c.text("\n_ = " + v.text)
	}
	c.block(func() {
		for i := range variables {
			variables[i] = c.l.takeOver(variables[i])
		}
		body(variables...)
	})
}

// hostRange lowers a range over a map, channel, string or function.
func (l *lowerer) hostRange(s *ast.RangeStmt, over ref, body func(...ref)) {
	var yielded []types.Type
	what := "a range over a function that is not known at compile time"
	switch t := l.typeOf(s.X).Underlying().(type) {
	case *types.Map:
		what, yielded = "a map", []types.Type{t.Key(), t.Elem()}
	case *types.Chan:
		what, yielded = "a channel receive", []types.Type{t.Elem()}
	case *types.Signature:
		yielded = tupleTypes(t.Params().At(0).Type().Underlying().(*types.Signature).Params())
	default:
		what, yielded = "a range over a string's runes", []types.Type{types.Typ[types.Int], types.Typ[types.Rune]}
	}
	code := l.hostCode(s.X.Pos(), what)
	code.clause(yielded, func(declared string) {
		code.text("for " + declared + "range ")
		code.value(over)
		code.text(" {")
	}, body)
	code.text("}")
	code.define()
}

func (l *lowerer) hostTypeSwitch(s *ast.TypeSwitchStmt, subject ref) {
	code, name := l.hostCode(s.Pos(), "a type switch"), l.goName("t")
	code.text("switch " + name + " := ")
	code.value(subject)
	code.text(".(type) {\n")
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		header := "default"
		for i, t := range clause.List {
			if i == 0 {
				header = "case "
			} else {
				header += ", "
			}
			if l.info.Types[t].IsNil() {
				header += "nil"
			} else {
				header += l.typeText(t.Pos(), l.typeOf(t))
			}
		}
		code.text(header + ":\n_ = " + name)
		var variables []ref
		obj := l.info.Implicits[clause]
		if obj != nil {
			variables = append(variables, code.variable(name, l.concrete(obj.Type())))
		}
		code.enter(variables, func(values ...ref) {
			if obj != nil {
				l.bind(obj, values[0])
			}
			l.statements(clause.Body)
		})
	}
	code.text("}")
	code.define()
}

func (l *lowerer) selectStatement(s *ast.SelectStmt) {
	code := l.hostCode(s.Pos(), "a channel")
	code.text("select {\n")
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		var targets []ast.Expr
		var received []types.Type
		header := func(string) { code.text("default:") }
		receive := func(e ast.Expr) {
			channel := l.value(ast.Unparen(e).(*ast.UnaryExpr).X)
			received = []types.Type{elem(channel.typ), types.Typ[types.Bool]}
			header = func(declared string) {
				code.text("case " + declared + "<-")
				code.value(channel)
				code.text(":")
			}
		}
		switch comm := clause.Comm.(type) {
		case *ast.ExprStmt:
			receive(comm.X)
		case *ast.AssignStmt:
			targets = comm.Lhs
			receive(comm.Rhs[0])
		case *ast.SendStmt:
			l.callsFirst(comm.Chan, comm.Value)
			header = func(string) {
				code.text("case ")
				code.source(comm)
				code.text(":")
			}
		}
		code.clause(received, header, func(values ...ref) {
			l.callsFirst(targets...)
			l.assign(clause.Pos(), targets, func() []ref { return values })
			l.statements(clause.Body)
		})
	}
	code.text("}")
	code.define()
}
