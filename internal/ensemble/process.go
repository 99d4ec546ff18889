package ensemble

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// A Program was compiled for the ensemble's device.
type Program struct {
	// Path is its file, and Name what it finds in os.Args[0].
	Path, Name string
	// Identity changes with its source.
	Identity string
}

func (p Program) command(at place, args []string) *exec.Cmd {
	cmd := exec.Command(p.Path, args...)
	cmd.Args[0], cmd.Env = p.Name, append(mpi.WithoutLauncher(os.Environ()), device.InstanceVariable+"="+at.String())
	if at.line.From != nil {
		cmd.ExtraFiles = []*os.File{at.line.From, at.line.To}
	}
	return cmd
}

// runApart keeps a terminal's Ctrl-C from the instance, so that being interrupted is never taken for its result.
func runApart(ctx context.Context, cmd *exec.Cmd, at place, r *Result) error {
	start := time.Now()
	setApart(cmd)
	err := cmd.Start()
	if at.line.Close(); errors.Is(err, syscall.E2BIG) {
		r.Finished, r.Status = true, cannotStart
		_, err = fmt.Fprintln(cmd.Stderr, "sinter:", err)
		return err
	} else if err != nil {
		return fmt.Errorf("starting instance %d: %w", r.Instance, err)
	}
	spared := context.AfterFunc(ctx, func() { kill(cmd.Process) })
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	}
	r.Seconds = time.Since(start).Seconds()
	if spared() || cmd.ProcessState.Success() {
		r.Finished = true
		r.Status, r.Signal = StatusOf(cmd.ProcessState)
	}
	return nil
}

// cannotStart is a shell's status for that.
const cannotStart = 126

// StatusOf returns the status that a shell would, and names the signal that ended the process if one did.
func StatusOf(state *os.ProcessState) (status int, signal string) {
	if wait, ok := state.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return 128 + int(wait.Signal()), wait.Signal().String()
	}
	return state.ExitCode(), ""
}

// RunAlone is an ensemble of one, which run starts and waits for.
func (p Program) RunAlone(d *device.Device, args []string, run func(cmd *exec.Cmd, started func()) error) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	places, err := share(ctx, d, enginesOf(d)[0], 1, 1)
	if err != nil {
		return err
	}
	at, ok := places.take(ctx)
	if !ok {
		return places.end(ctx, new(Summary))
	}
	return run(p.command(at, args), at.line.Close)
}
