package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/generated"
	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
)

// A World is the loaded packages and all that they import.
type World struct {
	Fset *token.FileSet
	// Roots are the packages that the patterns matched.
	Roots []*packages.Package
	// Off holds the techniques that the compiler is not to use.
	Off technique.Set
	// Trials take the place of the tuning files of some packages, by their paths.
	Trials map[string]tuning.Choices
	// Direct, unless nil, has the root's func main compiled too, to run as an instance of an ensemble.
	Direct *Direct
	// WholeLoops lets an accelerator run the host loops of twins as one launch each, as it does those of such a program.
	WholeLoops bool

	dir         string
	env         environment
	overlay     map[string][]byte
	trace       *Trace
	sources     map[string][]byte
	constrained map[string]bool
	functions   map[*types.Func]*function
	changeable  map[*types.Var]bool
	indexed     map[*types.Package]bool
	packages    map[*types.Package]*packages.Package
}

// Load loads the packages that patterns match, from the folder dir. If only some fail to load, it returns
// the world with the error. Type errors are tolerated here, because a package may call twins that do not exist yet.
func Load(dir string, patterns ...string) (*World, error) { return LoadOverlaid(dir, nil, patterns...) }

// LoadOverlaid is Load with the content of some files given, by their absolute paths.
func LoadOverlaid(dir string, overlay map[string][]byte, patterns ...string) (*World, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	env, err := goEnv(dir)
	if err != nil {
		return nil, err
	}
	return env.load(dir, overlay, false, patterns)
}

func (env environment) load(dir string, overlay map[string][]byte, tests bool, patterns []string) (*World, error) {
	w := &World{
		Fset: token.NewFileSet(), dir: dir, env: env, overlay: overlay, trace: newTrace(nil),
		sources: map[string][]byte{}, constrained: map[string]bool{}, functions: map[*types.Func]*function{},
		changeable: map[*types.Var]bool{}, indexed: map[*types.Package]bool{}, packages: map[*types.Package]*packages.Package{},
	}
	var lock sync.Mutex
	config := &packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest,
		Dir:  dir, Fset: w.Fset, Overlay: overlay, Tests: tests,
		BuildFlags: []string{"-tags=" + strings.Join(append(env.tags, generated.Tag), ",")},
		ParseFile: func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
			if path, abridged := env.abridgedPackage(name); abridged {
				return parseAbridged(fset, name, src, chosenFunctions[path])
			}
			lock.Lock()
			w.sources[name] = src
			lock.Unlock()
			return parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
		},
	}
	var err error
	if w.Roots, err = packages.Load(config, patterns...); err != nil {
		return nil, err
	}
	if len(w.Roots) == 0 {
		return nil, fmt.Errorf("%s matched no packages", strings.Join(patterns, " "))
	}
	packages.Visit(w.Roots, nil, func(p *packages.Package) { w.packages[p.Types] = p })
	if hidden := w.hideDamagedFiles(); len(hidden) > len(overlay) {
		return env.load(dir, hidden, tests, patterns)
	}
	if problems := w.Problems(w.Roots...); len(problems) > 0 {
		return w, &diag.Messages{Dir: dir, List: problems}
	}
	return w, nil
}

// hideDamagedFiles returns the overlay, with stand-ins for the generated files that can no longer exclude themselves.
func (w *World) hideDamagedFiles() map[string][]byte {
	overlay := map[string][]byte{}
	for _, pkg := range w.packages {
		if pkg.Dir == "" || strings.HasPrefix(pkg.Dir, w.env.library) || w.InModuleCache(pkg.Dir) {
			continue
		}
		entries, _ := os.ReadDir(pkg.Dir)
		for _, entry := range entries {
			if path := filepath.Join(pkg.Dir, entry.Name()); generated.IsName(path) && generated.IsDamaged(path, w.FileText(path)) {
				overlay[path] = []byte(generated.Header("") + "\npackage damaged\n")
			}
		}
	}
	maps.Copy(overlay, w.overlay)
	return overlay
}

// LoadTests loads the test variants of those of pkgs whose test files have directives. It returns nil if there are none.
func (w *World) LoadTests(pkgs []*packages.Package) (*World, error) {
	var paths []string
	for _, pkg := range pkgs {
		entries, _ := os.ReadDir(pkg.Dir)
		if slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			return strings.HasSuffix(entry.Name(), "_test.go") && HasDirective(w.FileText(filepath.Join(pkg.Dir, entry.Name())))
		}) {
			paths = append(paths, pkg.PkgPath)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	tests, err := w.env.load(w.dir, w.overlay, true, paths)
	if tests != nil {
		tests.Off, tests.WholeLoops = w.Off, w.WholeLoops
		tests.Roots = slices.DeleteFunc(tests.Roots, func(p *packages.Package) bool { return p.ForTest == "" })
	}
	return tests, err
}

type environment struct {
	// library and moduleCache end in a separator.
	library, moduleCache string
	tags                 []string
}

func goEnv(dir string) (environment, error) {
	cmd := exec.Command("go", "env", "GOROOT", "GOMODCACHE", "GOFLAGS")
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return environment{}, fmt.Errorf("running the go command: %w", err)
	}
	root, rest, _ := strings.Cut(string(out), "\n")
	cache, flags, _ := strings.Cut(rest, "\n")
	env := environment{
		library:     filepath.Join(strings.TrimSpace(root), "src") + string(filepath.Separator),
		moduleCache: filepath.Clean(strings.TrimSpace(cache)) + string(filepath.Separator),
	}
	for flag := range strings.FieldsSeq(flags) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			env.tags = strings.Split(tags, ",")
		}
	}
	return env, nil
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

// InModuleCache reports whether path lies among the downloaded modules, which nothing may change.
func (w *World) InModuleCache(path string) bool { return strings.HasPrefix(path, w.env.moduleCache) }

// FileText returns a file as it was loaded, or else as it is. What is wrong with one that cannot be read is for the go command to say.
func (w *World) FileText(path string) []byte {
	if text, ok := w.sources[path]; ok {
		return text
	}
	if text, ok := w.overlay[path]; ok {
		return text
	}
	text, _ := os.ReadFile(path)
	return text
}

// source returns the text between two positions of one file.
func (w *World) source(from, to token.Pos) string {
	file := w.Fset.File(from)
	return string(w.sources[file.Name()][file.Offset(from):file.Offset(to)])
}
