package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers panic to a check that fails. A kernel reports only numbers, from which generated Go builds the panic's value.

// maxPanicValues is the most numbers that a kernel can report.
const maxPanicValues = 8

// formatters are the functions whose calls in a kernel wait until it has panicked.
var formatters = []string{"fmt.Sprintf", "fmt.Sprint", "fmt.Sprintln", "fmt.Errorf", "errors.New", "strconv.Itoa"}

// A message is a string or an error that only a panic can use: a call of a formatter or, if that is nil, strings joined.
type message struct {
	formatter *types.Func
	operands  []ref
	pos       token.Pos
}

// postponedMessage returns what a call of a formatter will, if its operands are at hand.
func (l *lowerer) postponedMessage(e *ast.CallExpr, formatter *types.Func, args []ref) ref {
	if e.Ellipsis.IsValid() {
		args = append(slices.Clone(args[:len(args)-1]), l.spread(e.Pos(), args[len(args)-1])...)
	}
	return ref{typ: l.typeOf(e), message: &message{formatter, args, e.Pos()}}
}

// spread returns the elements of a variadic argument.
func (l *lowerer) spread(pos token.Pos, slice ref) (elements []ref) {
	if isNil(slice.typ) {
		return nil
	}
	n := l.length(pos, slice, false)
	if !n.IsConst() || n.Int() > 0 && slice.contents == nil {
		l.refuse(pos, "the operands of this message are not known at compile time", "list them in the call, or pass them on unchanged from a variadic parameter")
	}
	for i := range n.Int() {
		elements = append(elements, l.snapshot(pos, l.elementOf(pos, slice, l.arrayOf(pos, slice.bare()), l.Int(i))))
	}
	return elements
}

func (l *lowerer) refuseMessage(m *message) {
	what := "joining strings"
	if m.formatter != nil {
		what = m.formatter.FullName()
	}
	l.refuse(m.pos, "inside a par loop, "+what+" can only make the value of a panic",
		"pass the result straight to panic, or store the numbers in a slice and make the text after the loop")
}

// panicAsCheck reports whether it could lower e. On the host it leaves to Go whatever might run the user's code.
func (l *lowerer) panicAsCheck(e *ast.CallExpr) bool {
	pos, arg := e.Pos(), ast.Unparen(e.Args[0])
	if words := libraryPanics[types.ExprString(arg)]; words != "" && l.fn.pkg.PkgPath == "math/bits" {
		l.check(pos, l.Bool(false), words)
		return true
	}
	call, _ := arg.(*ast.CallExpr)
	switch {
	case l.parDepth > 0 || l.info.Types[arg].Value != nil && l.isPlainOperand(arg):
		l.raise(pos, l.value(e.Args[0]))
	case call != nil && l.isPlainSprintf(call):
		l.raise(pos, l.postponedMessage(call, typeutil.StaticCallee(l.info, call), l.values(call.Args)))
	default:
		return false
	}
	return true
}

func (l *lowerer) isPlainSprintf(call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(l.info, call)
	return fn != nil && fn.FullName() == "fmt.Sprintf" && len(call.Args) <= 1+maxPanicValues &&
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !l.isPlainOperand(arg) })
}

// isPlainOperand reports whether e is a real number, a bool or a constant string, of a type without methods.
func (l *lowerer) isPlainOperand(e ast.Expr) bool {
	t := l.typeOf(e)
	simple := isBasic(t, types.IsBoolean|types.IsInteger|types.IsFloat) || isBasic(t, types.IsString) && l.info.Types[e].Value != nil
	return simple && types.NewMethodSet(t).Len() == 0
}

func (l *lowerer) raise(pos token.Pos, value ref) {
	p := &panicValue{lowerer: l, check: &ir.Check{Cond: l.Bool(false), Pos: l.userPos(pos)}}
	p.check.Panic = p.spell(pos, value)
	if n := len(p.check.Values); n > maxPanicValues {
		l.refuse(pos, fmt.Sprintf("this panic shows %d numbers, and one inside a par loop can show %d", n, maxPanicValues), "leave some out")
	}
	if p.needsHostFunction {
		p.moveToHostFunction(pos)
	}
	l.emit(p.check)
}

// A panicValue spells what a check panics with.
type panicValue struct {
	*lowerer
	check *ir.Check
	// needsHostFunction is set once it has a type that may mean nothing in the table of checks.
	needsHostFunction bool
}

