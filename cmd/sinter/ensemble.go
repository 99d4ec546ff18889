package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/ensemble"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

// errInterrupted is a shell's status after Ctrl-C.
const errInterrupted = exitStatus(130)

func deviceFlag(flags *flag.FlagSet) *string {
	return flags.String("device", "", "run on this `device`; by default "+device.NameVariable+", or else cpu")
}

type ensembleOptions struct {
	ensemble.Ensemble
	arguments, summary string
	device             *string
	off                *technique.Set
}

func ensembleCommand(flags *flag.FlagSet) func([]string) error {
	o := ensembleOptions{Ensemble: ensemble.Ensemble{Stdout: os.Stdout, Stderr: os.Stderr}, device: deviceFlag(flags), off: offFlag(flags)}
	flags.StringVar(&o.arguments, "args", "", "the `file` with one line of arguments for each instance, or - for standard input")
	flags.StringVar(&o.Folder, "out", "", "write 1.out, 1.err, 2.out, ... into this `folder`, and not to standard output and error")
	flags.StringVar(&o.summary, "json", "", "also write the summary to this `file`, as JSON")
	flags.BoolVar(&o.Resume, "resume", false, "skip the instances that the same command has finished before")
	flags.IntVar(&o.Parallel, "parallel", 0, "run at most this `many` instances at once; by default one for each core, or 256 on an accelerator")
	return func(args []string) error {
		if len(args) > 1 {
			if err := checkPatterns(args); err != nil {
				return err
			}
		}
		if len(args) != 1 || o.arguments == "" || o.Parallel < 0 {
			return errMisuse
		}
		return withDevice(*o.device, func(d *device.Device, scratch string) (err error) {
			if err := o.readLines(); err != nil {
				return err
			}
			if o.Program, err = directProgram(args[0], d, *o.off, scratch); err != nil {
				return err
			}
			return o.run(d, args[0])
		})
	}
}

// withDevice leaves the device open, because the process is about to end and a kernel may not have.
// Under MPI only the first rank uses it, and the others run what that sends them.
func withDevice(name string, use func(d *device.Device, scratch string) error) error {
	d, err := device.Open(name)
	if err != nil {
		return err
	}
	return withScratch(func(scratch string) error {
		if ensemble.Leads(d) {
			return use(d, scratch)
		}
		ctx, stop := untilInterrupted()
		defer stop()
		ensemble.Follow(ctx, d, scratch)
		return nil
	})
}

func untilInterrupted() (context.Context, func()) {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
	if signal.Ignored(syscall.SIGHUP) {
		// It was started by nohup.
		endings = endings[:2]
	}
	return signal.NotifyContext(context.Background(), endings...)
}

func (o *ensembleOptions) readLines() error {
	read := func() ([]byte, error) { return os.ReadFile(o.arguments) }
	if o.arguments == "-" {
		read = func() ([]byte, error) { return io.ReadAll(os.Stdin) }
	}
	text, err := read()
	if err != nil {
		return fmt.Errorf("sinter: -args: %w", err)
	}
	o.Lines, err = ensemble.ParseArguments(o.arguments, text)
	return err
}

func (o *ensembleOptions) run(d *device.Device, pattern string) error {
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb" {
		o.Progress = os.Stderr
	}
	var summary *os.File
	if o.summary != "" {
		// It is made now, so that a bad name does not cost the run. It may lie in the folder.
		err := os.MkdirAll(filepath.Dir(o.summary), 0o777)
		if err == nil {
			summary, err = os.Create(o.summary)
		}
		if err != nil {
			return fmt.Errorf("sinter: -json: %w", err)
		}
	}
	leaveFolder, err := o.chooseFolder(pattern)
	if err != nil {
		return err
	}
	// A reader that has gone away is then an error like any other.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := untilInterrupted()
	defer stop()
	s, err := o.Run(ctx, d)
	if leaveFolder(err == nil && s.Unfinished() == 0); s == nil {
		return fmt.Errorf("sinter: %w", err)
	}
	fmt.Fprint(os.Stderr, s)
	if summary != nil {
		err = errors.Join(err, writeJSON(summary, s), summary.Close())
	}
	if s.Unfinished() > 0 {
		fmt.Fprintln(os.Stderr, "sinter: run the same command with -resume to go on")
	}
	switch {
	case err != nil:
		return fmt.Errorf("sinter: %w", err)
	case s.Unfinished() > 0:
		return errInterrupted
	case s.Failed() > 0:
		return exitStatus(1)
	}
	return nil
}

// chooseFolder makes one for a run without -out. If that is not complete, leave puts the folder where -resume looks for it.
func (o *ensembleOptions) chooseFolder(pattern string) (leave func(complete bool), err error) {
	if o.Relay = o.Folder == ""; !o.Relay {
		return func(bool) {}, nil
	}
	parent, err := cacheFolder("ensembles")
	if err != nil {
		parent = os.TempDir()
	}
	dir, _ := os.Getwd()
	kept := filepath.Join(parent, fmt.Sprintf("sinter-%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", dir, pattern, filepath.Clean(o.arguments)))))
	if _, err := os.Stat(kept); err == nil && o.Resume {
		o.Folder = kept
	} else if o.Folder, err = os.MkdirTemp(parent, "sinter-running-"); err != nil {
		return nil, err
	}
	// At worst the instances run again.
	return func(complete bool) {
		if complete || o.Folder != kept {
			_ = os.RemoveAll(kept)
		}
		if complete || os.Rename(o.Folder, kept) != nil && o.Folder != kept {
			_ = os.RemoveAll(o.Folder)
		}
	}, nil
}
