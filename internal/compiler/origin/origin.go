// Package origin records what each twin was generated from, so that it can tell when it is stale.
//
// A twin depends on every declaration that its function mentions, at any remove, and on some names staying
// undeclared. That is found from the types alone (uses.go), so it holds whatever the compiler makes of them.
package origin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/fingerprint"
)

// An Origin is the record of one generated file.
type Origin struct {
	fingerprint.Record
	// Sources go with the record's packages.
	Sources []*packages.Package

	world     *front.World
	trace     *front.Trace
	sources   map[*types.Package]*source
	facts     map[subject]int
	functions []function
}

// A source is a package's declarations, as the type checker and as the runtime see them.
type source struct {
	*packages.Package
	syntax map[types.Object]declaration
	// formatted is the index of the files after gofmt.
	written, formatted fingerprint.Index
}

// A subject is what a fact is about.
type subject struct {
	pkg    *types.Package
	name   string
	aspect fingerprint.Aspect
}

// A function is one that was compiled, so that checks and line directives point into it.
type function struct {
	syntax ast.Node
	decl   *fingerprint.Decl
	fact   int
}

// Of returns the origin of the twins that were lowered for pkg.
func Of(world *front.World, pkg *packages.Package, trace *front.Trace) *Origin {
	o := &Origin{world: world, trace: trace, sources: map[*types.Package]*source{}, facts: map[subject]int{}}
	o.Layout = &fingerprint.Layout{Unformatted: map[int]uint64{}}
	packages.Visit([]*packages.Package{pkg}, nil, func(p *packages.Package) {
		// Go's library and Sinter's keep their meaning from one version to the next.
		if p == pkg || p.Module != nil && !slices.Contains([]string{ir.ModulePath, ir.ParPath, ir.RuntimePath}, p.PkgPath) {
			o.sources[p.Types] = &source{Package: p}
		}
	})
	o.packageNumber(pkg)
	for _, entry := range trace.Entries {
		u := o.usesOf(entry)
		twin := fingerprint.Twin{Name: nameOf(entry) + "On"}
		for _, fact := range slices.Sorted(maps.Keys(u.facts)) {
			if u.facts[fact] == platform {
				twin.Platform = append(twin.Platform, fact)
			} else {
				twin.Needs = append(twin.Needs, fact)
			}
		}
		o.Twins = append(o.Twins, twin)
	}
	return o
}

// Sums returns a hash of what each twin depends on, by the name of its function.
func (o *Origin) Sums() map[string]string {
	sums := map[string]string{}
	for _, twin := range o.Twins {
		var facts []string
		for _, i := range twin.Needs {
			facts = append(facts, fmt.Sprint(o.Facts[i].Name, " ", o.Facts[i].Sum))
		}
		slices.Sort(facts)
		sums[strings.TrimSuffix(twin.Name, "On")] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(facts, "\n"))))
	}
	return sums
}

func (o *Origin) packageNumber(pkg *packages.Package) int {
	if at := slices.Index(o.Sources, pkg); at >= 0 {
		return at
	}
	described := fingerprint.Package{Path: pkg.PkgPath, Name: pkg.Name}
	described.Tests = slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if described.Release = Release(pkg); described.Release != "" {
		described.Module = pkg.Module.Path
	}
	o.Sources, o.Packages = append(o.Sources, pkg), append(o.Packages, described)
	return len(o.Sources) - 1
}

// Release returns the path@version that pkg was downloaded as, or "" if it is the user's own.
func Release(pkg *packages.Package) string {
	if pkg.Module != nil {
		if module := cmp.Or(pkg.Module.Replace, pkg.Module); module.Version != "" {
			return module.Path + "@" + module.Version
		}
	}
	return ""
}

