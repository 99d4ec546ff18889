package front

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// goName returns a name for a Go variable or declaration that nothing else has.
func (l *lowerer) goName(prefix string) string {
	l.names++
	return fmt.Sprintf("_%s%d", prefix, l.names)
}

// canImport applies Go's rule for internal packages.
func (l *lowerer) canImport(pkg *types.Package) bool {
	path := "/" + pkg.Path() + "/"
	at := strings.LastIndex(path, "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix("/"+l.pkg.PkgPath+"/", path[:at+1])
}

// canName reports whether generated code may mention obj.
func (l *lowerer) canName(obj types.Object) bool {
	return obj.Pkg() == nil || obj.Pkg() == l.pkg.Types || obj.Exported() && (isLocal(obj) || l.canImport(obj.Pkg()))
}

func (l *lowerer) mustName(pos token.Pos, obj types.Object) {
	if !l.canName(obj) {
		l.refuse(pos, fmt.Sprintf("host code compiled into package %s needs %s, which is private to package %s", l.pkg.Name, obj.Name(), obj.Pkg().Name()),
			"export it, or move this statement into an exported function without par loops")
	}
}

func (l *lowerer) qualifier(pkg *types.Package) string {
	if pkg == l.pkg.Types {
		return ""
	}
	return l.Import(pkg.Path(), pkg.Name())
}

// qualified returns the name of a package-level object.
func (l *lowerer) qualified(pos token.Pos, obj types.Object) string {
	l.mustName(pos, obj)
	if obj.Pkg() == nil || obj.Pkg() == l.pkg.Types {
		return obj.Name()
	}
	return l.qualifier(obj.Pkg()) + "." + obj.Name()
}

// packageVariable returns a Go name for v. Other packages' private variables are reached through the linker.
func (l *lowerer) packageVariable(pos token.Pos, v *types.Var) string {
	if l.canName(v) || l.packages[v.Pkg()].Module == nil {
		return l.qualified(pos, v)
	}
	if l.linked[v] == "" {
		l.linked[v] = l.goName("sinterVariable")
		// The linker escapes dots in the last element of an import path.
		path := v.Pkg().Path()
		last := strings.LastIndex(path, "/") + 1
		symbol := path[:last] + strings.ReplaceAll(path[last:], ".", "%2e") + "." + v.Name()
		l.Decls = append(l.Decls, fmt.Sprintf("//go:linkname %[1]s %[2]s\nvar %[1]s byte", l.linked[v], symbol))
	}
	return l.linked[v]
}

// typeText spells t in Go.
func (l *lowerer) typeText(pos token.Pos, t types.Type) string {
	return types.TypeString(l.nameable(pos, types.Default(t)), l.qualifier)
}

// nameable returns t with types that were declared inside functions moved to the top of the generated file.
func (l *lowerer) nameable(pos token.Pos, t types.Type) types.Type {
	return mapType(t, func(t types.Type) types.Type {
		switch t := t.(type) {
		case *types.Struct:
			for field := range t.Fields() {
				l.mustName(pos, field)
			}
		case *types.Named:
			if !isLocal(t.Obj()) {
				l.mustName(pos, t.Obj())
				return nil
			}
			if l.hoisted[t] == nil {
				name := l.goName("sinterType") + t.Obj().Name()
				l.hoisted[t] = types.NewNamed(types.NewTypeName(token.NoPos, l.pkg.Types, name, nil), t.Underlying(), nil)
				decl := "type " + name + " " + l.typeText(pos, t.Underlying())
				l.Decls = append(l.Decls, decl)
			}
			return l.hoisted[t]
		}
		return nil
	})
}
