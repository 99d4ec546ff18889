package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file compiles a function on its own, to be called from host code: an entry point, one that recurses or
// defers, or one that is used as a value. It is specialised for the functions and interfaces among its arguments
// that are known at compile time. The run-time parts of those, and of a closure, become its parameters.

// maxSpecialisation bounds the description of a call, which grows without end if a recursion wraps its closures.
const maxSpecialisation = 2000

// An outlined function has a name, and is the one at index in the program's.
type outlined struct {
	name  string
	index int
}

// outline returns the name of the host function that calls c with args, and what to pass it after the *rt.Call.
// The arguments have the parameters' types. Those of its results that cannot be spelled here come back as mirrors.
func (l *lowerer) outline(pos token.Pos, c *callee, args []ref) (name string, passed []ref) {
	operands := append([]ref{{callee: c}}, args...)
	var key strings.Builder
	fmt.Fprintf(&key, "%t %t %p %v", l.contract, l.recovers, l.instance, l.choice)
	for _, operand := range operands {
		l.rebound(operand, &key, func(part ref) ref {
			if isVariableRef(part) {
				part = scalars(types.Typ[types.UnsafePointer], part.addr)
			}
			passed = append(passed, l.spellable(part))
			return part
		})
	}
	if key.Len() > maxSpecialisation && slices.ContainsFunc(args, ref.isKnown) {
		stored := make([]ref, len(args))
		for i, arg := range args {
			stored[i] = l.materialised(pos, arg)
		}
		return l.outline(pos, c, stored)
	}
	known, ok := l.outlined[key.String()]
	if !ok {
		known = outlined{l.goName("sinter") + c.name(), len(l.Funcs)}
		l.outlined[key.String()] = known
		l.hostFunction(pos, known.name, operands)
	}
	return known.name + l.instance.arguments(), passed
}

// specialisation describes what is known of a call at compile time.
func (l *lowerer) specialisation(c *callee, args []ref) string {
	var key strings.Builder
	for _, operand := range append([]ref{{callee: c}}, args...) {
		if operand.isKnown() || operand.contents != nil {
			l.rebound(operand, &key, func(part ref) ref { return part })
		}
	}
	return key.String()
}

func isVariableRef(r ref) bool { return r.addr != nil && !r.frozen }

// rebound returns r with each of its run-time parts replaced, and writes all that is known of it to key.
func (l *lowerer) rebound(r ref, key *strings.Builder, replace func(ref) ref) ref {
	inner := func(r ref) ref { return l.rebound(r, key, replace) }
	key.WriteString("(")
	defer key.WriteString(")")
	switch {
	case r.boxed != nil:
		return ref{typ: r.typ, boxed: new(inner(*r.boxed))}
	case r.contents != nil:
		known := &contents{parts: map[int64]ref{}, hollow: r.contents.hollow}
		for _, i := range slices.Sorted(maps.Keys(r.contents.parts)) {
			fmt.Fprint(key, i, known.hollow)
			known.parts[i] = inner(r.contents.parts[i])
		}
		if r.addr == nil && r.leaves == nil {
			return r.with(known)
		}
		return inner(r.bare()).with(known)
	case r.callee == nil:
		fmt.Fprint(key, isVariableRef(r), l.typeKey(r.typ))
		return replace(r)
	case r.callee.yield != nil:
		fmt.Fprint(key, r.callee.pos())
		return replace(r)
	}
	c := *r.callee
	fmt.Fprint(key, c.key(l), c.promoted, c.unbound, c.plain != "")
	if c.receiver != nil {
		c.receiver = new(inner(*c.receiver))
	}
	if c.span != nil {
		c.span = &[2]ref{inner(c.span[0]), inner(c.span[1])}
	}
	if written := c.frame; c.literal != nil {
		c.frame = &frame{fn: written.fn, info: written.info, typeArgs: written.typeArgs, vars: map[types.Object]ref{}, evaluated: map[ast.Expr][]ref{}}
		for obj, captured := range r.callee.captures() {
			c.frame.vars[obj] = inner(captured)
		}
	}
	return ref{typ: r.typ, callee: &c}
}

// dropFuncs forgets all but the first n host functions.
func (l *lowerer) dropFuncs(n int) {
	l.Funcs = l.Funcs[:n]
	l.forgetOutlined(n)
}

// forgetOutlined keeps later calls from sharing any but the first n host functions.
func (l *lowerer) forgetOutlined(n int) {
	maps.DeleteFunc(l.outlined, func(_ string, o outlined) bool { return o.index >= n })
}

