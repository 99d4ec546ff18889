// Package front turns Go source into IR.
//
// It builds naive code and leaves the tidying to the passes: every variable that changes lives in
// memory, every call that leads to a par loop is inlined, and every index is checked. Outside par
// loops, whatever the IR does not model is carried as Go source (see verbatim.go). Inside them it is refused.
package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
)

// A lowerer compiles one package.
type lowerer struct {
	*World
	*ir.Program
	pkg    *packages.Package
	report *diag.Report

	layouts  map[types.Type]*ir.Type
	names    int
	linked   map[*types.Var]string
	outlined map[string]outlined
	aliases  map[*types.Named]types.Object
	// inferrers names the functions that infer types from witnesses, by the rest of their declarations.
	inferrers map[string]string
	// localTypes are those of the current entry point, each after those that it mentions, and defining those still being spelled.
	localTypes, defining []*localType
	// localNames are declared inside host functions, so no import may have them.
	localNames map[string]bool
	tests      func() []user
	// initialValues names the copies of the package variables that kernels call.
	initialValues map[*types.Var]string
	// plain remembers why functions of other packages could not be compiled.
	plain map[string]string
	// notInlined remembers the helpers that turned out to need host code.
	notInlined map[ast.Node]bool
	// recursive holds the bodies of the functions that have called themselves inside a par loop.
	recursive map[ast.Node]bool
	// libraryErrors holds the data words of the errors that lead to nothing of the user's.
	libraryErrors map[*ir.Value]bool

	position
	// emitted counts the statements of the current host function, and kernelStart those before the outermost par loop.
	emitted, kernelStart int
	contract             bool
	choice               technique.Choice
	closures             closurePolicy
	entry                *types.Func
	// instance is nil unless the current entry point is generic.
	instance *instance
}

// A position is where the lowerer is, in the source and in the IR.
type position struct {
	*frame
	// prologue runs first in the host function.
	block, prologue *ir.Block
	// recovers is set if the host function, or one that calls it, defers a call of recover.
	recovers bool
	// avoidable holds the kinds of obstacle for which there is a plainer way.
	avoidable obstacleKind
	// parDepth counts the par loops around the current statement.
	parDepth int
	// trying is set while a helper is inlined on the host only if it needs no host code.
	trying bool
}

// A frame is one inlined call.
type frame struct {
	fn       *function
	body     *ast.BlockStmt
	info     *types.Info
	typeArgs map[types.Type]types.Type
	// enclosing is the frame in which a function literal was written.
	caller, enclosing *frame
	call              token.Pos
	// key is the specialisation of callee and args, once it has been needed.
	callee *callee
	args   []ref
	key    string
	vars   map[types.Object]ref
	// evaluated holds the results of calls that were made ahead of the expression around them.
	evaluated map[ast.Expr][]ref
	targets   []target
	results   []ref
	exit      target
	// sliced is set once it holds a sub-slice that starts inside an array.
	sliced bool
	// inKernel is set for a call inside a par loop, and routine if that may recurse.
	inKernel bool
	routine  *ir.Routine
	// rangeBody is the innermost body of a loop over an inlined iterator, if the statement is in one.
	rangeBody *rangeBody
}

// Lower compiles the functions of pkg that are marked //sinter:compile.
// The program is of no use if anything was refused.
func (w *World) Lower(pkg *packages.Package, tuned tuning.Choices, report *diag.Report) *ir.Program {
	localNames := map[string]bool{}
	l := &lowerer{
		World: w, pkg: pkg, report: report, localNames: localNames,
		Program: &ir.Program{Builder: ir.NewBuilder(), Direct: w.WholeLoops || w.DirectMain(pkg) != nil && w.Direct.Accelerator, Fset: w.Fset, Imports: ir.Imports{
			Taken: func(name string) bool {
				return pkg.Types.Scope().Lookup(name) != nil || slices.Contains(twinLocals, name) || localNames[name]
			},
			Paths: map[string]string{},
		}},
		layouts: map[types.Type]*ir.Type{}, linked: map[*types.Var]string{}, aliases: map[*types.Named]types.Object{}, inferrers: map[string]string{},
		initialValues: map[*types.Var]string{}, recursive: map[ast.Node]bool{},
		outlined: map[string]outlined{}, plain: map[string]string{}, notInlined: map[ast.Node]bool{}, libraryErrors: map[*ir.Value]bool{},
	}
	l.tests = sync.OnceValue(l.testUsers)
	for _, entry := range l.entries() {
		l.choice = tuned[l.displayName(&callee{fn: entry.fn})].With(technique.Choice{Off: w.Off})
		l.collecting(func() { l.twin(entry) })
	}
	return l.Program
}

