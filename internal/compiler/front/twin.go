package front

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// twinLocals are the names that a twin's own code uses.
var twinLocals = []string{"ctx", "dev", "call", "err"}

// A twin is FOn, which brackets the compiled body of F with the start and end of a call.
type twin struct {
	*lowerer
	fn *types.Func
	// params are F's type parameters, and spelled are types that are spelled as the twin's own are.
	params  []*types.TypeParam
	spelled []types.Type
	// inputs hold the receiver and the parameters, and outputs receive the results.
	inputs, outputs []ref
}

func (l *lowerer) twin(e entry) {
	l.requireWellTyped(l.functionOf(e.fn))
	l.entry, l.contract = e.fn, e.contract
	t := &twin{lowerer: l, fn: e.fn, params: typeParameters(e.fn)}
	if e.isMain {
		t.mainHook()
		return
	}
	l.requireFreeName(e.fn)
	header, run := t.header(), ""
	if len(t.params) == 0 {
		run = t.mention() + t.run(nil)
	} else {
		run = t.instanceSwitch()
	}
	l.Decls = append(l.Decls, fmt.Sprintf(`// %[1]sOn runs %[1]s on a device. What would panic in %[1]s is returned as an error.
%[2]s {
if err = %[5]s; err != nil {
return
}
call, err := %[3]s.Begin(ctx, dev, &_sinterModule, %[6]q)
if err != nil {
return
}
defer call.End(&err)
%[4]s
return
}`, e.fn.Name(), header, l.Runtime(), run, l.freshnessCheck(e), l.displayName(&callee{fn: e.fn})))
}

// mention keeps linters from calling F unused where only its twin is called. Some builds may lack F, and must still compile the twin.
func (t *twin) mention() string {
	if t.Constrained(t.fn.Pos()) {
		return ""
	} else if t.fn.Signature().Recv() != nil {
		return "if false {\n_ = " + t.inputs[0].text + "." + t.fn.Name() + "\n}\n"
	}
	return "_ = " + t.fn.Name() + "\n"
}

func (l *lowerer) requireFreeName(fn *types.Func) {
	name := fn.Name() + "On"
	clash := l.pkg.Types.Scope().Lookup(name)
	if recv := fn.Signature().Recv(); recv != nil {
		var path []int
		if clash, path, _ = types.LookupFieldOrMethod(recv.Type(), true, l.pkg.Types, name); len(path) > 1 {
			clash = nil
		}
	}
	if clash != nil {
		l.refuse(clash.Pos(), name+" is the name of "+fn.Name()+"'s twin", "rename one of them")
	}
}

// ownName returns the user's name for something that the twin declares, unless that would hide one that its code needs.
func (t *twin) ownName(name, role string) string {
	_, imported := t.Paths[name]
	if name == "" || strings.HasPrefix(name, "_") || slices.Contains(twinLocals, name) || imported {
		return t.goName(role)
	}
	return name
}

func (t *twin) header() string {
	sig, pos, rt := t.fn.Signature(), t.fn.Pos(), t.Runtime()
	params := []string{"ctx " + t.Import("context", "context") + ".Context", "dev *" + t.Import(ir.ModulePath, "sinter") + ".Device"}
	for _, param := range t.params {
		t.spelled = append(t.spelled, pseudoType(t.ownName(param.Obj().Name(), "P"), param.Underlying()))
	}
	sig = substitute(sig, t.params, t.spelled).(*types.Signature)
	declare := func(v *types.Var, role string, list *[]ref) string {
		name := t.ownName(v.Name(), role)
		if len(t.params) > 0 && t.pkg.Types.Scope().Lookup(name) != nil || name == rt {
			// It would hide a type of an instance.
			name = t.goName(role)
		}
		*list = append(*list, ref{typ: v.Type(), text: name})
		return name + " "
	}
	receiver, typeParams := "", ""
	if recv := t.fn.Signature().Recv(); recv != nil {
		name := declare(recv, "receiver", &t.inputs)
		t.inputs[0].typ = substitute(recv.Type(), t.params, t.spelled)
		receiver = "(" + name + t.typeText(pos, t.inputs[0].typ) + ") "
	} else if len(t.params) > 0 {
		for i, param := range t.params {
			typeParams += t.spelled[i].String() + " " + t.typeText(pos, substitute(param.Constraint(), t.params, t.spelled)) + ","
		}
		typeParams = "[" + typeParams + "]"
	}
	for i := range sig.Params().Len() {
		params = append(params, declare(sig.Params().At(i), "arg", &t.inputs)+t.parameterText(pos, sig, i))
	}
	var results []string
	for i := range sig.Results().Len() {
		if result := sig.Results().At(i); i == sig.Results().Len()-1 && types.Identical(result.Type(), types.Universe.Lookup("error").Type()) {
			t.outputs = append(t.outputs, ref{typ: result.Type(), text: "err"})
		} else {
			results = append(results, declare(result, "result", &t.outputs)+t.typeText(pos, result.Type()))
		}
	}
	return fmt.Sprintf("func %s%sOn%s(%s) (%s)", receiver, t.fn.Name(), typeParams, strings.Join(params, ", "), strings.Join(append(results, "err error"), ", "))
}

