package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/front"
)

func load(patterns []string) (*front.World, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "-") {
			return nil, fmt.Errorf("sinter: put %s before the packages", pattern)
		}
		if strings.HasSuffix(pattern, ".go") {
			return nil, fmt.Errorf("sinter: %s is a file; name its package, such as . or ./solver", pattern)
		}
	}
	return front.Load("", patterns...)
}

// compileAll compiles every package, so that all refusals are reported at once.
func compileAll(world *front.World, pkgs []*packages.Package, dump io.Writer) ([]*compiler.Package, error) {
	dir, err := os.Getwd()
	errs := []error{err}
	var compiled []*compiler.Package
	for _, pkg := range pkgs {
		result, err := compiler.Compile(world, pkg, dir, dump)
		compiled, errs = append(compiled, result), append(errs, err)
	}
	return compiled, errors.Join(errs...)
}

func compilePatterns(patterns []string, dump io.Writer) ([]*compiler.Package, error) {
	world, err := load(patterns)
	if err != nil {
		return nil, err
	}
	return compileAll(world, world.Roots, dump)
}

// generate hands each file that is out of date to apply, once all have been worked out.
func generate(compiled []*compiler.Package, ptx bool, apply func(compiler.Change) error) error {
	var changes []compiler.Change
	for _, pkg := range compiled {
		more, err := pkg.Changes(embeddedPTX(ptx))
		if err != nil {
			return err
		}
		changes = append(changes, more...)
	}
	var errs []error
	for _, change := range changes {
		errs = append(errs, apply(change))
	}
	return errors.Join(errs...)
}

func genCommand(flags *flag.FlagSet) func([]string) error {
	check := flags.Bool("check", false, "write nothing, and fail if any generated file is out of date")
	ptx := flags.Bool("ptx", false, "also embed the CUDA kernels as PTX, so that the program needs only NVIDIA's driver; this needs NVRTC")
	return func(patterns []string) error {
		compiled, err := compilePatterns(patterns, nil)
		if err != nil {
			return err
		}
		if *check {
			return generate(compiled, *ptx, func(c compiler.Change) error {
				return fmt.Errorf("%s is out of date; run sinter gen", c.Path)
			})
		}
		return generate(compiled, *ptx, compiler.Change.Apply)
	}
}

func vetCommand(*flag.FlagSet) func([]string) error {
	return func(patterns []string) error {
		_, err := compilePatterns(patterns, nil)
		return err
	}
}

func explainCommand(flags *flag.FlagSet) func([]string) error {
	showIR := flags.Bool("ir", false, "also print the compiler's intermediate form after each pass")
	return func(patterns []string) error {
		var dump io.Writer
		if *showIR {
			dump = os.Stdout
		}
		compiled, err := compilePatterns(patterns, dump)
		if err != nil {
			return err
		}
		text := ""
		for _, pkg := range compiled {
			text += pkg.Explain()
		}
		if text == "" {
			text = "no function is marked " + front.Directive + "\n"
		}
		_, err = fmt.Print(text)
		return err
	}
}
