package front

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file declares the types that the source declares inside functions. Reflection sees their names, so each
// is declared under its own, in the host function that uses it. Only one that several host functions share
// moves to the top of the file, under another name. Which it is shows once the entry point has been lowered.

// A localType is such a type, or a struct with no name that embeds one.
type localType struct {
	typ types.Type
	pos token.Pos
	// alias is what host code calls it. The name is empty if it cannot have its own.
	alias, name string
	definition  string
	// embedded spells the types that must go by the names of its embedded fields.
	embedded map[string]string
}

// isFreeName reports whether declaring name in a host function hides nothing, and keeps it so.
func (l *lowerer) isFreeName(name string) bool {
	_, imported := l.Paths[name]
	if imported || strings.HasPrefix(name, "_") || l.pkg.Types.Scope().Lookup(name) != nil || types.Universe.Lookup(name) != nil {
		return false
	}
	l.localNames[name] = true
	return true
}

// localAlias returns the name by which host code knows t.
func (l *lowerer) localAlias(pos token.Pos, t types.Type) types.Type {
	for _, known := range slices.Concat(l.localTypes, l.defining) {
		if types.Identical(known.typ, t) {
			return pseudoType(known.alias, t.Underlying())
		}
	}
	local := &localType{typ: t, pos: pos, alias: l.goName("sinterType") + "_", embedded: map[string]string{}}
	if named, ok := t.(*types.Named); ok {
		if local.alias += named.Obj().Name(); l.isFreeName(named.Obj().Name()) {
			local.name = named.Obj().Name()
		}
	}
	l.defining = append(l.defining, local)
	defer func() { l.defining = l.defining[:len(l.defining)-1] }()
	local.definition = l.typeText(pos, t.Underlying())
	l.localTypes = append(l.localTypes, local)
	return pseudoType(local.alias, t.Underlying())
}

// requireOwnName refuses to show reflection a t that another package declares inside a function, since it would name this one.
func (l *lowerer) requireOwnName(pos token.Pos, t types.Type) {
	mentions(t, func(part types.Type) bool {
		if named, ok := part.(*types.Named); ok && isLocalType(named) && named.Obj().Pkg() != l.pkg.Types {
			l.cannotSpell(pos, named.Obj().Name()+", which is local to a function of package "+named.Obj().Pkg().Name())
		}
		return false
	})
}

// isMisnamed reports whether field is embedded, and spelling its type would give it another name.
func (l *lowerer) isMisnamed(field *types.Var) bool {
	if named := namedBehind(field.Type()); named != nil {
		return field.Embedded() && (isLocalType(named) || !l.canName(named.Obj()) || named.Obj().Name() != field.Name())
	}
	basic, _ := field.Type().(*types.Basic)
	return field.Embedded() && (basic == nil || basic.Name() != field.Name())
}

// withEmbeddedNames returns a spelling of t, which has misnamed fields.
func (l *lowerer) withEmbeddedNames(pos token.Pos, t *types.Struct) types.Type {
	if len(l.defining) == 0 {
		return l.localAlias(pos, t)
	}
	var fields []*types.Var
	var tags []string
	for field := range t.Fields() {
		spelled := l.nameable(pos, field.Type())
		if l.isMisnamed(field) {
			spelled = l.embeddedAs(pos, field.Name(), types.Unalias(field.Type()))
		}
		fields, tags = append(fields, types.NewField(field.Pos(), field.Pkg(), field.Name(), spelled, field.Embedded())), append(tags, t.Tag(len(tags)))
	}
	return types.NewStruct(fields, tags)
}

func (l *lowerer) embeddedAs(pos token.Pos, name string, t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return types.NewPointer(l.embeddedAs(pos, name, pointer.Elem()))
	}
	local, text := l.defining[len(l.defining)-1], l.typeText(pos, t)
	_, outer := l.pkg.Types.Scope().LookupParent(name, token.NoPos)
	switch _, isType := outer.(*types.TypeName); {
	case isType && types.Identical(outer.Type(), t), text == local.alias && name == local.name:
	case l.isFreeName(name) && name != local.name && cmp.Or(local.embedded[name], text) == text:
		local.embedded[name] = text
	default:
		l.cannotSpell(pos, "an embedded "+name+", and that name means something else too")
	}
	return pseudoType(name, t.Underlying())
}

// declareLocalTypes declares those that the host functions from first on use.
func (l *lowerer) declareLocalTypes(first int) {
	if len(l.localTypes) == 0 {
		return
	}
	// Another entry point will have its own.
	l.forgetOutlined(first)
	funcs := l.Funcs[first:]
	users, shared := map[*localType][]*ir.Func{}, map[*localType]bool{}
	for i, local := range slices.Backward(l.localTypes) {
		for _, f := range funcs {
			inHeader := strings.Contains(f.Header, local.alias)
			uses := inHeader || slices.ContainsFunc(textsOf(f), func(text *string) bool { return strings.Contains(*text, local.alias) })
			for _, later := range l.localTypes[i+1:] {
				if later.mentions(local) {
					uses, inHeader = uses || slices.Contains(users[later], f), inHeader || shared[later]
				}
			}
			if uses {
				users[local] = append(users[local], f)
			}
			shared[local] = shared[local] || inHeader || len(users[local]) > 1
		}
		if shared[local] && len(local.embedded) > 0 {
			l.cannotSpell(local.pos, "a struct that embeds a local type, in several functions that are compiled on their own")
		}
	}
	var instantiations []string
	for _, local := range l.localTypes {
		if shared[local] {
			instantiations = append(instantiations, local.alias, local.alias+l.instance.arguments())
		}
	}
	instantiate := strings.NewReplacer(instantiations...).Replace
	for _, f := range funcs {
		f.Header = instantiate(f.Header)
		for _, text := range textsOf(f) {
			*text = instantiate(*text)
		}
	}
	for _, local := range l.localTypes {
		if shared[local] {
			l.Decls = append(l.Decls, "type "+local.alias+l.instance.parameters()+" "+instantiate(local.definition))
		} else if len(users[local]) > 0 {
			f := users[local][0]
			f.Types = append(f.Types, instantiate(local.declaration()))
		}
	}
}

func (t *localType) mentions(other *localType) bool {
	return strings.Contains(t.definition, other.alias) || slices.Contains(slices.Collect(maps.Values(t.embedded)), other.alias)
}

// declaration is for a block of its own, where its names may hide those of other local types.
func (t *localType) declaration() string {
	text := ""
	for _, name := range slices.Sorted(maps.Keys(t.embedded)) {
		text += fmt.Sprintf("type %s = %s\n", name, t.embedded[name])
	}
	switch _, named := t.typ.(*types.Named); {
	case !named:
		return text + fmt.Sprintf("type %s = %s", t.alias, t.definition)
	case t.name == "":
		return text + fmt.Sprintf("type %s %s", t.alias, t.definition)
	}
	return text + fmt.Sprintf("type %[1]s %[2]s\ntype %[3]s = %[1]s", t.name, strings.ReplaceAll(t.definition, t.alias, t.name), t.alias)
}

func textsOf(f *ir.Func) (texts []*string) {
	for s := range ir.Find[*ir.Go](f.Body...) {
		for i := range s.Parts {
			texts = append(texts, &s.Parts[i].Text)
		}
	}
	return texts
}
