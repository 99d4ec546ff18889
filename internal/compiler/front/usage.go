package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/generated"
)

// This file finds the type arguments with which a package, or its tests, use a generic entry point.

// A user is some checked files. Those of tests have a copy of the package, so its objects are told by their positions.
type user struct {
	pkg   *types.Package
	info  *types.Info
	files []*ast.File
}

// usedTypeArguments returns those with which the users mention fn or its receiver's type, or its twin.
func (l *lowerer) usedTypeArguments(fn *types.Func, users ...user) [][]types.Type {
	var all [][]types.Type
	add := func(list *types.TypeList) {
		if args := l.portableArguments(typeParameters(fn), slices.Collect(list.Types())); len(args) > 0 {
			all = append(all, args)
		}
	}
	for _, u := range users {
		if recv := fn.Signature().Recv(); recv != nil {
			for _, tv := range u.info.Types {
				if named := namedBehind(tv.Type); named != nil && named.Obj().Pos() == namedBehind(recv.Type()).Obj().Pos() {
					add(named.TypeArgs())
				}
			}
			continue
		}
		for id, used := range u.info.Instances {
			if obj := u.info.Uses[id]; obj != nil && obj.Pos() == fn.Pos() {
				add(used.TypeArgs)
			}
		}
		for _, file := range u.files {
			for n := range ast.Preorder(file) {
				add(l.twinTypeArguments(u, fn, n))
			}
		}
	}
	slices.SortFunc(all, func(a, b []types.Type) int {
		return slices.CompareFunc(a, b, func(s, t types.Type) int { return strings.Compare(s.String(), t.String()) })
	})
	return all
}

// twinTypeArguments returns those of n if it calls or instantiates fn's twin, which does not exist yet, by asking what fn's would be.
func (l *lowerer) twinTypeArguments(u user, fn *types.Func, n ast.Node) *types.TypeList {
	plain := &ast.Ident{NamePos: n.Pos(), Name: fn.Name()}
	var withPlain func(ast.Node) ast.Expr
	withPlain = func(n ast.Node) ast.Expr {
		switch n := n.(type) {
		case *ast.Ident:
			if n.Name == fn.Name()+"On" {
				return plain
			}
		case *ast.SelectorExpr:
			if withPlain(n.Sel) != nil {
				return &ast.SelectorExpr{X: n.X, Sel: plain}
			}
		case *ast.IndexExpr:
			if fun := withPlain(n.X); fun != nil {
				return &ast.IndexExpr{X: fun, Index: n.Index}
			}
		case *ast.IndexListExpr:
			if fun := withPlain(n.X); fun != nil {
				return &ast.IndexListExpr{X: fun, Indices: n.Indices}
			}
		case *ast.CallExpr:
			if fun := withPlain(n.Fun); fun != nil && len(n.Args) >= 2 {
				return &ast.CallExpr{Fun: fun, Args: n.Args[2:], Ellipsis: n.Ellipsis}
			}
		}
		return nil
	}
	e := withPlain(n)
	if e == nil {
		return nil
	}
	info := &types.Info{Instances: map[*ast.Ident]types.Instance{}, Uses: map[*ast.Ident]types.Object{}}
	// A call that does not check may still have had its types inferred, and is for the Go compiler to report.
	_ = types.CheckExpr(l.World.Fset, u.pkg, n.Pos(), e, info)
	if obj := info.Uses[plain]; obj == nil || obj.Pos() != fn.Pos() {
		return nil
	}
	return info.Instances[plain].TypeArgs
}

// portableArguments returns args as the generated file can spell them, or nil. Where it cannot name one, and the
// constraints have no methods, a type that lies the same way in memory will do.
func (l *lowerer) portableArguments(params []*types.TypeParam, args []types.Type) []types.Type {
	portable := make([]types.Type, len(args))
	for i, arg := range args {
		if portable[i] = l.ownCopy(arg); portable[i] != nil {
			continue
		}
		if needsExactTypes(params) || types.IsInterface(arg) {
			return nil
		}
		if isOpen(params[i]) {
			portable[i] = l.sameLayout(arg)
		} else {
			// The E in a constraint ~[]E has a stand-in of its own.
			portable[i] = l.ownCopy(mapType(arg.Underlying(), func(part types.Type) types.Type {
				if j := indexOfType(args, part); j >= 0 && j != i && l.ownCopy(part) == nil {
					return params[j]
				}
				return nil
			}), params...)
		}
		if portable[i] == nil {
			return nil
		}
	}
	return portable
}

