package origin

import (
	"go/ast"
	"go/types"

	"github.com/sinter-go/sinter/internal/fingerprint"
)

// A reliance is how much a twin has taken from a declaration.
type reliance uint8

const (
	// platform is for plain Go behind a build constraint, which the compiler takes to do anything.
	platform reliance = iota + 1
	// read is for plain Go that the twin calls. The compiler has read what it may touch.
	read
	// copied is for what generated code repeats: compiled functions, and the constants, types and signatures that they use.
	copied
)

// uses gathers the facts of one twin.
type uses struct {
	*Origin
	facts   map[int]reliance
	visited map[types.Object]reliance
	// Each of the dynamic names may be called, through an interface or a type parameter, on each of the named types.
	named   []*types.Named
	dynamic []dynamicCall
}

type dynamicCall struct {
	method string
	reliance
}

func (o *Origin) usesOf(entry *types.Func) *uses {
	u := &uses{Origin: o, facts: map[int]reliance{}, visited: map[types.Object]reliance{}}
	u.object(entry, copied)
	u.chosenFor(entry)
	u.rely(subject{entry.Pkg(), nameOf(entry), fingerprint.Directive}, copied)
	return u
}

func (u *uses) rely(about subject, how reliance, nodes ...ast.Node) int {
	fact := u.fact(about, nodes...)
	u.facts[fact] = max(u.facts[fact], how)
	return fact
}

func (u *uses) object(obj types.Object, how reliance) {
	s := u.source(obj.Pkg())
	if s == nil || u.visited[obj] >= how {
		return
	}
	decl, found := s.syntax[obj]
	if !found {
		return
	}
	u.visited[obj] = how
	fn, _ := obj.(*types.Func)
	_, constant := obj.(*types.Const)
	whole, name := how, nameOf(obj)
	if fn != nil && !u.trace.Lowered[fn] {
		whole = min(how, read)
	}
	if whole == read && (fn != nil || constant) && u.world.Constrained(obj.Pos()) {
		whole = platform
	}
	fact := u.rely(subject{obj.Pkg(), name, fingerprint.Whole}, whole, decl.all()...)
	if whole == copied && fn != nil {
		u.addFunction(s, decl.function, fact)
	}
	if how == copied && whole != copied {
		if whole == platform {
			u.rely(subject{obj.Pkg(), name, fingerprint.Signature}, copied, decl.head...)
		}
		u.mentions(s, decl.head, copied)
	}
	u.mentions(s, decl.all(), whole)
	if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
		u.named = append(u.named, named)
		for _, call := range u.dynamic {
			u.method(named, call.method, min(how, call.reliance))
		}
	}
}

func (u *uses) mentions(s *source, nodes []ast.Node, how reliance) {
	for _, node := range nodes {
		for n := range ast.Preorder(node) {
			switch n := n.(type) {
			case *ast.Ident:
				u.mention(s, s.TypesInfo.Uses[n], how)
			case *ast.SelectorExpr:
				if selection := s.TypesInfo.Selections[n]; selection != nil && len(selection.Index()) > 1 {
					u.promoted(selection.Recv(), n.Sel.Name, len(selection.Index()), how)
				}
			case *ast.TypeAssertExpr:
				u.asserted(s, n.Type, how)
			case *ast.CaseClause:
				for _, e := range n.List {
					u.asserted(s, e, how)
				}
			case *ast.CallExpr:
				u.libraryCall(s, n, how)
			}
		}
	}
}

func (u *uses) mention(s *source, obj types.Object, how reliance) {
	fn, _ := obj.(*types.Func)
	switch {
	case obj == nil:
	case obj.Parent() == types.Universe:
		// Any file of the package could take the name over.
		u.rely(subject{pkg: s.Types, name: obj.Name()}, how)
	case fn == nil:
		u.object(obj, how)
	case fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()):
		if u.callDynamically(fn.Name(), how); how == copied {
			u.chosenFor(fn.Origin())
		}
	default:
		u.object(fn.Origin(), how)
	}
}

// chosenFor records the types that the compiler picked for fn by itself.
func (u *uses) chosenFor(fn *types.Func) {
	for _, t := range u.trace.Chosen[fn] {
		u.typ(t)
	}
}

func (u *uses) typ(t types.Type) {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		u.object(t.Obj(), copied)
		for arg := range t.TypeArgs().Types() {
			u.typ(arg)
		}
	case interface{ Elem() types.Type }:
		u.typ(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			u.typ(field.Type())
		}
	}
}

// undeclared records that t has no method of that name, if that is so.
func (u *uses) undeclared(t *types.Named, name string, how reliance) {
	s := u.source(t.Obj().Pkg())
	name = t.Obj().Name() + "." + name
	if s != nil && t.Obj().Parent() == s.Types.Scope() && !types.IsInterface(t) && s.written[name] == nil {
		u.rely(subject{pkg: s.Types, name: name}, how)
	}
}

// promoted records that no method hides a field or method that t has from depth levels down.
func (u *uses) promoted(t types.Type, name string, depth int, how reliance) {
	t = withoutPointer(t)
	if named, ok := t.(*types.Named); ok {
		u.undeclared(named, name, how)
	}
	if fields, ok := t.Underlying().(*types.Struct); ok && depth > 1 {
		for field := range fields.Fields() {
			if field.Embedded() {
				u.promoted(field.Type(), name, depth-1, how)
			}
		}
	}
}
