package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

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

// warned holds what has been said, because some commands compile a package many times.
var warned []string

func compileAll(world *front.World, pkgs []*packages.Package, dump io.Writer, then compiler.Stage) ([]*compiler.Package, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	compiled, err := compiler.CompileAll(world, pkgs, dir, dump, then)
	for _, pkg := range compiled {
		for _, warning := range pkg.Warnings() {
			if !slices.Contains(warned, warning) {
				warned = append(warned, warning)
				fmt.Fprintln(os.Stderr, "sinter:", warning)
			}
		}
	}
	return compiled, err
}

// isUnmarkedProgram reports whether the world is a program that only makes sense compiled whole: it has par loops, and opens no device for them.
func isUnmarkedProgram(world *front.World) bool {
	return len(world.Roots) == 1 && world.IsUnmarkedProgram(world.Roots[0]) && !slices.ContainsFunc(world.Editable(), opensDevice)
}

func opensDevice(pkg *packages.Package) bool {
	for _, used := range pkg.TypesInfo.Uses {
		if used.Name() == "Open" && used.Pkg() != nil && used.Pkg().Path() == ir.ModulePath && pkg.Types != used.Pkg() {
			return true
		}
	}
	return false
}
