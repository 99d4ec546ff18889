package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file gives host code values of types that it cannot spell, such as that of binary.LittleEndian.
// The source got them from something that has a name, so Go can infer them from that too.

// A witness is an expression that has no effect, and is there for its type.
type witness struct {
	text string
	typ  types.Type
}

// canView reports whether a hole can have the type t.
func (l *lowerer) canView(t types.Type) bool { return l.canSpell(t) || l.nilPointerTo(t) != "" }

// nilPointerTo returns an expression of type *t, or "" if there is none. Seeking holds the types that wait for it.
func (l *lowerer) nilPointerTo(t types.Type, seeking ...types.Type) string {
	if l.canSpell(t) {
		return "(*" + l.typeText(token.NoPos, t) + ")(nil)"
	}
	var witnesses []witness
	for _, part := range l.opaqueParts(t) {
		found, ok := l.witnessOf(part, seeking)
		if !ok {
			return ""
		}
		witnesses = append(witnesses, found)
	}
	return l.inferred(t, witnesses)
}

// isOpaque reports whether a declaration at the top of the generated file needs a type parameter for t.
func (l *lowerer) isOpaque(t types.Type) bool {
	switch t.(type) {
	case *types.Named, *types.Struct, *types.Interface:
		return !l.canSpell(t) || hasStandIn(t) || mentions(t, isLocalType)
	}
	return false
}

func (l *lowerer) opaqueParts(t types.Type) (parts []types.Type) {
	mapType(t, func(part types.Type) types.Type {
		if !l.isOpaque(part) {
			return nil
		}
		parts = append(parts, part)
		return part
	})
	return parts
}

func indexOfType(list []types.Type, t types.Type) int {
	return slices.IndexFunc(list, func(other types.Type) bool { return types.Identical(other, t) })
}

// witnessOf returns a witness whose type has the opaque part t. It looks only at what the functions
// being compiled mention, which the test for staleness already covers.
func (l *lowerer) witnessOf(t types.Type, seeking []types.Type) (witness, bool) {
	if l.canSpell(t) {
		return witness{l.nilPointerTo(t), types.NewPointer(t)}, true
	} else if indexOfType(seeking, t) >= 0 {
		return witness{}, false
	}
	functions := []*function{l.functionOf(l.entry)}
	for f := l.frame; f != nil && f.fn != nil; f = f.caller {
		functions = append(functions, f.fn)
	}
	for _, f := range functions {
		for n := range ast.Preorder(f.decl) {
			id, _ := n.(*ast.Ident)
			obj, selection := f.pkg.TypesInfo.Uses[id], (*types.Selection)(nil)
			if selector, ok := n.(*ast.SelectorExpr); ok {
				if selection = f.pkg.TypesInfo.Selections[selector]; selection != nil {
					obj = selection.Obj()
				}
			}
			if obj == nil || !l.canName(obj) || mentions(obj.Type(), isTypeParam) || indexOfType(l.opaqueParts(obj.Type()), t) < 0 {
				continue
			}
			found := l.objectWitness(obj)
			if selection != nil {
				found = l.memberWitness(selection, append(seeking, t))
			}
			if found.text != "" {
				return found, true
			}
		}
	}
	return witness{}, false
}

func (l *lowerer) objectWitness(obj types.Object) witness {
	if isLocal(obj) {
		return witness{}
	}
	switch obj := obj.(type) {
	case *types.Var:
		return witness{"&" + l.qualified(token.NoPos, obj), types.NewPointer(obj.Type())}
	case *types.Const:
		return witness{l.qualified(token.NoPos, obj), obj.Type()}
	case *types.Func:
		if obj.Signature().TypeParams().Len() == 0 {
			return witness{l.qualified(token.NoPos, obj), obj.Type()}
		}
	}
	return witness{}
}

func (l *lowerer) memberWitness(selection *types.Selection, seeking []types.Type) witness {
	member, owner := selection.Obj(), selection.Recv()
	if mentions(owner, isTypeParam) || mentions(owner, isLocalType) {
		return witness{}
	}
	if sig, ok := member.Type().(*types.Signature); ok && selection.Kind() != types.FieldVal && l.canSpell(owner) {
		if !isPointer(owner) && !types.IsInterface(owner) {
			owner = types.NewPointer(owner)
		}
		params := append([]*types.Var{types.NewParam(token.NoPos, nil, "_", owner)}, slices.Collect(sig.Params().Variables())...)
		return witness{"(" + l.typeText(token.NoPos, owner) + ")." + member.Name(), types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())}
	}
	if isPointer(owner) {
		owner = elem(owner)
	}
	// Selecting from a zero value must not meet a nil.
	if len(selection.Index()) > 1 || types.IsInterface(owner) {
		return witness{}
	}
	pointer := l.nilPointerTo(owner, seeking...)
	switch text := l.Runtime() + ".NewLike(" + pointer + ")." + member.Name(); {
	case pointer == "":
		return witness{}
	case selection.Kind() == types.FieldVal:
		return witness{"&" + text, types.NewPointer(member.Type())}
	default:
		return witness{text, member.Type()}
	}
}

// inferred returns a call that gives a nil *t, of a function that has a type parameter for each opaque part of the witnesses.
func (l *lowerer) inferred(t types.Type, witnesses []witness) string {
	var parts []types.Type
	var typeParams, params, args []string
	pattern := func(t types.Type) string {
		return l.typeText(token.NoPos, mapType(t, func(part types.Type) types.Type {
			if !l.isOpaque(part) {
				return nil
			}
			if indexOfType(parts, part) < 0 {
				constraint := map[bool]string{true: "comparable", false: "any"}[types.Comparable(part)]
				parts, typeParams = append(parts, part), append(typeParams, fmt.Sprintf("_U%d %s", len(parts), constraint))
			}
			return pseudoType(fmt.Sprint("_U", indexOfType(parts, part)), nil)
		}))
	}
	for _, w := range witnesses {
		params, args = append(params, pattern(w.typ)), append(args, w.text)
	}
	rest := fmt.Sprintf("[%s](%s) *%s { return nil }", strings.Join(typeParams, ", "), strings.Join(params, ", "), pattern(t))
	if l.inferrers[rest] == "" {
		l.inferrers[rest] = l.goName("sinterInfer")
		l.Decls = append(l.Decls, "func "+l.inferrers[rest]+rest)
	}
	return l.inferrers[rest] + "(" + strings.Join(args, ", ") + ")"
}

// aliasOf returns a name that generated code may use for the private type t, or nil.
func (l *lowerer) aliasOf(t *types.Named) types.Object {
	alias, known := l.aliases[t]
	if known {
		return alias
	}
	for _, pkg := range append([]*types.Package{t.Obj().Pkg(), l.pkg.Types}, l.pkg.Types.Imports()...) {
		for _, name := range pkg.Scope().Names() {
			obj := pkg.Scope().Lookup(name)
			if _, isType := obj.(*types.TypeName); isType && alias == nil && l.canName(obj) && types.Identical(obj.Type(), t) {
				alias = obj
			}
		}
	}
	l.aliases[t] = alias
	return alias
}
