package origin

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// This file finds the methods that may run without being mentioned. A twin does not depend on a type's other methods.

// printingMethods are those that fmt, log and errors look for in any value.
var printingMethods = []string{"Error", "String", "GoString", "Format", "Unwrap", "Is", "As"}

// callDynamically records that a method may be called on any type that the twin uses.
func (u *uses) callDynamically(method string, how reliance) {
	if call := (dynamicCall{method, how}); !slices.Contains(u.dynamic, call) {
		u.dynamic = append(u.dynamic, call)
		for _, t := range u.named {
			u.method(t, method, min(how, u.visited[t.Obj()]))
		}
	}
}

// method records what a call of t's method would run, if anything.
func (u *uses) method(t *types.Named, name string, how reliance) {
	for method := range t.Origin().Methods() {
		if method.Name() == name {
			u.object(method, how)
		}
	}
	// A large library has too many types and methods to list the pairs that do not exist.
	if s := u.source(t.Obj().Pkg()); s != nil && Release(s.Package) == "" {
		u.undeclared(t, name, how)
	}
}

// asserted records that which types have the methods of e, if it is an interface, may have been settled by the compiler.
func (u *uses) asserted(s *source, e ast.Expr, how reliance) {
	if tv := s.TypesInfo.Types[e]; how == copied && tv.IsType() && types.IsInterface(tv.Type) {
		for method := range tv.Type.Underlying().(*types.Interface).Methods() {
			u.callDynamically(method.Name(), how)
		}
	}
}

// libraryCall records the methods that Go's library may call on the arguments that it takes as interfaces.
func (u *uses) libraryCall(s *source, call *ast.CallExpr, how reliance) {
	callee := typeutil.Callee(s.TypesInfo, call)
	signature, ok := s.TypesInfo.TypeOf(call.Fun).(*types.Signature)
	if !ok || callee == nil || u.sources[callee.Pkg()] != nil || signature.Params().Len() == 0 {
		return
	}
	for i, arg := range call.Args {
		last := signature.Params().Len() - 1
		param := signature.Params().At(min(i, last)).Type()
		if rest, ok := param.(*types.Slice); ok && signature.Variadic() && i >= last {
			param = rest.Elem()
		}
		wanted, ok := param.Underlying().(*types.Interface)
		if _, generic := param.(*types.TypeParam); !ok || generic {
			continue
		}
		var methods []string
		for method := range wanted.Methods() {
			methods = append(methods, method.Name())
		}
		if len(methods) == 0 || slices.Contains(methods, "Error") {
			methods = printingMethods
		}
		u.expose(s.TypesInfo.TypeOf(arg), methods, min(how, read), map[*types.Named]bool{})
	}
}

// expose records that methods may be called on a t, or on any part of it.
func (u *uses) expose(t types.Type, methods []string, how reliance, seen map[*types.Named]bool) {
	switch t := types.Unalias(t).(type) {
	case *types.Interface, *types.TypeParam:
		for _, method := range methods {
			u.callDynamically(method, how)
		}
	case *types.Map:
		u.expose(t.Key(), methods, how, seen)
		u.expose(t.Elem(), methods, how, seen)
	case interface{ Elem() types.Type }:
		u.expose(t.Elem(), methods, how, seen)
	case *types.Struct:
		for field := range t.Fields() {
			u.expose(field.Type(), methods, how, seen)
		}
	case *types.Tuple:
		for v := range t.Variables() {
			u.expose(v.Type(), methods, how, seen)
		}
	case *types.Named:
		if seen[t] || u.sources[t.Obj().Pkg()] == nil && !types.IsInterface(t) {
			return
		}
		seen[t] = true
		for _, method := range methods {
			u.method(t, method, how)
		}
		u.expose(t.Underlying(), methods, how, seen)
	}
}
