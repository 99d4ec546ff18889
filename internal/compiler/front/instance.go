package front

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An instance is one compiled form of a generic entry point.
//
// Where the constraints have no methods, it serves every type with the same underlying type. Its type arguments
// are then stand-ins: named types that host code spells as type parameters of its own, so that they keep
// their identity in whatever runs as plain Go.
type instance struct {
	typeArgs []types.Type
	// guessed is set if the package does not itself use these types.
	guessed bool
	// declared is the list of type parameters of its host functions, if it has stand-ins,
	// and witnesses have the underlying types of those.
	declared  string
	witnesses []types.Type
}

const standInPrefix = "_T"

// pseudoType returns a type that is spelled name and belongs to no package.
func pseudoType(name string, underlying types.Type) *types.Named {
	return types.NewNamed(types.NewTypeName(token.NoPos, nil, name, nil), underlying, nil)
}

func isStandIn(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && named.Obj().Pkg() == nil && strings.HasPrefix(named.Obj().Name(), standInPrefix)
}

func hasStandIn(t types.Type) bool { return mentions(t, isStandIn) }

func withoutStandIns(t types.Type) types.Type {
	return mapType(t, func(t types.Type) types.Type {
		if isStandIn(t) {
			return withoutStandIns(t.Underlying())
		}
		return nil
	})
}

// withStandIns returns the instance for params whose arguments have the underlying types of shapes, which may mention params.
func (l *lowerer) withStandIns(pos token.Pos, params []*types.TypeParam, shapes []types.Type) *instance {
	in := &instance{witnesses: shapes}
	for i := range params {
		in.typeArgs = append(in.typeArgs, pseudoType(fmt.Sprint(standInPrefix, i), nil))
	}
	var declared []string
	for i, param := range params {
		standIn := in.typeArgs[i].(*types.Named)
		standIn.SetUnderlying(substitute(shapes[i].Underlying(), params, in.typeArgs))
		declared = append(declared, standIn.Obj().Name()+" "+l.typeText(pos, substitute(param.Constraint(), params, in.typeArgs)))
	}
	in.declared = "[" + strings.Join(declared, ", ") + ",]"
	return in
}

func substitute(t types.Type, params []*types.TypeParam, args []types.Type) types.Type {
	return mapType(t, func(t types.Type) types.Type {
		if param, ok := t.(*types.TypeParam); ok && slices.Contains(params, param) {
			return args[slices.Index(params, param)]
		}
		return nil
	})
}

// parameters and arguments follow the name of a host function where it is declared and where it is used. The instance may be nil.
func (in *instance) parameters() string {
	if in == nil {
		return ""
	}
	return in.declared
}

func (in *instance) arguments() string {
	if in.parameters() == "" {
		return ""
	}
	return "[" + typeList(in.typeArgs) + "]"
}

// typeList spells types that belong to no package.
func typeList(list []types.Type) string {
	var names []string
	for _, t := range list {
		names = append(names, t.String())
	}
	return strings.Join(names, ", ")
}
