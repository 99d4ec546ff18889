//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A binding is what a package's source assumes about a C library.
type binding struct {
	pkg *packages.Package
	// symbols holds the name that each dynlib.Func field is looked up by.
	symbols map[types.Object]string
	// calls holds the arguments of each call through a field or a parameter.
	calls map[types.Object][][]argument
	// passedAs holds the parameters to which each field is passed.
	passedAs map[types.Object][]types.Object
}

// An argument is what is known of one passed to C: a pointer to so many bytes, or one of these.
type argument int64

const (
	number       argument = -1
	handleOrNull argument = 0
)

// statusWrapper is the name of a wrapper that adds a last argument, which points to a 32-bit status.
const statusWrapper = "create"

func readBinding(pkg *packages.Package) *binding {
	b := &binding{pkg, map[types.Object]string{}, map[types.Object][][]argument{}, map[types.Object][]types.Object{}}
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.KeyValueExpr:
				if lookup, ok := node.Value.(*ast.CallExpr); ok && b.isFunc(lookup) {
					b.symbols[b.objectOf(node.Key)], _ = strconv.Unquote(types.ExprString(lookup.Args[0]))
				}
			case *ast.CallExpr:
				b.readCall(node)
			}
		}
	}
	return b
}

func (b *binding) readCall(call *ast.CallExpr) {
	signature, ok := b.pkg.TypesInfo.TypeOf(call.Fun).(*types.Signature)
	if !ok || call.Ellipsis.IsValid() {
		return
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && b.isFunc(method.X) {
		b.record(method.X, call.Args)
		return
	}
	for i, arg := range call.Args {
		switch {
		case !b.isFunc(arg):
		case !signature.Variadic():
			b.passedAs[b.objectOf(arg)] = append(b.passedAs[b.objectOf(arg)], signature.Params().At(i))
		case types.ExprString(call.Fun) == statusWrapper:
			b.record(arg, call.Args[i+1:], 4)
		default:
			b.record(arg, call.Args[i+1:])
		}
	}
}

func (b *binding) record(function ast.Expr, written []ast.Expr, added ...argument) {
	var args []argument
	for _, e := range written {
		args = append(args, b.classify(e))
	}
	f := b.objectOf(function)
	b.calls[f] = append(b.calls[f], append(args, added...))
}

func (b *binding) classify(e ast.Expr) argument {
	if value := b.pkg.TypesInfo.Types[e].Value; value != nil && constant.Sign(value) != 0 {
		return number
	}
	converted := operandOf("uintptr", e)
	if converted == nil {
		return handleOrNull
	}
	pointer := operandOf("unsafe.Pointer", converted)
	if pointer == nil {
		return number
	}
	return argument(b.pkg.TypesSizes.Sizeof(b.pkg.TypesInfo.TypeOf(pointer).(*types.Pointer).Elem()))
}

// operandOf returns x if e is conversion(x), and otherwise nil.
func operandOf(conversion string, e ast.Expr) ast.Expr {
	if call, ok := e.(*ast.CallExpr); ok && types.ExprString(call.Fun) == conversion {
		return call.Args[0]
	}
	return nil
}

func (b *binding) callsOf(field types.Object) [][]argument {
	calls := b.calls[field]
	for _, parameter := range b.passedAs[field] {
		calls = append(calls, b.calls[parameter]...)
	}
	return calls
}

func (b *binding) isFunc(e ast.Expr) bool {
	t := b.pkg.TypesInfo.TypeOf(e)
	return t != nil && strings.HasSuffix(t.String(), "/dynlib.Func")
}

func (b *binding) objectOf(e ast.Expr) types.Object {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return b.objectOf(e.Sel)
	case *ast.Ident:
		return b.pkg.TypesInfo.ObjectOf(e)
	}
	return nil
}
