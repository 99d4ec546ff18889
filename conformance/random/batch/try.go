package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sinter-go/sinter/conformance/random/program"
	"github.com/sinter-go/sinter/conformance/random/trial"
)

// The ways to fail that a program's own test cannot report.
const (
	Refusal       trial.Kind = "refusal"
	CompilerCrash trial.Kind = "compiler crash"
	BuildFailure  trial.Kind = "build failure"
	Crash         trial.Kind = "crash"
)

// A Result has a verdict for each program.
type Result struct {
	Verdicts []trial.Verdict
	// Kernels counts those in the generated C, and Vectorised those of them that use vectors.
	Kernels, Vectorised int
}

// Try takes programs through the stages up to last. When their package fails as a whole, it is split to find out why.
func (w *Workshop) Try(ctx context.Context, programs []program.Program, r Recipe, last Stage) (Result, error) {
	if len(programs) == 0 {
		return Result{}, nil
	}
	result, failure, err := w.tryTogether(ctx, programs, r, last)
	if err != nil || failure.Kind == "" {
		return result, err
	}
	if len(programs) == 1 {
		return Result{Verdicts: []trial.Verdict{failure}}, nil
	}
	if blamed := blame(programs, failure); len(blamed) > 0 {
		return w.tryOthers(ctx, programs, blamed, r, last)
	}
	first, err := w.Try(ctx, programs[:len(programs)/2], r, last)
	if err != nil {
		return first, err
	}
	second, err := w.Try(ctx, programs[len(programs)/2:], r, last)
	return Result{append(first.Verdicts, second.Verdicts...), first.Kernels + second.Kernels, first.Vectorised + second.Vectorised}, err
}

// blame returns the verdicts of the programs whose files the compiler's messages start with.
func blame(programs []program.Program, failure trial.Verdict) map[int]trial.Verdict {
	blamed := map[int]trial.Verdict{}
	for i, m := range members(programs) {
		message := regexp.MustCompile(`(?m)^(\./)?` + regexp.QuoteMeta(m.file()) + `:.*`).FindString(failure.Detail)
		if message != "" && failure.Kind != BuildFailure {
			blamed[i] = trial.Verdict{Kind: failure.Kind, Detail: message}
		}
	}
	return blamed
}

func (w *Workshop) tryOthers(ctx context.Context, programs []program.Program, blamed map[int]trial.Verdict, r Recipe, last Stage) (Result, error) {
	var others []program.Program
	for i, p := range programs {
		if blamed[i].Kind == "" {
			others = append(others, p)
		}
	}
	result, err := w.Try(ctx, others, r, last)
	for i := range programs {
		if err == nil && blamed[i].Kind != "" {
			result.Verdicts = slices.Insert(result.Verdicts, i, blamed[i])
		}
	}
	return result, err
}

// tryTogether returns a failure if the package does not compile.
func (w *Workshop) tryTogether(ctx context.Context, programs []program.Program, r Recipe, last Stage) (result Result, failure trial.Verdict, err error) {
	dir, err := os.MkdirTemp(w.Dir, "batch")
	if err != nil {
		return result, failure, err
	}
	module, start := filepath.Base(dir), time.Now()
	defer func() { err = errors.Join(err, os.RemoveAll(dir), w.evict(module, start)) }()
	files, err := Package(programs)
	if err == nil {
		err = errors.Join(files.Write(dir, ""), w.WriteModule(dir, module))
	}
	if err != nil {
		return result, failure, err
	}
	if failure, err = w.compile(ctx, dir, r, last); err != nil || failure.Kind != "" {
		return result, failure, err
	}
	if last != Running {
		return Result{Verdicts: make([]trial.Verdict, len(programs))}, failure, nil
	}
	if result.Kernels, result.Vectorised, err = countKernels(dir); err == nil {
		result.Verdicts, err = w.verdicts(ctx, dir, r, len(programs))
	}
	return result, failure, err
}

