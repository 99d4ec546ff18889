package origin

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// A declaration is the syntax that gives an object its meaning.
type declaration struct {
	// head is all of it but a function's body.
	head []ast.Node
	// function is nil for other objects.
	function *ast.FuncDecl
}

func (d declaration) all() []ast.Node {
	if d.function != nil {
		return []ast.Node{d.function}
	}
	return d.head
}

func declarations(pkg *packages.Package) map[types.Object]declaration {
	found, defs := map[types.Object]declaration{}, pkg.TypesInfo.Defs
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				head := []ast.Node{decl.Type}
				if decl.Recv != nil {
					head = append(head, decl.Recv)
				}
				found[defs[decl.Name]] = declaration{head, decl}
			case *ast.GenDecl:
				var values ast.Node
				for _, spec := range decl.Specs {
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						found[defs[spec.Name]] = declaration{head: []ast.Node{spec}}
					case *ast.ValueSpec:
						// A constant without a value repeats the last that had one.
						if decl.Tok != token.CONST || len(spec.Values) > 0 || values == nil {
							values = spec
						}
						for _, name := range spec.Names {
							found[defs[name]] = declaration{head: []ast.Node{values}}
						}
					}
				}
			}
		}
	}
	return found
}

// nameOf returns the name under which a package's index holds obj.
func nameOf(obj types.Object) string {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return obj.Name()
	}
	if owner, ok := withoutPointer(fn.Signature().Recv().Type()).(*types.Named); ok {
		return owner.Obj().Name() + "." + obj.Name()
	}
	return obj.Name()
}

func withoutPointer(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}
