package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// A recordedProgram is one that profile or tune builds, and runs with its timings recorded.
type recordedProgram struct {
	device, launcher *string
	world            *front.World
	args             []string
	// scratch holds its binaries, which the go command builds with goFlags.
	scratch string
	goFlags []string
}

func recordedFlags(flags *flag.FlagSet) *recordedProgram {
	return &recordedProgram{device: deviceFlag(flags), launcher: flags.String("exec", "", "start the program through this `command`, such as 'mpiexec -n 4'")}
}

func (p *recordedProgram) deviceName() string {
	return cmp.Or(*p.device, os.Getenv(device.NameVariable), "cpu")
}

func (p *recordedProgram) isOnAccelerator() bool { return device.IsAccelerator(p.deviceName()) }

// load takes a package and its arguments. A program with no marked function is compiled whole.
func (p *recordedProgram) load(args []string, scratch string) (err error) {
	if p.world, err = loadMain(args[0], 0); err != nil {
		return err
	}
	if p.args, p.scratch = args[1:], scratch; isUnmarkedProgram(p.world) {
		accelerator := p.isOnAccelerator()
		p.world.Direct = &front.Direct{Accelerator: accelerator, Native: !accelerator, InstructionSet: -1}
		p.goFlags, err = runtimeFlags(scratch)
	}
	return err
}

// link builds the program with an overlay. The binary has the package's name, in a folder of its own.
func (p *recordedProgram) link(overlay []compiler.Change, folder string) (binary string, err error) {
	pkg := p.world.Roots[0].PkgPath
	binary = filepath.Join(p.scratch, folder, executable(path.Base(pkg)))
	return binary, buildOverlaid(overlay, pkg, binary, p.scratch, p.goFlags...)
}

// command runs a binary so that it leaves its records in a folder.
func (p *recordedProgram) command(ctx context.Context, binary, records string) *exec.Cmd {
	words := slices.Concat(strings.Fields(*p.launcher), []string{binary}, p.args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	if cmd.Env = append(os.Environ(), fmt.Sprint(record.Variable, "=", records)); *p.device != "" {
		cmd.Env = append(cmd.Env, device.NameVariable+"="+*p.device)
	}
	return cmd
}