type (
	// A refusal unwinds the lowerer to the enclosing statement.
	refusal diag.Refusal
	// alreadyRefused does the same for a consequence of an earlier refusal.
	alreadyRefused struct{}
)

func (l *lowerer) refuse(pos token.Pos, cause, advice string) {
	r := refusal{Pos: pos, Cause: cause, Advice: advice}
	for f := l.frame; f != nil && f.caller != nil; f = f.caller {
		if f.fn.pkg.Module == nil {
			// The user can only change the call into the standard library.
			name := f.fn.pkg.Name + "." + f.fn.decl.Name.Name
			r = refusal{Pos: f.call, Cause: name + " cannot run inside a par loop (in its source, " + cause + ")", Advice: "write out what it does, or call it before the loop and keep the results in a slice"}
		} else {
			r.Calls = append(r.Calls, f.call)
		}
	}
	panic(r)
}

// attempt runs lower and reports whether it got through, returning the refusal if it met a new one.
func (l *lowerer) attempt(lower func()) (refused *diag.Refusal, ok bool) {
	saved := l.position
	defer func() {
		switch r := recover().(type) {
		case nil:
			return
		case refusal:
			refused = (*diag.Refusal)(&r)
		case alreadyRefused:
		default:
			panic(r)
		}
		l.position = saved
	}()
	lower()
	return nil, true
}

// collecting runs lower and records its refusal, so that the user sees all of them at once.
func (l *lowerer) collecting(lower func()) {
	// One refusal is enough for a call into the standard library.
	if l.trying || l.frame != nil && l.fn != nil && l.fn.pkg.Module == nil {
		lower()
	} else if refused, ok := l.attempt(lower); refused != nil {
		l.report.Refuse(*refused)
	} else if !ok && len(l.report.Refusals) == 0 {
		l.report.Refuse(diag.Refusal{Pos: l.pkg.Syntax[0].Package, Cause: "a compiled function uses a declaration that has type errors", Advice: "run go vet to see them"})
	}
}

func (l *lowerer) emit(s ir.Stmt) {
	l.emitted++
	*l.block = append(*l.block, s)
}

// nested returns the statements that lower emits.
func (l *lowerer) nested(lower func()) ir.Block {
	outer := l.block
	var block ir.Block
	l.block = &block
	lower()
	l.block = outer
	return block
}

func (l *lowerer) branch(cond *ir.Value, then, otherwise func()) {
	// What a constant rules out need not compile: the standard library guards code for other machines so, and generic code that for other types.
	s := &ir.If{Cond: cond}
	if !cond.IsFalse() {
		s.Then = l.nested(then)
	}
	if otherwise != nil && !cond.IsTrue() {
		s.Else = l.nested(otherwise)
	}
	l.emit(s)
}

// check makes the call fail with Go's run-time error unless cond holds.
func (l *lowerer) check(pos token.Pos, cond *ir.Value, format string, values ...*ir.Value) {
	if !cond.IsTrue() {
		l.emit(&ir.Check{Cond: cond, Format: "runtime error: " + format, Values: values, Pos: l.userPos(pos)})
	}
}

func (f *frame) isLibrary() bool {
	return f.fn.pkg.Module == nil || f.fn.pkg.PkgPath == ir.ParPath || f.fn.pkg.PkgPath == ir.ModulePath
}

// userPos moves a position inside a library, Sinter's included, out to the user's call.
func (l *lowerer) userPos(pos token.Pos) token.Pos {
	for f := l.frame; f.caller != nil && f.isLibrary(); f = f.caller {
		pos = f.call
	}
	return pos
}

func (l *lowerer) typeOf(e ast.Expr) types.Type {
	t := l.info.TypeOf(e)
	if t == nil {
		panic(alreadyRefused{})
	}
	return l.concrete(t)
}

// requireWellTyped refuses a function that the Go compiler would.
func (l *lowerer) requireWellTyped(f *function) {
	if e := f.typeError(); e != nil {
		panic(refusal{Pos: e.Pos, Cause: e.Msg, Advice: fmt.Sprintf("%s must compile as plain Go first", f.decl.Name.Name)})
	}
}
