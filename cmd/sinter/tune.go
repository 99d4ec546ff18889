package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
	"github.com/sinter-go/sinter/internal/profile"
	"github.com/sinter-go/sinter/internal/runtime/record"
	"github.com/sinter-go/sinter/internal/search"
)

func tuneCommand(flags *flag.FlagSet) func([]string) error {
	p := recordedFlags(flags)
	budget := 10 * time.Minute
	flags.Func("budget", "try no further change after this `time` (default 10m)", func(text string) (err error) {
		if budget, err = time.ParseDuration(text); err != nil || budget <= 0 {
			return errors.New("write a time such as 30s or 5m")
		}
		return nil
	})
	return func(args []string) error {
		if len(args) == 0 {
			return errMisuse
		}
		ctx, stop := untilInterrupted()
		defer stop()
		err := withScratch(func(scratch string) error {
			t := &trials{recordedProgram: p, ctx: ctx, binaries: map[string]string{}}
			if err := p.load(args, scratch); err != nil {
				return err
			} else if err := t.start(); err != nil {
				return err
			}
			s := search.Search{Subject: t, Changes: search.Changes(p.isOnAccelerator()), Budget: budget, Progress: os.Stderr, Saved: t.saved()}
			gains, err := s.Run()
			if err != nil {
				return fmt.Errorf("sinter: %w", err)
			}
			return t.keep(gains)
		})
		if err != nil && ctx.Err() != nil {
			fmt.Fprintln(os.Stderr, "sinter: interrupted; the tuning is as it was")
			return errInterrupted
		}
		return err
	}
}

// trials build and time a program for a search. Their generated files stay off the disk.
type trials struct {
	*recordedProgram
	ctx context.Context
	// folders and sums are by package: its folder, and the SourceSums of its functions.
	folders map[string]string
	sums    map[string]map[string]string
	// binaries are by the digest of their generated code.
	binaries map[string]string
}

// start generates as run does, because an overlay of C needs its folder to exist. It works with a damaged tuning file too.
func (t *trials) start() error {
	t.folders, t.sums = map[string]string{}, map[string]map[string]string{}
	t.world.Trials = map[string]tuning.Choices{}
	for _, pkg := range t.world.Editable() {
		t.folders[pkg.PkgPath] = pkg.Dir
		t.world.Trials[pkg.PkgPath], _ = tuning.Read(pkg.Dir)
	}
	onDisk, _, err := generate(t.world, func(pkg *compiler.Package) error {
		if source := pkg.Source(); source.ForTest == "" && !pkg.Empty() {
			t.sums[source.PkgPath] = pkg.SourceSums()
		}
		return pkg.Emit()
	})
	if err != nil {
		return err
	}
	return apply(onDisk)
}

// saved returns the choices in the files that have not lapsed.
func (t *trials) saved() search.Plan {
	plan := search.Plan{}
	for path, sums := range t.sums {
		for name, entry := range t.world.Trials[path] {
			if entry.Source == sums[name] {
				plan[search.Function{Package: path, Name: name}] = entry.Choice
			}
		}
	}
	return plan
}

func (t *trials) Build(plan search.Plan) (string, error) {
	for path := range t.folders {
		t.world.Trials[path] = tuning.Choices{}
	}
	for f, choice := range plan {
		t.world.Trials[f.Package][f.Name] = tuning.Entry{Choice: choice, Source: t.sums[f.Package][f.Name]}
	}
	onDisk, overlay, err := generate(t.world, (*compiler.Package).Emit)
	if err != nil {
		return "", err
	}
	overlay = append(overlay, onDisk...)
	hash := sha256.New()
	for _, change := range overlay {
		hash.Write(append([]byte(change.Path), change.Content...))
	}
	digest := fmt.Sprintf("%.8x", hash.Sum(nil))
	if t.binaries[digest] == "" {
		t.binaries[digest], err = t.link(overlay, digest)
	}
	return t.binaries[digest], err
}

func (t *trials) Run(binary string, limit time.Duration) (search.Times, error) {
	records, err := os.MkdirTemp(t.scratch, "records-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(records) }()
	ctx, cancel := context.WithTimeout(t.ctx, cmp.Or(limit, math.MaxInt64))
	defer cancel()
	var said bytes.Buffer
	cmd := t.command(ctx, binary, records)
	// A launcher needs the chance to end its ranks.
	cmd.Cancel, cmd.WaitDelay, cmd.Stderr = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 2*time.Second, &said
	if err := cmd.Run(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, search.ErrTooSlow
	} else if err != nil {
		return nil, fmt.Errorf("the program failed: %w\n%s", err, bytes.TrimSpace(said.Bytes()))
	}
	files, err := record.Read(records)
	times := search.Times{}
	for _, call := range profile.Summarise(files).Calls {
		if t.sums[call.Package][call.Func] != "" {
			times[search.Function{Package: call.Package, Name: call.Func}] += call.Seconds
		}
	}
	return times, err
}

// keep writes the files, in which the functions that did not run keep what they had, and generates again.
func (t *trials) keep(gains map[search.Function]search.Gain) error {
	var files []compiler.Change
	text := ""
	for _, path := range slices.Sorted(maps.Keys(t.sums)) {
		old, _ := tuning.Read(t.folders[path])
		choices, timed := tuning.Choices{}, false
		for _, name := range slices.Sorted(maps.Keys(t.sums[path])) {
			gain, ran := gains[search.Function{Package: path, Name: name}]
			if timed = timed || ran; gain.Speedup > 1 {
				choices[name] = tuning.Entry{Choice: gain.Choice, Source: t.sums[path][name], Device: t.deviceName(), Speedup: math.Round(100*gain.Speedup) / 100}
				text += fmt.Sprintf("%s\t%.2fx\t%s\n", name, gain.Speedup, gain.Choice)
			} else if gain.KeepsSaved {
				choices[name] = old[name]
				text += fmt.Sprintf("%s\t\tnothing was faster than its saved choice: %s\n", name, old[name].Choice)
			} else if ran {
				text += name + "\t\tnothing was faster than the usual\n"
			} else if old[name].Source == t.sums[path][name] {
				choices[name] = old[name]
			}
		}
		if t.world.Trials[path] = choices; !timed {
			t.world.Trials[path] = old
			continue
		}
		content, err := choices.Text()
		if err != nil {
			return err
		}
		file := filepath.Join(t.folders[path], tuning.Name)
		if _, err := os.Stat(file); err == nil || content != nil {
			files = append(files, compiler.Change{Path: file, Content: content})
			text += map[bool]string{true: "wrote ", false: "removed "}[content != nil] + file + "\n"
		}
	}
	onDisk, _, err := generate(t.world, (*compiler.Package).Emit)
	if err == nil {
		err = apply(append(files, onDisk...))
	}
	if err != nil {
		return err
	}
	return printTable(os.Stdout, text)
}
