package front

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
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
		l.cannotSpell(pos, fmt.Sprintf("%s, which is private to package %s", obj.Name(), obj.Pkg().Name()))
	}
}

// cannotSpell leaves to plain Go the nearest call into another package, or else the entry point.
func (l *lowerer) cannotSpell(pos token.Pos, needed string) {
	kind := privateName
	if l.avoidable&privateName == 0 && l.parDepth == 0 {
		kind = unspellable
	}
	l.obstruct(kind, pos, fmt.Sprintf("the code at %s needs %s", l.report.Place(pos), needed),
		"export it, or move this statement into an exported function without par loops")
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
	switch {
	case l.canName(v):
		return l.qualified(pos, v)
	case l.isStandard(v.Pkg()):
		return l.libraryTable(pos, v)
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

// parameterText spells the type of a parameter, as it is declared.
func (l *lowerer) parameterText(pos token.Pos, sig *types.Signature, i int) string {
	t := sig.Params().At(i).Type()
	if sig.Variadic() && i == sig.Params().Len()-1 {
		return "..." + l.typeText(pos, elem(t))
	}
	return l.typeText(pos, t)
}

// canSpell reports whether generated code has a name for every part of t.
func (l *lowerer) canSpell(t types.Type, enclosing ...types.Type) bool {
	return !mentions(t, func(t types.Type) bool {
		switch t := t.(type) {
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !l.canName(field) })
		case *types.Named:
			if isLocal(t.Obj()) {
				return !slices.Contains(enclosing, types.Type(t)) && !l.canSpell(t.Underlying(), append(enclosing, t)...)
			}
			return !l.canName(t.Obj()) && l.aliasOf(t) == nil
		case *types.Interface:
			return slices.ContainsFunc(slices.Collect(t.ExplicitMethods()), func(method *types.Func) bool { return !l.canName(method) })
		}
		return false
	})
}

// spellableType returns t, or else its mirror.
func (l *lowerer) spellableType(t types.Type) types.Type {
	switch {
	case l.canSpell(t):
		return t
	case is[*types.Slice](t):
		return types.NewSlice(l.mirror(l.layout(elem(t))))
	}
	return l.mirror(l.layout(t))
}

// spellable returns r for code that only copies it.
func (l *lowerer) spellable(r ref) ref {
	if t := l.spellableType(r.typ); t != r.typ {
		r.typ, r.text = t, ""
	}
	return r
}

// typeKey is the same for identical types, and tells apart those of one name that functions declare.
func (l *lowerer) typeKey(t types.Type) string {
	return mapType(t, func(t types.Type) types.Type {
		if isLocalType(t) {
			return pseudoType(fmt.Sprintf("%p", t), nil)
		}
		return nil
	}).String()
}

// nameable returns t with the names that generated code has for its parts.
func (l *lowerer) nameable(pos token.Pos, t types.Type) types.Type {
	return mapType(t, func(t types.Type) types.Type {
		switch t := t.(type) {
		case *types.Struct:
			for field := range t.Fields() {
				l.mustName(pos, field)
			}
			if slices.ContainsFunc(slices.Collect(t.Fields()), l.isMisnamed) {
				return l.withEmbeddedNames(pos, t)
			}
		case *types.Interface:
			for method := range t.ExplicitMethods() {
				l.mustName(pos, method)
			}
		case *types.Named:
			if isLocal(t.Obj()) {
				return l.localAlias(pos, t)
			}
			if !l.canName(t.Obj()) && l.aliasOf(t) != nil {
				l.trace.choose(l.entry, []types.Type{l.aliasOf(t).Type()})
				return pseudoType(l.qualified(pos, l.aliasOf(t)), t.Underlying())
			}
			l.mustName(pos, t.Obj())
		}
		return nil
	})
}
