package front

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file works out what a function that runs as plain Go can reach besides its arguments.

// quietLibrary lists the standard packages whose functions use only their arguments, and the methods
// of those. None waits for another goroutine, which might then use any array.
var quietLibrary = []string{
	"cmp", "errors", "fmt", "log", "maps", "math", "math/bits", "math/cmplx", "math/rand", "math/rand/v2",
	"slices", "sort", "strconv", "strings", "sync/atomic", "time", "unicode", "unicode/utf8",
}

func (w *World) isStandard(pkg *types.Package) bool {
	return pkg == nil || w.packages[pkg] == nil || w.packages[pkg].Module == nil
}

func isQuiet(fn *types.Func) bool {
	return fn.Pkg() != nil && slices.Contains(quietLibrary, fn.Pkg().Path()) || strings.HasPrefix(fn.FullName(), "(*os.File).Write")
}

func isPrinter(fn *types.Func) bool {
	name := strings.ToLower(fn.Name())
	return isQuiet(fn) && (fn.Pkg().Path() == "fmt" || fn.Pkg().Path() == "log") && (strings.Contains(name, "print") || name == "errorf")
}

// onlyMakesRows reports whether fn is one of sinter.Make2, sinter.View2 and their kin.
func onlyMakesRows(fn *types.Func) bool {
	name := strings.TrimRight(fn.Name(), "2345")
	return fn.Pkg() != nil && fn.Pkg().Path() == ir.ModulePath && (name == "Make" || name == "View")
}

// calls records that the statement calls f with args, whose holes are still to be added.
func (c *hostCode) calls(f *callee, args []ref) {
	l := c.l
	if f == nil || f.fn == nil {
		c.open = true
		return
	}
	if onlyMakesRows(f.fn) || f.fn.FullName() == "(context.Context).Err" {
		c.extent = headerOnly
		return
	}
	r := l.newReach()
	for _, t := range f.typeArgs {
		r.typ(t)
	}
	for _, arg := range args {
		r.typ(arg.typ)
	}
	if f.receiver != nil {
		r.typ(f.receiver.typ)
	}
	if c.callsLibrary = l.isStandard(f.fn.Pkg()); c.callsLibrary {
		c.open = c.open || !isQuiet(f.fn) || len(r.functions) > 0
		c.prints = isPrinter(f.fn)
		// The library goes beyond a slice's length only to return the longer slice.
		if slices.ContainsFunc(tupleTypes(f.fn.Signature().Results()), mayBeSlice) {
			c.extent = toCapacity
		}
		return
	}
	r.function(f.fn)
	c.extent, c.open = toCapacity, c.open || r.unbounded || slices.ContainsFunc(r.variables, func(v *types.Var) bool {
		return !l.canName(v) || !isFlat(v.Type()) || hasArray(l.layout(v.Type()))
	})
	for _, v := range r.variables {
		// A kernel may read a scalar variable, or accumulate into it.
		if !c.open && !l.isStandard(v.Pkg()) {
			c.touch(v.Type(), l.Variable(l.qualified(c.stmt.Pos, v)), l.Int(1))
		}
	}
}

func mayBeSlice(t types.Type) bool {
	_, generic := t.(*types.TypeParam)
	return generic || is[*types.Slice](t)
}

// hasUserMethods reports whether formatting a t might run the user's code.
func (w *World) hasUserMethods(t types.Type) bool {
	r := w.newReach()
	r.typ(t)
	return len(r.functions) > 0
}

// A reach gathers the user's functions that some code may run, and the package variables that they mention.
// Any function that is mentioned may run, and so may any method of a type that is: that covers the calls
// that the library makes through interfaces and function values.
type reach struct {
	*World
	functions map[*types.Func]bool
	named     map[*types.Named]bool
	variables []*types.Var
	// unbounded is set by anything that may lead further than those.
	unbounded bool
}

func (w *World) newReach() *reach {
	return &reach{World: w, functions: map[*types.Func]bool{}, named: map[*types.Named]bool{}}
}

func (r *reach) function(fn *types.Func) {
	if fn = fn.Origin(); r.isStandard(fn.Pkg()) {
		r.unbounded = r.unbounded || !isQuiet(fn)
		return
	}
	if r.functions[fn] {
		return
	}
	r.functions[fn] = true
	f := r.functionOf(fn)
	if f == nil || f.typeError() != nil || r.Constrained(fn.Pos()) {
		r.unbounded = true
		return
	}
	for n := range ast.Preorder(f.decl.Body) {
		if r.node(n, f.pkg.TypesInfo); r.unbounded {
			return
		}
	}
}

func (r *reach) node(n ast.Node, info *types.Info) {
	switch n := n.(type) {
	case *ast.GoStmt:
		r.unbounded = true
	case *ast.Ident:
		switch obj := info.Uses[n].(type) {
		case *types.Func:
			r.function(obj)
		case *types.PkgName:
			r.unbounded = r.unbounded || obj.Imported() == types.Unsafe
		case *types.Var:
			if !isLocal(obj) && !slices.Contains(r.variables, obj) {
				r.variables = append(r.variables, obj)
			}
		}
	}
	if e, ok := n.(ast.Expr); ok {
		r.typ(info.TypeOf(e))
	}
}

func (r *reach) typ(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Chan:
		r.unbounded = true
	case *types.Map:
		r.typ(t.Key())
		r.typ(t.Elem())
	case *types.Pointer, *types.Slice, *types.Array:
		r.typ(elem(t))
	case *types.Struct:
		for field := range t.Fields() {
			r.typ(field.Type())
		}
	case *types.Tuple:
		for v := range t.Variables() {
			r.typ(v.Type())
		}
	case *types.Signature:
		r.typ(t.Params())
		r.typ(t.Results())
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			r.typ(arg)
		}
		if t = t.Origin(); r.named[t] || r.isStandard(t.Obj().Pkg()) {
			return
		}
		r.named[t] = true
		for method := range t.Methods() {
			r.function(method)
		}
		r.typ(t.Underlying())
	}
}
