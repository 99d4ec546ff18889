// Package compiler drives the stages that turn a package's marked functions into generated files.
package compiler

import (
	"errors"
	"fmt"
	"go/types"
	"io"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/emit/gocode"
	"github.com/sinter-go/sinter/internal/compiler/explain"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/generated"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/pass"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
)

// A Package is the result of compiling one Go package.
type Package struct {
	world   *front.World
	source  *packages.Package
	trace   *front.Trace
	program *ir.Program
	report  *diag.Report
	output  output
	// tuned holds the choices in use. lapsed names the functions whose choices are for other source, and strays those that do not exist.
	tuned          tuning.Choices
	lapsed, strays []string
}

// A Stage is what is done with a package once it is compiled.
type Stage func(*Package) error

// Compile compiles pkg. Messages name files relative to dir. If dump is not nil, it receives the IR after each pass.
func Compile(world *front.World, pkg *packages.Package, dir string, dump io.Writer) (*Package, error) {
	p, report := compile(world, pkg, dir, dump, nil)
	if err := report.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// CompileAll compiles pkgs and their tests, and takes each through then, unless that is nil.
// Its error is a *diag.Messages with all that is wrong with any of them, unless the go command fails.
func CompileAll(world *front.World, pkgs []*packages.Package, dir string, dump io.Writer, then Stage) ([]*Package, error) {
	var compiled []*Package
	var messages []diag.Message
	compileIn := func(world *front.World, pkgs []*packages.Package) (loaded []*packages.Package) {
		for _, pkg := range pkgs {
			if problems := world.Problems(pkg); len(problems) > 0 {
				messages = append(messages, problems...)
				continue
			}
			p, report := compile(world, pkg, dir, dump, then)
			compiled, messages, loaded = append(compiled, p), append(messages, report.Messages()...), append(loaded, pkg)
		}
		return loaded
	}
	loaded := compileIn(world, pkgs)
	if world.Direct != nil {
		loaded = nil
	}
	tests, err := world.LoadTests(loaded)
	if tests != nil {
		compileIn(tests, tests.Roots)
	} else if err != nil {
		return nil, err
	}
	if len(messages) > 0 {
		return nil, &diag.Messages{Dir: dir, List: diag.Sorted(messages)}
	}
	return compiled, nil
}

// compile returns a package that is of no use if the report holds refusals.
func compile(world *front.World, pkg *packages.Package, dir string, dump io.Writer, then Stage) (*Package, *diag.Report) {
	attempt := func(only *types.Func, dump io.Writer) (*Package, error) {
		p := &Package{source: pkg, report: &diag.Report{Fset: world.Fset, Dir: dir}}
		p.world, p.trace = world.Tracing(only)
		return p, p.run(dump, then)
	}
	whole, defect := attempt(nil, dump)
	if defect == nil && whole.report.Err() == nil {
		return whole, whole.report
	}
	// One function's failure stops the stages for all, so each is tried alone.
	defects := map[*types.Func]error{}
	for _, fn := range whole.trace.Entries {
		alone, err := attempt(fn, nil)
		for _, refusal := range alone.report.Refusals {
			whole.report.Refuse(refusal)
		}
		if err != nil {
			defects[fn] = err
		}
	}
	if defect != nil && len(defects) == 0 {
		defects[nil] = defect
	}
	if !whole.blameDeclarations() {
		for fn, defect := range defects {
			whole.refuseDefect(fn, defect)
		}
	}
	whole.explainMissingTwins()
	return whole, whole.report
}

// run returns the compiler's own failure, if there is one. Refusals go to the report.
func (p *Package) run(dump io.Writer, then Stage) (defect error) {
	defer func() {
		if value := recover(); value != nil {
			defect = fmt.Errorf("%v%s", value, panicPlace())
		}
	}()
	if p.lower(); p.report.Err() != nil {
		return nil
	}
	err := pass.Run(p.program, p.report, dump)
	if err == nil && then != nil {
		err = then(p)
	}
	if errors.Is(err, p.report) {
		return nil
	}
	return err
}

// Source returns the package as it was loaded.
func (p *Package) Source() *packages.Package { return p.source }

// Explain says, by source line, what became of each loop and why. With a form, it adds each kernel's code in that.
func (p *Package) Explain(form explain.Form) []*explain.Note {
	return explain.Program(p.program, p.report, explain.Options{Form: form, Tuned: p.tuned, Lapsed: p.lapsed})
}

// Empty reports whether the package has no marked function.
func (p *Package) Empty() bool { return len(p.trace.Entries) == 0 }

// GPUSources returns every form of every kernel that runs on GPUs.
func (p *Package) GPUSources() []string { return gocode.Emit(p.program).GPUSources }

func (p *Package) variant() generated.Variant {
	switch p.source.ForTest {
	case "":
		return generated.Plain
	case p.source.PkgPath:
		return generated.InternalTest
	}
	return generated.ExternalTest
}
