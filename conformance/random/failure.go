package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/conformance/random/batch"
	"github.com/sinter-go/sinter/conformance/random/program"
	"github.com/sinter-go/sinter/conformance/random/shrink"
	"github.com/sinter-go/sinter/conformance/random/trial"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

// A failure is a program, and how it went wrong under a recipe.
type failure struct {
	program.Program
	verdict trial.Verdict
	recipe  batch.Recipe
}

func (f failure) String() string {
	const most = 12
	lines := strings.SplitN(strings.TrimSpace(f.verdict.Detail), "\n", most+1)
	return fmt.Sprintf("program %d: %s on %s: %s", f.Seed, f.verdict.Kind, cmp.Or(f.verdict.Target, f.recipe.String()),
		strings.Join(lines[:min(len(lines), most)], "\n\t"))
}

// lastStage is where the failure shows.
func (f failure) lastStage() batch.Stage {
	switch f.verdict.Kind {
	case batch.Refusal, batch.CompilerCrash:
		return batch.Generating
	case batch.BuildFailure:
		return batch.Building
	}
	return batch.Running
}

var (
	position = regexp.MustCompile(`\S*\.go:[\d:]*`)
	nonWords = regexp.MustCompile(`\S*\d\S*|\W`)
)

// isLike reports whether v is the same failure. A refusal must keep its cause, or it might shrink to a just one.
func (f failure) isLike(v trial.Verdict) bool {
	cause := func(v trial.Verdict) string {
		line, _, _ := strings.Cut(v.Detail, "\n")
		return nonWords.ReplaceAllString(position.ReplaceAllString(line, ""), "")
	}
	return v.Kind == f.verdict.Kind && (v.Kind != batch.Refusal || cause(v) == cause(f.verdict))
}

// shrink writes the smallest program that fails like f as a module of its own, and returns that program.
func (f failure) shrink(ctx context.Context, w *batch.Workshop, name string) (program.Program, error) {
	if name, _, _ := strings.Cut(f.verdict.Target, "/"); slices.Contains(device.SplitNames(f.recipe.Devices), name) {
		f.recipe.Devices = name
	}
	// Candidates that do not compile must be told apart by further builds, and GPU kernels compile one by one.
	atOnce := 24
	if f.lastStage() != batch.Running || slices.Contains([]string{"opencl", "cuda"}, batch.Kind(f.recipe.Devices)) {
		atOnce = 4
	}
	verdicts := map[string]trial.Verdict{}
	source, err := shrink.Source(f.Source, atOnce, func(sources []string) ([]bool, error) {
		var candidates []program.Program
		for _, source := range sources {
			candidates = append(candidates, program.Program{Seed: f.Seed, Source: source})
		}
		result, err := w.Try(ctx, candidates, f.recipe, f.lastStage())
		fails := make([]bool, len(sources))
		for i, v := range result.Verdicts {
			fails[i], verdicts[sources[i]] = f.isLike(v), v
		}
		return fails, err
	})
	if f.Source = source; f.isLike(verdicts[source]) {
		f.verdict = verdicts[source]
	}
	return f.Program, errors.Join(err, f.save(w, filepath.Join(w.Dir, "failures", name)))
}

func (f failure) save(w *batch.Workshop, dir string) error {
	call, err := f.Trial("")
	if err != nil {
		return err
	}
	about := fmt.Sprintf("%v\n\nIt was found with: %v\nTo run it here: go run github.com/sinter-go/sinter/cmd/sinter gen -off=%v -whole-loops=%t && go test -vet=off",
		f, f.recipe, f.recipe.Off, f.recipe.WholeLoops)
	files := batch.Files{
		"program.go":      "// " + strings.ReplaceAll(about, "\n", "\n// ") + "\n\n" + program.File(shrink.WithLibrary(f.Renamed(""))),
		"program_test.go": program.File(program.Test(call)),
	}
	if err = files.Write(dir, ""); err == nil {
		err = w.WriteModule(dir, "shrunk")
		fmt.Printf("\tshrunk to %d lines: %s\n", strings.Count(f.Source, "\n"), filepath.Join(dir, "program.go"))
	}
	return err
}
