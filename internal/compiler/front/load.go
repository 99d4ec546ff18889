package front

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// GeneratorTag is the build tag under which packages are loaded. Generated files exclude themselves
// from it, so a package loads however stale they are.
const GeneratorTag = "sinter_generating"

// inlinedLibrary lists the standard packages whose functions kernels may call. The rest are
// loaded without their bodies, which is most of the time that loading would take.
var inlinedLibrary = []string{"cmp", "math", "math/bits", "math/cmplx", "slices"}

// A World is the loaded packages and all that they import.
type World struct {
	Fset *token.FileSet
	// Roots are the packages that the patterns matched.
	Roots []*packages.Package

	sources   map[string][]byte
	functions map[*types.Func]*function
	indexed   map[*types.Package]bool
	packages  map[*types.Package]*packages.Package
}

// Load loads the packages that patterns match, from the folder dir.
// Type errors are tolerated here, because a package may call twins that do not exist yet.
func Load(dir string, patterns ...string) (*World, error) {
	w := &World{
		Fset: token.NewFileSet(), sources: map[string][]byte{}, functions: map[*types.Func]*function{},
		indexed: map[*types.Package]bool{}, packages: map[*types.Package]*packages.Package{},
	}
	env, err := goEnv(dir)
	if err != nil {
		return nil, err
	}
	var lock sync.Mutex
	config := &packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule,
		Dir:  dir, Fset: w.Fset,
		BuildFlags: []string{"-tags=" + strings.Join(append(env.tags, GeneratorTag), ",")},
		ParseFile: func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
			if env.isOpaqueLibrary(name) {
				return parseDeclarations(fset, name, src)
			}
			lock.Lock()
			w.sources[name] = src
			lock.Unlock()
			return parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
		},
	}
	if w.Roots, err = packages.Load(config, patterns...); err != nil {
		return nil, err
	}
	if len(w.Roots) == 0 {
		return nil, fmt.Errorf("%s matched no packages", strings.Join(patterns, " "))
	}
	var problems []error
	packages.Visit(w.Roots, nil, func(p *packages.Package) {
		w.packages[p.Types] = p
		for _, e := range p.Errors {
			if e.Kind != packages.TypeError {
				problems = append(problems, errors.New(strings.TrimPrefix(e.Error(), "-: ")))
			}
		}
	})
	return w, errors.Join(problems...)
}

type environment struct {
	library string
	tags    []string
}

func goEnv(dir string) (environment, error) {
	cmd := exec.Command("go", "env", "GOROOT", "GOFLAGS")
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return environment{}, fmt.Errorf("running the go command: %w", err)
	}
	root, flags, _ := strings.Cut(string(out), "\n")
	env := environment{library: filepath.Join(strings.TrimSpace(root), "src") + string(filepath.Separator)}
	for flag := range strings.FieldsSeq(flags) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			env.tags = strings.Split(tags, ",")
		}
	}
	return env, nil
}

func (env environment) isOpaqueLibrary(file string) bool {
	rest, standard := strings.CutPrefix(file, env.library)
	return standard && !slices.Contains(inlinedLibrary, filepath.ToSlash(filepath.Dir(rest)))
}

func parseDeclarations(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
	}
	return file, err
}

// Editable returns the roots and those of their dependencies that lie in the user's own modules.
func (w *World) Editable() []*packages.Package {
	var all []*packages.Package
	packages.Visit(w.Roots, nil, func(p *packages.Package) {
		m := p.Module
		if slices.Contains(w.Roots, p) || m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "") {
			all = append(all, p)
		}
	})
	return all
}

// source returns the text between two positions of one file.
func (w *World) source(from, to token.Pos) string {
	file := w.Fset.File(from)
	return string(w.sources[file.Name()][file.Offset(from):file.Offset(to)])
}
