package front

import (
	"go/types"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// is reports whether t's underlying type is a T.
func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func isPointer(t types.Type) bool { return is[*types.Pointer](t) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isNil(t types.Type) bool { return t == types.Typ[types.UntypedNil] }

// elem returns the element type of a pointer, slice, array or string.
func elem(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return types.Typ[types.Byte]
}

var basicLayouts = map[types.BasicKind]*ir.Type{
	types.Bool: ir.Bool, types.Int: ir.Int, types.Int8: ir.Int8, types.Int16: ir.Int16, types.Int32: ir.Int32,
	types.Int64: ir.Int64, types.Uint: ir.Uint, types.Uint8: ir.Uint8, types.Uint16: ir.Uint16,
	types.Uint32: ir.Uint32, types.Uint64: ir.Uint64, types.Uintptr: ir.Uint,
	types.Float32: ir.Float32, types.Float64: ir.Float64, types.String: ir.StringHeader,
	types.Complex64: ir.StructOf(ir.Float32, ir.Float32), types.Complex128: ir.StructOf(ir.Float64, ir.Float64),
	types.UnsafePointer: ir.Pointer, types.UntypedNil: ir.Pointer,
}

// layout returns how t lies in memory.
func (l *lowerer) layout(t types.Type) *ir.Type {
	if known := l.layouts[t]; known != nil {
		return known
	}
	result := ir.Pointer
	switch u := types.Default(t).Underlying().(type) {
	case *types.Basic:
		if result = basicLayouts[u.Kind()]; result == nil {
			panic(alreadyRefused{})
		}
	case *types.Slice:
		result = ir.SliceHeader
	case *types.Interface:
		result = ir.Interface
	case *types.Array:
		result = ir.ArrayOf(l.layout(u.Elem()), u.Len())
	case *types.Struct:
		var fields []*ir.Type
		for field := range u.Fields() {
			fields = append(fields, l.layout(field.Type()))
		}
		result = ir.StructOf(fields...)
	}
	l.layouts[t] = result
	return result
}

func hasArray(t *ir.Type) bool {
	return t.Kind == ir.KindArray || slices.ContainsFunc(t.Fields, hasArray)
}

// mapType rebuilds t with each part for which replace returns a type replaced by it.
func mapType(t types.Type, replace func(types.Type) types.Type) types.Type {
	t = types.Unalias(t)
	if replaced := replace(t); replaced != nil {
		return replaced
	}
	part := func(t types.Type) types.Type { return mapType(t, replace) }
	switch t := t.(type) {
	case *types.Pointer:
		return types.NewPointer(part(t.Elem()))
	case *types.Slice:
		return types.NewSlice(part(t.Elem()))
	case *types.Array:
		return types.NewArray(part(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(part(t.Key()), part(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), part(t.Elem()))
	case *types.Tuple:
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), part(v.Type())))
		}
		return types.NewTuple(vars...)
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, part(t.Params()).(*types.Tuple), part(t.Results()).(*types.Tuple), t.Variadic())
	case *types.Struct:
		var fields []*types.Var
		var tags []string
		for i := range t.NumFields() {
			f := t.Field(i)
			fields, tags = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), part(f.Type()), f.Embedded())), append(tags, t.Tag(i))
		}
		return types.NewStruct(fields, tags)
	case *types.Union:
		var terms []*types.Term
		for term := range t.Terms() {
			terms = append(terms, types.NewTerm(term.Tilde(), part(term.Type())))
		}
		return types.NewUnion(terms)
	case *types.Interface:
		var methods []*types.Func
		var embedded []types.Type
		for m := range t.ExplicitMethods() {
			methods = append(methods, types.NewFunc(m.Pos(), m.Pkg(), m.Name(), part(m.Signature()).(*types.Signature)))
		}
		for e := range t.EmbeddedTypes() {
			embedded = append(embedded, part(e))
		}
		return types.NewInterfaceType(methods, embedded).Complete()
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			var args []types.Type
			for arg := range t.TypeArgs().Types() {
				args = append(args, part(arg))
			}
			if instance, err := types.Instantiate(nil, t.Origin(), args, false); err == nil {
				return instance
			}
		}
	}
	return t
}

// mentions reports whether t, or a type that its spelling includes, matches.
func mentions(t types.Type, match func(types.Type) bool) bool {
	found := false
	mapType(t, func(t types.Type) types.Type {
		if found = found || match(t); found {
			return t
		}
		return nil
	})
	return found
}

// namedBehind returns the named type that t is or points to, or nil.
func namedBehind(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func isLocalType(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && isLocal(named.Obj())
}

func isLocal(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

// concrete returns t with the frame's type arguments in place of its type parameters.
func (f *frame) concrete(t types.Type) types.Type {
	if len(f.typeArgs) == 0 {
		return t
	}
	return mapType(t, func(t types.Type) types.Type {
		// A type declared inside a generic function is a new type in each instance.
		if named, ok := t.(*types.Named); ok && isLocal(named.Obj()) && f.typeArgs[t] == nil {
			obj := named.Obj()
			instance := types.NewNamed(types.NewTypeName(obj.Pos(), obj.Pkg(), obj.Name(), nil), nil, nil)
			f.typeArgs[t] = instance
			instance.SetUnderlying(f.concrete(named.Underlying()))
		}
		return f.typeArgs[t]
	})
}