var crashSigns = regexp.MustCompile(`(?m)^(panic: |fatal error: |signal: )|internal error`)

func (w *Workshop) compile(ctx context.Context, dir string, r Recipe, last Stage) (failure trial.Verdict, err error) {
	// Without cgo, loading the standard library does not start a C compiler.
	out, ok, err := w.run(ctx, Generating, dir, []string{"CGO_ENABLED=0", "GOMAXPROCS=1"}, w.compiler, "gen", "-off="+r.Off.String(), fmt.Sprint("-whole-loops=", r.WholeLoops), ".")
	switch {
	case !ok && crashSigns.MatchString(out):
		return trial.Verdict{Kind: CompilerCrash, Detail: out}, err
	case !ok:
		return trial.Verdict{Kind: Refusal, Detail: out}, err
	case last == Generating:
		return failure, nil
	}
	if err := setCFlags(dir, r.cFlags(w.Checkout)); err != nil {
		return failure, err
	}
	args := append([]string{"test", "-c", "-o", "generated.test"}, r.goFlags()...)
	if out, ok, err = w.run(ctx, Building, dir, append(r.buildEnvironment(), "GOMAXPROCS=1"), "go", args...); !ok {
		failure = trial.Verdict{Kind: BuildFailure, Detail: out}
	}
	return failure, err
}

// setCFlags edits the generated directive, whose flags would override those of the environment.
func setCFlags(dir, flags string) error {
	const directive = "#cgo CFLAGS: -O2"
	path := filepath.Join(dir, "sinter_kernels", "cgo.go")
	text, err := os.ReadFile(path)
	if err != nil {
		return ignoreMissing(err)
	}
	if !strings.Contains(string(text), directive) {
		return fmt.Errorf("the generated cgo.go no longer says %q", directive)
	}
	return os.WriteFile(path, []byte(strings.Replace(string(text), directive, "#cgo CFLAGS: "+flags, 1)), 0o666)
}

var vectorType = regexp.MustCompile(`\b[iuf]\d+x\d+\b`)

func countKernels(dir string) (kernels, vectorised int, err error) {
	text, err := os.ReadFile(filepath.Join(dir, "sinter_kernels", "kernels.c"))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, 0, nil
	}
	for _, function := range strings.Split(string(text), "TARGET_avx2 KERNEL ")[1:] {
		body, _, _ := strings.Cut(function, "\n}")
		if kernels++; vectorType.MatchString(body) {
			vectorised++
		}
	}
	return kernels, vectorised, err
}

// verdicts runs the test, and starts it again after a program that crashes it.
func (w *Workshop) verdicts(ctx context.Context, dir string, r Recipe, programs int) ([]trial.Verdict, error) {
	var all []trial.Verdict
	for len(all) < programs {
		command := append(strings.Fields(r.Launcher), filepath.Join(dir, "generated.test"), "-report", "-patience=2m", "-targets", r.targets(), "-skip", fmt.Sprint(len(all)))
		out, _, err := w.run(ctx, Running, dir, r.runEnvironment(dir), command[0], command[1:]...)
		if err != nil {
			return nil, err
		}
		if !strings.Contains(out, trial.Ready) {
			return nil, fmt.Errorf("the devices %s did not open:\n%s", r.Devices, out)
		}
		_, out, _ = strings.Cut(out, trial.Ready)
		for _, report := range strings.Split(out, "\n"+trial.ReportPrefix)[1:] {
			var v trial.Verdict
			line, rest, _ := strings.Cut(report, "\n")
			if err := json.Unmarshal([]byte(line), &v); err != nil {
				return nil, fmt.Errorf("reading a verdict: %w", err)
			}
			all, out = append(all, v), rest
		}
		if len(all) < programs {
			all = append(all, trial.Verdict{Kind: Crash, Detail: out})
		}
	}
	return all, nil
}