// ownCopy returns t in terms of the package being compiled and the given parameters, or nil if it cannot be spelled so.
func (l *lowerer) ownCopy(t types.Type, params ...*types.TypeParam) types.Type {
	ok := true
	var own func(types.Type) types.Type
	own = func(t types.Type) types.Type {
		switch t := t.(type) {
		case *types.Basic:
			ok = ok && t.Kind() != types.Invalid
		case *types.TypeParam:
			ok = ok && slices.Contains(params, t)
		case *types.Named:
			obj := t.Obj()
			if ok = ok && !isLocal(obj); !ok || obj.Pkg() == nil || l.packages[obj.Pkg()] != nil {
				return nil
			}
			original := l.pkg.Types.Scope().Lookup(obj.Name())
			if ok = original != nil && original.Pos() == obj.Pos(); !ok {
				return t
			} else if t.TypeArgs().Len() == 0 {
				return original.Type()
			}
			var args []types.Type
			for arg := range t.TypeArgs().Types() {
				args = append(args, mapType(arg, own))
			}
			instance, err := types.Instantiate(nil, original.Type(), args, false)
			ok = ok && err == nil
			return instance
		}
		return nil
	}
	if t = mapType(t, own); !ok || !l.canSpell(t) {
		return nil
	}
	return t
}

// sameLayout returns a type that rt.SameLayout accepts for t, or nil if that would have no end.
func (l *lowerer) sameLayout(t types.Type, enclosing ...types.Type) types.Type {
	ok := true
	result := mapType(t, func(part types.Type) types.Type {
		if own := l.ownCopy(part); own != nil {
			return own
		}
		inner := func(t types.Type) types.Type {
			if indexOfType(enclosing, part) < 0 {
				if same := l.sameLayout(t, append(enclosing, part)...); same != nil {
					return same
				}
			}
			ok = false
			return t
		}
		switch part := part.(type) {
		case *types.Named:
			return inner(part.Underlying())
		case *types.Struct:
			var fields []*types.Var
			for field := range part.Fields() {
				name := fmt.Sprint("f", len(fields))
				if field.Name() == "_" {
					name = "_"
				}
				fields = append(fields, types.NewField(token.NoPos, l.pkg.Types, name, inner(field.Type()), false))
			}
			return types.NewStruct(fields, nil)
		case *types.Signature:
			return types.NewSignatureType(nil, nil, nil, nil, nil, false)
		case *types.Basic, *types.TypeParam, *types.Interface:
			ok = false
		}
		return nil
	})
	if !ok {
		return nil
	}
	return result
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// testUsers checks the package's test files against what the package itself imports.
// That takes no go command, and what only the tests import is rarely part of a type argument.
func (l *lowerer) testUsers() []user {
	if l.pkg.ForTest != "" {
		return nil
	}
	files := map[string][]*ast.File{}
	entries, _ := os.ReadDir(l.pkg.Dir)
	for _, entry := range entries {
		if path := filepath.Join(l.pkg.Dir, entry.Name()); strings.HasSuffix(path, "_test.go") && !generated.IsName(path) {
			if file, err := parser.ParseFile(l.World.Fset, path, l.FileText(path), parser.SkipObjectResolution); err == nil {
				files[file.Name.Name] = append(files[file.Name.Name], file)
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	imported := map[string]*types.Package{}
	packages.Visit([]*packages.Package{l.pkg}, nil, func(p *packages.Package) { imported[p.PkgPath] = p.Types })
	config := types.Config{Error: func(error) {}, Importer: importerFunc(func(path string) (*types.Package, error) {
		if imported[path] == nil {
			return nil, os.ErrNotExist
		}
		return imported[path], nil
	})}
	check := func(path string, files []*ast.File) user {
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{}, Uses: map[*ast.Ident]types.Object{}}
		imported[path], _ = config.Check(path, l.World.Fset, files, info)
		return user{imported[path], info, files}
	}
	internal := check(l.pkg.PkgPath, slices.Concat(l.pkg.Syntax, files[l.pkg.Name]))
	return []user{internal, check(l.pkg.PkgPath+"_test", files[l.pkg.Name+"_test"])}
}
