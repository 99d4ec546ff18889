package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

func offFlag(flags *flag.FlagSet) *technique.Set {
	off := new(technique.Set)
	flags.Var(off, "off", "do without these `techniques`, to measure them: all, or some of "+technique.All.String())
	return off
}

func wholeLoopsFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("whole-loops", false, "let an accelerator run a small time loop as one launch, as run -direct does")
}

func conflictsFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("conflicts", false, "make slow twins that return an error where the iterations of a par loop conflict")
}

func emitStage(conflicts bool) compiler.Stage {
	if conflicts {
		return (*compiler.Package).EmitWatched
	}
	return (*compiler.Package).Emit
}

func checkPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "-") {
			return fmt.Errorf("sinter: put %s before the packages", pattern)
		}
		if strings.HasSuffix(pattern, ".go") {
			return fmt.Errorf("sinter: %s is a file; name its package, such as . or ./solver", pattern)
		}
	}
	return nil
}

func loadMain(pattern string, off technique.Set) (*front.World, error) {
	world, err := load([]string{pattern}, off)
	if err == nil && (len(world.Roots) != 1 || world.Roots[0].Name != "main" && len(world.Problems(world.Roots...)) == 0) {
		err = fmt.Errorf("sinter: %s is not one main package", pattern)
	}
	return world, err
}

func load(patterns []string, off technique.Set) (*front.World, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	if err := checkPatterns(patterns); err != nil {
		return nil, err
	}
	world, err := front.Load("", patterns...)
	if world == nil {
		return nil, err
	}
	world.Off = off
	// The packages that did not load are reported with the refusals of the others.
	return world, nil
}

func compileAll(world *front.World, pkgs []*packages.Package, dump io.Writer, then compiler.Stage) ([]*compiler.Package, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return compiler.CompileAll(world, pkgs, dir, dump, then)
}

// changes works out what pkgs need on disk.
func changes(world *front.World, pkgs []*packages.Package, ptx, conflicts bool) ([]compiler.Change, error) {
	compiled, err := compileAll(world, pkgs, nil, emitStage(conflicts))
	if err != nil {
		return nil, err
	}
	return compiler.Changes(compiled, embeddedPTX(ptx))
}

// apply puts off an interrupt for the moment that writing takes.
func apply(changes []compiler.Change) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	err := compiler.Apply(changes)
	if signal.Stop(signals); len(signals) > 0 {
		return errors.Join(err, errors.New("sinter: interrupted"))
	}
	return err
}

func genCommand(flags *flag.FlagSet) func([]string) error {
	check := flags.Bool("check", false, "write nothing, and fail if any generated file is out of date")
	ptx := flags.Bool("ptx", false, "also embed the CUDA kernels as PTX, so that the program needs only NVIDIA's driver; this needs NVRTC")
	conflicts, off, wholeLoops := conflictsFlag(flags), offFlag(flags), wholeLoopsFlag(flags)
	return func(patterns []string) error {
		world, err := load(patterns, *off)
		if err != nil {
			return err
		}
		world.WholeLoops = *wholeLoops
		changes, err := changes(world, world.Roots, *ptx, *conflicts)
		if err != nil {
			return err
		}
		if !*check {
			return apply(changes)
		}
		var errs []error
		for _, change := range changes {
			if !change.Needless {
				errs = append(errs, fmt.Errorf("%s is out of date; run sinter gen%s", change.Path, map[bool]string{true: " -conflicts"}[*conflicts]))
			}
		}
		return errors.Join(errs...)
	}
}

func vetCommand(*flag.FlagSet) func([]string) error {
	return func(patterns []string) error {
		world, err := load(patterns, 0)
		if err == nil {
			_, err = compileAll(world, world.Roots, nil, (*compiler.Package).Emit)
		}
		return err
	}
}

func explainCommand(flags *flag.FlagSet) func([]string) error {
	showIR := flags.Bool("ir", false, "also print the compiler's intermediate form after each pass")
	direct := flags.Bool("direct", false, "explain func main, as ensemble and run -direct compile it; that is the default for a program with no marked function")
	off, wholeLoops := offFlag(flags), wholeLoopsFlag(flags)
	return func(patterns []string) error {
		var dump io.Writer
		if *showIR {
			dump = os.Stdout
		}
		world, err := load(patterns, *off)
		if err != nil {
			return err
		}
		if world.WholeLoops = *wholeLoops; *direct || len(world.Roots) == 1 && world.IsUnmarkedProgram(world.Roots[0]) {
			world.Direct = &front.Direct{Accelerator: true}
		}
		text := ""
		_, err = compileAll(world, world.Roots, dump, func(pkg *compiler.Package) error {
			text += pkg.Explain()
			return nil
		})
		if err != nil {
			return err
		}
		if text == "" {
			text = "no function is marked " + front.Directive + "\n"
		}
		_, err = fmt.Print(text)
		return err
	}
}
