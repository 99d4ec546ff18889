package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/conformance/random/batch"
	"github.com/sinter-go/sinter/conformance/random/program"
)

//go:embed planted.json
var plantedJSON []byte

// A bug is one substitution in one of the compiler's files.
type bug struct{ Name, Effect, File, Old, New string }

func plantCommand(flags *flag.FlagSet) func(context.Context) error {
	var c campaign
	c.declare(flags, 2000, 50)
	dir := scratchFlag(flags)
	only := flags.String("bug", "", "plant only the bug of this `name`")
	return func(ctx context.Context) error {
		var bugs []bug
		if err := errors.Join(c.validate(), json.Unmarshal(plantedJSON, &bugs)); err != nil {
			return err
		}
		if bugs = slices.DeleteFunc(bugs, func(b bug) bool { return *only != "" && *only != b.Name }); len(bugs) == 0 {
			return fmt.Errorf("planted.json has no bug called %q", *only)
		}
		sound, err := batch.Open(ctx, *dir)
		if err != nil {
			return err
		}
		for i := 0; i < len(bugs) && ctx.Err() == nil; i++ {
			fmt.Printf("%s: %s\n", bugs[i].Name, bugs[i].Effect)
			err = errors.Join(err, bugs[i].hunt(ctx, c, sound))
		}
		return errors.Join(err, sound.Close())
	}
}

// overlay writes what go build needs to compile the bug in, and returns the flag for it.
func (b bug) overlay(checkout, dir string) (string, error) {
	original, changed, list := filepath.Join(checkout, b.File), filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json")
	text, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	if found := strings.Count(string(text), b.Old); found != 1 {
		return "", fmt.Errorf("%s no longer applies: %s has %q %d times; update planted.json", b.Name, b.File, b.Old, found)
	}
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {original: changed}})
	return "-overlay=" + list, errors.Join(err, os.MkdirAll(dir, 0o777),
		os.WriteFile(changed, []byte(strings.Replace(string(text), b.Old, b.New, 1)), 0o666), os.WriteFile(list, replacements, 0o666))
}

// hunt runs the campaign until a program fails with the bug and passes without it.
func (b bug) hunt(ctx context.Context, c campaign, sound *batch.Workshop) (err error) {
	overlayDir := filepath.Join(sound.Dir, "planted-"+b.Name)
	defer func() { err = errors.Join(err, os.RemoveAll(overlayDir)) }()
	overlay, err := b.overlay(sound.Checkout, overlayDir)
	if err != nil {
		return err
	}
	w, err := batch.Open(ctx, sound.Dir, overlay)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	for seeds, recipe := range c.batches {
		_, failures, err := tryBatch(ctx, w, c.programs(seeds), recipe)
		if err != nil {
			return err
		}
		for _, f := range failures {
			if caused, err := passes(ctx, sound, f.Program, recipe); err != nil {
				return err
			} else if caused {
				fmt.Printf("\tfound after %d programs; %d of %v fail\n\t%v\n", f.Seed-c.seeds.first+1, len(failures), seeds, f)
				return b.confirm(ctx, f, w, sound)
			}
		}
	}
	return fmt.Errorf("%s was not found in programs %v", b.Name, c.seeds)
}

// confirm shrinks the failure, and checks that the result is still the bug's doing.
func (b bug) confirm(ctx context.Context, f failure, planted, sound *batch.Workshop) error {
	shrunk, err := f.shrink(ctx, planted, b.Name)
	if err != nil {
		return err
	}
	caused, err := passes(ctx, sound, shrunk, f.recipe)
	if err == nil && !caused {
		err = fmt.Errorf("%s: the shrunk program also fails without the bug", b.Name)
	}
	return err
}

func passes(ctx context.Context, w *batch.Workshop, p program.Program, recipe batch.Recipe) (bool, error) {
	_, failures, err := tryBatch(ctx, w, []program.Program{p}, recipe)
	return len(failures) == 0, err
}
