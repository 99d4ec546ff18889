package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A hostCode builds a Go statement: source text with holes for what the IR holds.
// A hole is a typed view of memory, so values are first copied into variables of their own.
type hostCode struct {
	l    *lowerer
	stmt *ir.Go
	// extent applies to the holes that are added while it is set.
	extent extent
	// open is set if the statement may reach memory that is not in its Touches.
	open         bool
	callsLibrary bool
	// prints is set for a call that only formats its arguments.
	prints bool
	// closures holds the variables that were made for those which its text mentions.
	closures map[*callee]ref
}

var kernelAdvice = map[string]string{
	"a map":             "number the keys before the loop, and index a slice",
	"a channel":         "store each iteration's result in a slice, and send after the loop",
	"a channel receive": "receive into a slice before the loop",
	"append":            "count first, turn the counts into offsets with par.Scan, and fill a slice of the full size",
	"defer":             "write the deferred statements at the end of the iteration",
	"go":                "use an inner par loop",
}

// hostCode starts a statement for what, or refuses it where only the IR will do.
func (l *lowerer) hostCode(pos token.Pos, what string) *hostCode {
	if l.parDepth > 0 || l.trying {
		advice := kernelAdvice[what]
		if advice == "" {
			advice = "do it before or after the loop, and pass the data in slices"
		}
		l.refuse(pos, what+" cannot be used inside a par loop", advice)
	}
	return &hostCode{l: l, closures: map[*callee]ref{}, stmt: &ir.Go{Pos: l.userPos(pos)}}
}

// verbatim evaluates e as Go source.
func (l *lowerer) verbatim(e ast.Expr, what string) []ref {
	code := l.hostCode(e.Pos(), what)
	code.source(e)
	if call, ok := e.(*ast.CallExpr); ok {
		code.stmt.Callee = types.ExprString(call.Fun)
		// What is given to panic gets formatted.
		code.open = code.open || code.stmt.Callee == "panic" && l.hasUserMethods(l.typeOf(call.Args[0]))
	}
	return code.define(tupleTypes(l.typeOf(e))...)
}

func (l *lowerer) verbatimStatement(s ast.Stmt, what string) {
	code := l.hostCode(s.Pos(), what)
	code.source(s)
	code.define()
}

func (c *hostCode) text(s string) { c.stmt.Parts = append(c.stmt.Parts, ir.Part{Text: s}) }

func (c *hostCode) scalar(v *ir.Value) { c.stmt.Parts = append(c.stmt.Parts, ir.Part{Value: v}) }

// block adds the statements that lower emits.
func (c *hostCode) block(lower func()) {
	c.stmt.Parts = append(c.stmt.Parts, ir.Part{Body: new(c.l.nested(lower))})
}

// variable declares a Go variable of the statement, for the caller to spell out.
func (c *hostCode) variable(name string, t types.Type) ref {
	addr := c.l.Leaf(ir.OpVariable, ir.Pointer, name)
	c.stmt.Defines = append(c.stmt.Defines, addr)
	return ref{typ: types.Default(t), addr: addr, text: name}
}

// define emits the statement, which is an expression if it has results, and returns those.
func (c *hostCode) define(resultTypes ...types.Type) []ref {
	var results []ref
	var names []string
	for i, t := range resultTypes {
		results = append(results, c.variable(c.l.goName("t"), t))
		names = append(names, results[i].text)
		if c.text("\n_ = " + names[i]); c.stmt.Compiled && !c.l.canSpell(t) {
			// The variable has a mirror's type.
			results[i].text = ""
		}
	}
	if len(names) > 0 {
		c.stmt.Parts = append([]ir.Part{{Text: strings.Join(names, ", ") + " := "}}, c.stmt.Parts...)
	}
	c.settle()
	c.l.emit(c.stmt)
	for i := range results {
		results[i] = c.l.takeOver(results[i])
	}
	c.noteLibraryErrors(results)
	return results
}

// memory adds a hole for the variable r itself.
func (c *hostCode) memory(r ref) {
	r = c.l.filled(c.stmt.Pos, r)
	c.exposeVariable(r)
	c.view(r)
}

func (c *hostCode) view(r ref) {
	if !c.l.canSpell(r.typ) && c.l.canView(r.typ) {
		c.text("(*" + c.l.Runtime() + ".Like(" + c.l.nilPointerTo(r.typ) + ", ")
	} else {
		c.text("(*(*" + c.l.typeText(c.stmt.Pos, r.typ) + ")(")
	}
	c.scalar(r.addr)
	c.text("))")
}

// value adds a hole for what r holds now.
func (c *hostCode) value(r ref) {
	l, pos := c.l, c.stmt.Pos
	if r.boxed != nil {
		r = l.materialised(pos, r)
	}
	if r.text != "" && isVariableRef(r) {
		c.exposeVariable(r)
	} else {
		c.expose(r)
	}
	switch {
	case r.text != "":
		c.text(r.text)
	case isNil(r.typ):
		c.text("nil")
	case r.callee != nil && !l.canSpell(r.typ) && r.typ == r.typ.Underlying():
		c.function(r.callee)
	case r.callee != nil:
		c.text("(" + l.typeText(pos, r.typ) + ")(")
		c.function(r.callee)
		c.text(")")
	case isStandIn(r.typ) || !l.canSpell(r.typ):
		// A stand-in's constraint may allow no conversion.
		c.view(l.frozenCopy(pos, r))
	case len(r.leaves) == 2 && r.leaves[0].Op == ir.OpText && r.leaves[1].Is(int64(len(r.leaves[0].Name))):
		// go vet wants to see a format as a constant.
		c.text(fmt.Sprintf("%s(%q)", l.typeText(pos, r.typ), r.leaves[0].Name))
	case l.layout(r.typ).IsScalar() && (is[*types.Basic](r.typ) || isPointer(r.typ)):
		c.text("(" + l.typeText(pos, r.typ) + ")(")
		c.scalar(l.leaves(pos, r)[0])
		c.text(")")
	default:
		c.view(l.frozenCopy(pos, r))
	}
}

// function spells a function that was known at compile time.
func (c *hostCode) function(f *callee) {
	c.l.compiledOrPlain(f, nil, func(f *callee) {
		if c.l.isCompiled(f) && (f.literal == nil || c.l.leadsToPar(f) || !c.l.canCopy(f)) {
			c.compiledValue(f)
		} else {
			c.plainFunction(f)
		}
	})
}

func (c *hostCode) plainFunction(f *callee) {
	l, pos := c.l, f.expr.Pos()
	if f.plain != "" {
		c.stmt.Note = f.plain
	} else if l.leadsToPar(f) {
		c.stmt.Note = types.ExprString(f.expr) + " is used as a value here, so its loop runs on one core"
	}
	switch {
	case f.yield != nil:
		l.refuseBodyAsValue(pos)
	case f.span != nil:
		c.text(l.Import(ir.ParPath, "par") + ".Range(")
		c.list(f.span[:])
		c.text(")")
	case f.literal != nil || f.unbound:
		current := l.frame
		l.frame = f.frame
		c.source(f.expr)
		l.frame = current
	case f.receiver != nil:
		l.mustName(pos, f.fn)
		c.value(*f.receiver)
		c.text("." + f.fn.Name())
	default:
		var args []string
		for _, arg := range f.typeArgs {
			args = append(args, l.typeText(pos, arg))
		}
		c.text(l.qualified(pos, f.fn))
		if len(args) > 0 {
			c.text("[" + strings.Join(args, ", ") + "]")
		}
	}
}
