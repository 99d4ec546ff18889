package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/ensemble"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

func runCommand(flags *flag.FlagSet) func([]string) error {
	direct := flags.Bool("direct", false, "compile func main itself, as an ensemble of one")
	conflicts, off, deviceName := conflictsFlag(flags), offFlag(flags), deviceFlag(flags)
	return func(args []string) error {
		switch {
		case len(args) == 0:
			return errMisuse
		case *direct && *conflicts:
			return errors.New("sinter: -conflicts checks marked functions, so it does not go with -direct")
		case *direct:
			return withDevice(*deviceName, func(d *device.Device, scratch string) error {
				program, err := directProgram(args[0], d, *off, scratch)
				if err != nil {
					return err
				}
				return program.RunAlone(d, args[1:], attached)
			})
		}
		return withScratch(func(scratch string) error {
			world, err := loadMain(args[0], *off)
			if err != nil {
				return err
			} else if *deviceName != "" && isUnmarkedProgram(world) {
				return fmt.Errorf("sinter: %s opens no device, so it would run as plain Go; add -direct to compile all of it for %s", args[0], *deviceName)
			}
			binary, err := genAndBuild(world, *conflicts, scratch)
			if err != nil {
				return err
			}
			cmd := exec.Command(binary, args[1:]...)
			if *deviceName != "" {
				cmd.Env = append(os.Environ(), device.NameVariable+"="+*deviceName)
			}
			return attached(cmd, func() {})
		})
	}
}

// genAndBuild leaves twins that look for conflicts off the disk.
func genAndBuild(world *front.World, conflicts bool, scratch string) (binary string, err error) {
	overlay, _, err := generate(world, emitStage(conflicts))
	if err == nil && !conflicts {
		overlay, err = nil, apply(overlay)
	}
	if err != nil {
		return "", err
	}
	pkg := world.Roots[0].PkgPath
	binary = filepath.Join(scratch, executable(path.Base(pkg)))
	return binary, buildOverlaid(overlay, pkg, binary, scratch)
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// attached runs cmd on this process's terminal.
func attached(cmd *exec.Cmd, started func()) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return await(cmd, started)
}

// await runs cmd, keeps its exit status, and passes signals on to it.
func await(cmd *exec.Cmd, started func()) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	started()
	finished := make(chan error)
	go func() { finished <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			// It may have ended already.
			_ = cmd.Process.Signal(s)
		case err := <-finished:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				status, _ := ensemble.StatusOf(exit.ProcessState)
				return exitStatus(status)
			}
			return err
		}
	}
}
