package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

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

// generate compiles a program with the packages that it imports from the user's own modules.
// It returns what those need on disk, and the files of a program that is compiled whole.
func generate(world *front.World, emit compiler.Stage) (onDisk, overlay []compiler.Change, err error) {
	compiled, err := compileAll(world, world.Editable(), nil, emit)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range compiled {
		overlay = append(overlay, p.Overlay()...)
	}
	if world.Direct != nil {
		compiled = slices.DeleteFunc(compiled, func(p *compiler.Package) bool { return p.Overlay() != nil || p.Empty() })
	}
	onDisk, err = compiler.Changes(compiled, embeddedPTX(false))
	return onDisk, overlay, err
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
		compiled, err := compileAll(world, world.Roots, nil, emitStage(*conflicts))
		if err != nil {
			return err
		}
		changes, err := compiler.Changes(compiled, embeddedPTX(*ptx))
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
			if isUnmarkedProgram(world) {
				world.Direct = &front.Direct{Accelerator: true}
			}
			_, err = compileAll(world, world.Roots, nil, (*compiler.Package).Emit)
		}
		return err
	}
}