func (l *lowerer) hostFunction(pos token.Pos, name string, operands []ref) {
	caller, emitted := l.position, l.emitted
	defer func() { l.position, l.emitted = caller, emitted }()
	f := &ir.Func{Contract: l.contract, Choice: l.choice}
	l.position, l.emitted = position{prologue: &f.Body, recovers: caller.recovers, avoidable: caller.avoidable & (privateName | unspellable)}, 0
	l.Funcs = append(l.Funcs, f)

	params, results := []string{"_call *" + l.Runtime() + ".Call"}, []string{}
	goVariable := func(t types.Type, list *[]string) ref {
		spelled := l.spellableType(t)
		name := l.goName("p")
		*list = append(*list, name+" "+l.typeText(pos, spelled))
		r := ref{typ: t, addr: l.Variable(name)}
		if spelled == t {
			r.text = name
		}
		return r
	}
	body := l.nested(func() {
		// The parameters are read in the callee's frame, which needs them first.
		l.frame = &frame{}
		var own []ref
		for _, operand := range operands {
			own = append(own, l.rebound(operand, new(strings.Builder), func(part ref) ref {
				if isVariableRef(part) {
					return ref{typ: part.typ, addr: l.takeOver(goVariable(types.Typ[types.UnsafePointer], &params)).leaves[0]}
				}
				return l.takeOver(goVariable(part.typ, &params))
			}))
		}
		c := own[0].callee
		l.frame = nil
		frame, sig := l.newFrame(c, token.NoPos)
		l.frame = frame
		f.Name, f.Pos = l.displayName(c), c.pos()
		l.recovers = l.recovers || c.plain == "" && l.defersRecover(frame)
		f.Recovers = l.recovers
		var returned []ref
		for result := range sig.Results().Variables() {
			returned = append(returned, goVariable(l.concrete(result.Type()), &results))
		}
		if c.plain != "" {
			l.runPlain(c, own[1:], returned)
			return
		}
		l.bindParameters(c, sig, own[1:])
		// Deferred code works on the real results. Otherwise they are ordinary variables until the end.
		if contains[*ast.DeferStmt](frame.body) {
			f.End = frame.body.Rbrace
			l.runBody(sig, returned)
			return
		}
		for i, result := range l.runBody(sig, l.newResults(sig)) {
			l.store(frame.body.End(), returned[i], result)
		}
	})
	f.Body = append(f.Body, body...)
	f.Header = fmt.Sprintf("func %s%s(%s) (%s)", name, l.instance.parameters(), strings.Join(params, ", "), strings.Join(results, ", "))
}

// runPlain lowers the body of a host function that only calls c.
func (l *lowerer) runPlain(c *callee, args, returned []ref) {
	code := l.hostCode(c.pos(), "a call")
	code.open, code.stmt.Callee = true, c.name()
	code.plainFunction(c)
	code.text("(")
	if code.list(args); c.signature().Variadic() {
		code.text("...")
	}
	code.text(")")
	for i, result := range code.define(tupleTypes(c.signature().Results())...) {
		l.store(c.pos(), returned[i], result)
	}
}

func (l *lowerer) displayName(c *callee) string {
	if c.literal != nil {
		return "literal in " + c.frame.fn.decl.Name.Name
	}
	name := c.fn.Name()
	if recv := c.fn.Signature().Recv(); recv != nil {
		name = namedBehind(recv.Type()).Obj().Name() + "." + name
	}
	if len(c.typeArgs) > 0 {
		name += "[" + describeTypes(c.typeArgs) + "]"
	}
	return name
}

// compiledValue spells a function value that runs f on the device, in a call of its own, whoever calls it and whenever.
func (c *hostCode) compiledValue(f *callee) {
	l, pos := c.l, f.expr.Pos()
	sig := f.signature()
	var args []ref
	var params, results []string
	for i := range sig.Params().Len() {
		args = append(args, ref{typ: sig.Params().At(i).Type(), text: l.goName("p")})
		params = append(params, args[i].text+" "+l.parameterText(pos, sig, i))
	}
	for result := range sig.Results().Variables() {
		results = append(results, l.typeText(pos, result.Type()))
	}
	name, passed := l.outline(pos, f, args)
	header := fmt.Sprintf("func(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", "))
	c.open = true
	c.text(fmt.Sprintf("func(_parent *%[1]s.Parent) %[2]s { return %[2]s {\n_call := _parent.Fork()\ndefer _call.Join()\n", l.Runtime(), header))
	if len(results) > 0 {
		c.text("return ")
	}
	c.compiledCall(name, passed)
	c.text("\n}}(_call.AsParent())")
}

func (c *hostCode) compiledCall(name string, passed []ref) {
	c.text(name + "(_call, ")
	c.list(passed)
	c.text(")")
}