func (p *panicValue) moveToHostFunction(pos token.Pos) {
	inKernel, name := p.position, p.goName("panic")
	defer func() { p.position = inKernel }()
	p.block, p.parDepth, p.trying = p.prologue, 0, false
	code := p.hostCode(pos, "a panic")
	code.stmt.Silent = true
	code.text(fmt.Sprintf("_call.DefinePanic(%q, func(%s []interface{}) interface{} { return %s })", name, ir.PanicValues, p.check.Panic))
	code.define()
	p.check.Panic = fmt.Sprintf("%s.DefinedPanic(%q, %s)", p.Runtime(), name, ir.PanicValues)
}

// spell returns the Go expression for v, and adds the numbers that it needs to the check's.
func (p *panicValue) spell(pos token.Pos, v ref) string {
	t := v.typ
	text, isConstant := constantString(v)
	p.needsHostFunction = p.needsHostFunction || hasStandIn(t) || mentions(t, isLocalType)
	switch {
	case v.boxed != nil:
		return p.spell(pos, *v.boxed)
	case v.message != nil && types.IsInterface(t):
		return p.spellMessage(v.message)
	case v.packageVariable != nil && !isConstant && p.layout(t).HasPointers && p.canName(v.packageVariable):
		return p.qualified(pos, v.packageVariable)
	case !p.canSpell(t.Underlying()):
	case isStandIn(t) || !p.canSpell(t):
		if v.typ = t.Underlying(); !p.canView(t) {
			return p.spell(pos, v)
		}
		return fmt.Sprintf("%s.Retyped(%s, %s)", p.Runtime(), p.nilPointerTo(t), p.spell(pos, v))
	case v.message != nil:
		return p.typeText(pos, t) + "(" + p.spellMessage(v.message) + ")"
	case isConstant:
		// go vet would check a constant format, though it may not have seen the user's.
		return fmt.Sprintf("%s(%s.Dynamic(%q))", p.typeText(pos, t), p.Runtime(), text)
	case isBasic(t, types.IsNumeric|types.IsBoolean):
		var numbers []string
		for _, leaf := range p.leaves(pos, v) {
			numbers = append(numbers, p.check.Report(leaf))
		}
		if len(numbers) == 2 {
			numbers = []string{"complex(" + strings.Join(numbers, ", ") + ")"}
		}
		return p.typeText(pos, t) + "(" + numbers[0] + ")"
	case is[*types.Struct](t) || is[*types.Array](t) && p.layout(t).Leaves <= maxLeaves:
		return p.typeText(pos, t) + "{" + strings.Join(p.spellParts(pos, v), ", ") + "}"
	}
	p.refuse(pos, "a panic inside a par loop cannot show this "+describeTypes([]types.Type{t}),
		"show numbers, structs and arrays of them, constant strings or a package variable, such as an error; for anything else, show its index")
	return ""
}

func (p *panicValue) spellParts(pos token.Pos, v ref) (parts []string) {
	if fields, ok := v.typ.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if name := fields.Field(i).Name(); name != "_" {
				parts = append(parts, name+": "+p.spell(pos, p.snapshot(pos, p.field(pos, v, i))))
			}
		}
		return parts
	}
	a := p.arrayOf(pos, v)
	for i := range a.len.Int() {
		parts = append(parts, p.spell(pos, p.element(a, p.Int(i))))
	}
	return parts
}

func (p *panicValue) spellMessage(m *message) string {
	var operands []string
	for _, operand := range m.operands {
		operands = append(operands, p.spell(m.pos, operand))
	}
	if m.formatter == nil {
		return strings.Join(operands, " + ")
	}
	if sig := m.formatter.Signature(); sig.Variadic() {
		fixed := sig.Params().Len() - 1
		operands = append(operands[:fixed], "[]interface{}{"+strings.Join(operands[fixed:], ", ")+"}...")
	}
	return p.qualified(m.pos, m.formatter) + "(" + strings.Join(operands, ", ") + ")"
}

func constantString(r ref) (text string, ok bool) {
	if len(r.leaves) == 2 && isBasic(r.typ, types.IsString) && r.leaves[0].Op == ir.OpText && r.leaves[1].Is(int64(len(r.leaves[0].Name))) {
		return r.leaves[0].Name, true
	}
	return "", false
}