// run compiles F, or an instance of it, and returns the statement that calls that.
func (t *twin) run(in *instance) string {
	t.instance = in
	defer func() { t.instance = nil }()
	pos, c := t.fn.Pos(), &callee{fn: t.fn}
	if in != nil {
		c.typeArgs = in.typeArgs
		t.trace.choose(t.fn, slices.Concat(in.typeArgs, in.witnesses))
	}
	// The twin's variables are viewed as the instance's types, which the test before it has found them to be.
	inInstance := func(v ref) ref {
		if in == nil {
			return v
		}
		viewed := ref{text: v.text, typ: mapType(v.typ, func(part types.Type) types.Type {
			if i := slices.Index(t.spelled, part); i >= 0 {
				return in.typeArgs[i]
			}
			return nil
		})}
		if in.declared == "" && !types.Identical(viewed.typ, v.typ) {
			viewed.text = fmt.Sprintf("*%s.As[%s](&%s)", t.Runtime(), t.typeText(pos, viewed.typ), v.text)
		}
		return viewed
	}
	var args []ref
	for _, input := range t.inputs {
		args = append(args, inInstance(input))
	}
	if t.fn.Signature().Recv() != nil {
		c.receiver, args = &args[0], args[1:]
	}
	var name string
	var passed []ref
	t.compilingClosuresIfRefused(func() { name, passed = t.outlineEntry(new(*c), args) })
	if base, _, generic := strings.Cut(name, "["); generic {
		name = base + "[" + typeList(t.spelled) + "]"
	}
	var assigned, operands []string
	for _, output := range t.outputs {
		assigned = append(assigned, inInstance(output).text)
	}
	for _, arg := range passed {
		operands = append(operands, arg.text)
	}
	call := name + "(call, " + strings.Join(operands, ", ") + ")"
	return strings.TrimPrefix(strings.Join(assigned, ", ")+" = "+call, " = ")
}

// outlineEntry is outline for the entry point, which runs as plain Go if its host code cannot be spelled.
func (t *twin) outlineEntry(c *callee, args []ref) (name string, passed []ref) {
	t.position = position{frame: &frame{}, block: new(ir.Block)}
	defer func() { t.position, t.localTypes = position{}, nil }()
	c.plain = t.unless(unspellable, func() {
		first := len(t.Funcs)
		name, passed = t.outline(c.pos(), c, args)
		t.declareLocalTypes(first)
	})
	if c.plain != "" {
		c.expr = t.functionOf(c.fn).decl.Name
		return t.outline(c.pos(), c, args)
	}
	return name, passed
}

// instanceSwitch compiles the instances of a generic F, and returns the statement that picks one.
// A guess that is refused is left out, unless all are.
func (t *twin) instanceSwitch() string {
	report, instances := t.report, t.instances(t.fn)
	var cases []string
	var dropped []diag.Refusal
	for _, in := range instances {
		if in.guessed {
			t.report = &diag.Report{Fset: report.Fset, Dir: report.Dir}
		}
		funcs := len(t.Funcs)
		t.collecting(func() {
			if run := t.run(in); t.report == report || len(t.report.Refusals) == 0 {
				cases = append(cases, "case "+t.test(in)+":\n"+run+"\n")
			}
		})
		if t.report != report && len(t.report.Refusals) > 0 {
			t.dropFuncs(funcs)
			dropped = append(dropped, t.report.Refusals...)
		}
		t.report = report
	}
	if len(cases) == 0 {
		for _, refusal := range dropped {
			report.Refuse(refusal)
		}
	}
	var names []string
	for _, param := range t.spelled {
		names = append(names, fmt.Sprintf("%s.TypeName[%s]()", t.Runtime(), param))
	}
	return fmt.Sprintf("switch {\n%sdefault:\nerr = %s.NoInstance(%q, %s)\n}", strings.Join(cases, ""), t.Runtime(), t.displayName(&callee{fn: t.fn}), strings.Join(names, ", "))
}

// test spells the condition for an instance to serve the twin's type arguments.
func (t *twin) test(in *instance) string {
	var tests []string
	for i, arg := range in.typeArgs {
		relation := "Identical"
		if isStandIn(arg) {
			relation, arg = "SameUnderlying", mapType(in.witnesses[i], func(part types.Type) types.Type {
				if param, ok := part.(*types.TypeParam); ok {
					return t.spelled[param.Index()]
				}
				return nil
			})
			if isOpen(t.params[i]) {
				relation = "SameLayout"
			}
		}
		tests = append(tests, fmt.Sprintf("%s.%s[%s, %s]()", t.Runtime(), relation, t.spelled[i], t.typeText(token.NoPos, arg)))
	}
	return strings.Join(tests, " && ")
}