// source returns nil for a package that twins do not depend on.
func (o *Origin) source(pkg *types.Package) *source {
	s := o.sources[pkg]
	if s == nil || s.syntax != nil {
		return s
	}
	s.syntax = declarations(s.Package)
	var written, formatted []*fingerprint.File
	for _, path := range s.GoFiles {
		name, text := filepath.Base(path), o.world.FileText(path)
		written = append(written, fingerprint.Scan(name, text))
		formatted = append(formatted, written[len(written)-1])
		if Release(s.Package) != "" {
			continue
		}
		if tidy, err := format.Source(text); err == nil && !slices.Equal(tidy, text) {
			formatted[len(formatted)-1] = fingerprint.Scan(name, tidy)
		}
	}
	s.written, s.formatted = fingerprint.IndexOf(written), fingerprint.IndexOf(formatted)
	return s
}

// fact returns the number of the fact about a subject, whose syntax is nodes.
func (o *Origin) fact(about subject, nodes ...ast.Node) int {
	if number, known := o.facts[about]; known {
		return number
	}
	number, s := len(o.Facts), o.source(about.pkg)
	fact := fingerprint.Fact{Package: o.packageNumber(s.Package), Name: about.name, Aspect: about.aspect}
	if decls := s.written[about.name]; len(decls) > 0 {
		fact.Sum, fact.Constraint = s.formatted[about.name][0].Sum(about.aspect), decls[0].File.Constraint
		fact.Imports = s.importsOf(nodes, decls[0].File)
		if sum := decls[0].Sum(about.aspect); sum != fact.Sum {
			o.Layout.Unformatted[number] = sum
		}
	}
	o.facts[about], o.Facts = number, append(o.Facts, fact)
	return number
}

// importsOf lists the imports that nodes use, leaving out those that cgo added to file.
func (s *source) importsOf(nodes []ast.Node, file *fingerprint.File) string {
	imports := map[string]bool{}
	add := func(name, path string) {
		if file.Imports(name, path) {
			imports[name+"="+path] = true
		}
	}
	for _, node := range nodes {
		for n := range ast.Preorder(node) {
			id, _ := n.(*ast.Ident)
			switch obj := s.TypesInfo.Uses[id].(type) {
			case nil:
			case *types.PkgName:
				add(obj.Name(), obj.Imported().Path())
			default:
				if obj.Pkg() != nil && obj.Pkg() != s.Types {
					add(".", obj.Pkg().Path())
				}
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(imports)), " ")
}

// addFunction notes where a compiled function lies.
func (o *Origin) addFunction(s *source, syntax ast.Node, fact int) {
	decls := s.written[o.Facts[fact].Name]
	if len(decls) == 0 || slices.ContainsFunc(o.functions, func(f function) bool { return f.fact == fact }) {
		return
	}
	o.functions = append(o.functions, function{syntax, decls[0], fact})
	lines := fingerprint.Lines{Fact: fact, File: o.LineFile(filepath.Join(s.Dir, decls[0].File.Name))}
	lines.First, lines.Words = decls[0].Lines()
	o.Layout.Functions = append(o.Layout.Functions, lines)
}

// LineFile returns the name of a file for line directives. It tells apart packages whose files have the same names.
func (o *Origin) LineFile(path string) string {
	for _, pkg := range o.Sources {
		if pkg.Dir == filepath.Dir(path) && pkg.Dir != o.Sources[0].Dir {
			return pkg.PkgPath + "/" + filepath.Base(path)
		}
	}
	return filepath.Base(path)
}

// AddSite adds the next entry of the module's table of checks, and reports whether the runtime will find its line.
// It does not where the user's own line directives name another file.
func (o *Origin) AddSite(pos token.Pos) bool {
	var spot fingerprint.Spot
	at := o.world.Fset.Position(pos)
	for _, f := range o.functions {
		if f.syntax.Pos() <= pos && pos < f.syntax.End() && filepath.Base(at.Filename) == f.decl.File.Name {
			spot = f.decl.Spot(at.Line, at.Column)
			spot.Fact = f.fact
		}
	}
	o.Sites = append(o.Sites, spot)
	return spot.Word > 0
}
