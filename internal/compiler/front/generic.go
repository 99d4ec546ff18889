package front

import (
	"cmp"
	"go/types"
	"slices"
)

// This file chooses the types for which a generic entry point is compiled: those with which its package
// and its tests use it or its twin, and then the likeliest of those that its constraints allow.

// maxGuesses bounds the instances that nothing in the package asks for.
const maxGuesses = 20

// likelyKinds are in order of how often numerical code uses them. The first commonKinds are tried where any type will do.
var likelyKinds = []types.BasicKind{
	types.Float64, types.Float32, types.Int, types.Int32, types.Int64, types.Uint8, types.Complex128,
	types.Complex64, types.Uint32, types.Uint64, types.Int16, types.Uint16, types.Int8, types.Uint, types.Bool,
}

const commonKinds = 7

func (l *lowerer) instances(fn *types.Func) []*instance {
	params := typeParameters(fn)
	var all []*instance
	seen := map[string]bool{}
	add := func(args []types.Type, guessed bool) bool {
		in := &instance{typeArgs: resolved(params, args)}
		if !satisfy(params, in.typeArgs) {
			return false
		}
		// Go converts and asserts a type parameter differently from an interface.
		if !needsExactTypes(params) && !l.asksForMethods(fn) && !slices.ContainsFunc(args, isPlainInterface) {
			in = l.withStandIns(fn.Pos(), params, args)
		}
		key := ""
		for _, t := range in.typeArgs {
			key += l.typeKey(withoutStandIns(t)) + ";"
		}
		if seen[key] {
			return false
		}
		in.guessed, seen[key], all = guessed, true, append(all, in)
		return true
	}
	for _, args := range l.usedTypeArguments(fn, user{l.pkg.Types, l.pkg.TypesInfo, l.pkg.Syntax}) {
		add(args, false)
	}
	if slices.ContainsFunc(params, func(p *types.TypeParam) bool { return len(terms(p.Constraint())) == 0 }) {
		// A test must not keep its package from compiling, so these count as guesses.
		for _, args := range l.usedTypeArguments(fn, l.tests()...) {
			add(args, true)
		}
	}
	guesses := 0
	for _, args := range l.likelyTypeArguments(params) {
		if guesses < maxGuesses && add(args, true) {
			guesses++
		}
	}
	return all
}

func isPlainInterface(t types.Type) bool { return types.IsInterface(t) && !isTypeParam(t) }

func needsExactTypes(params []*types.TypeParam) bool {
	return slices.ContainsFunc(params, func(p *types.TypeParam) bool { return constraintOf(p).NumMethods() > 0 })
}

// isOpen reports whether p's constraint lets code see nothing of its argument but how it lies in memory.
func isOpen(p *types.TypeParam) bool {
	return len(terms(p.Constraint())) == 0 && constraintOf(p).NumMethods() == 0
}

func constraintOf(p *types.TypeParam) *types.Interface {
	return p.Constraint().Underlying().(*types.Interface)
}

// resolved returns args with the parameters that they mention, as []E does, replaced.
func resolved(params []*types.TypeParam, args []types.Type) []types.Type {
	args = slices.Clone(args)
	for range params {
		for i := range args {
			args[i] = substitute(args[i], params, args)
		}
	}
	return args
}

func satisfy(params []*types.TypeParam, args []types.Type) bool {
	for i, param := range params {
		if mentions(args[i], isTypeParam) || !types.Satisfies(args[i], substitute(param.Constraint(), params, args).Underlying().(*types.Interface)) {
			return false
		}
	}
	return true
}

func isTypeParam(t types.Type) bool {
	_, ok := t.(*types.TypeParam)
	return ok
}

// likelyTypeArguments returns combinations of candidates, the likeliest first.
func (l *lowerer) likelyTypeArguments(params []*types.TypeParam) [][]types.Type {
	type combination struct {
		args []types.Type
		rank int
	}
	const enough = 1000
	all := []combination{{}}
	for _, param := range params {
		var longer []combination
		for rank, t := range l.candidates(param) {
			for _, c := range all {
				longer = append(longer, combination{append(slices.Clip(c.args), t), c.rank + rank})
			}
		}
		slices.SortStableFunc(longer, func(a, b combination) int { return cmp.Compare(a.rank, b.rank) })
		all = longer[:min(len(longer), enough)]
	}
	var lists [][]types.Type
	for _, c := range all {
		lists = append(lists, c.args)
	}
	return lists
}

func (l *lowerer) candidates(param *types.TypeParam) []types.Type {
	constraint := constraintOf(param)
	all := terms(constraint)
	kinds := likelyKinds
	if len(all) == 0 {
		kinds = kinds[:commonKinds]
	}
	// Strings are rarely meant, and their operations mostly do not compile.
	all = slices.DeleteFunc(all, func(t types.Type) bool { _, basic := t.(*types.Basic); return basic })
	for i, kind := range kinds {
		all = slices.Insert(all, i, types.Type(types.Typ[kind]))
	}
	for _, t := range declaredTypes(l.pkg.Types) {
		if constraint.NumMethods() > 0 || constraint.IsMethodSet() && !isPointer(t) && isFlat(t) {
			all = append(all, t)
		}
	}
	if mentions(param.Constraint(), isTypeParam) {
		return all
	}
	return slices.DeleteFunc(all, func(t types.Type) bool { return !types.Satisfies(t, constraint) })
}

// terms lists the types that a constraint names.
func terms(t types.Type) []types.Type {
	var all []types.Type
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			all = append(all, terms(embedded)...)
		}
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, terms(term.Type())...)
		}
	default:
		all = append(all, t)
	}
	return all
}
