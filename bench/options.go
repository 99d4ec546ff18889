package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

type options struct {
	workloads       []workload
	implementations []implementation
	variants        []implementation // from -without; they are among the implementations too
	grow            float64
	device          string
	rounds          int
	turn, patience  time.Duration
	tiny            bool
	override        shape // its zeros stand for the workload's own
	cacheDir, chart string
}

// parseOptions writes the usage to help when it is asked for.
func parseOptions(args []string, help io.Writer) (options, error) {
	var opts options
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	subsetFlag(flags, &opts.workloads, workloads, "workloads", func(w workload) []string { return []string{string(w.suite), w.name} })
	subsetFlag(flags, &opts.implementations, implementations, "only", func(i implementation) []string { return []string{string(i.name)} })
	flags.StringVar(&opts.device, "device", "cpu", "Sinter's device, which also picks the peers and the sizes")
	flags.IntVar(&opts.rounds, "rounds", 5, "turns that each implementation gets; 0 only builds and checks")
	flags.DurationVar(&opts.turn, "turn", 100*time.Millisecond, "about how long a turn repeats a short call")
	flags.DurationVar(&opts.patience, "patience", 45*time.Second, "how long a GPU's peer may take to start and compile before it is left out")
	flags.BoolVar(&opts.tiny, "tiny", false, "use tiny sizes, to check results rather than speed")
	flags.IntVar(&opts.override.size, "size", 0, "replaces each workload's size")
	flags.IntVar(&opts.override.steps, "steps", 0, "replaces each workload's steps")
	flags.Func("without", "also build and time Sinter without each of these comma-separated `techniques`; + joins several. They are "+technique.All.String(),
		func(list string) (err error) {
			opts.variants, err = variantsWithout(list)
			return err
		})
	flags.Float64Var(&opts.grow, "grow", 1, "also time Sinter on problems with this `factor` more points, where memory bounds the workload")
	flags.StringVar(&opts.chart, "chart", "", "also draw the speed-ups in this SVG `file`")
	flags.StringVar(&opts.cacheDir, "cache", "", "`folder` for the built peers and plain Go's results (default sinter-bench in the user's cache)")

	flags.SetOutput(io.Discard) // the caller prints the error, once
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		flags.SetOutput(help)
		flags.Usage()
		return opts, err
	case err != nil:
		return opts, fmt.Errorf("%w; -h lists the flags", err)
	case flags.NArg() > 0:
		return opts, fmt.Errorf("unexpected argument %q; -workloads picks workloads", flags.Arg(0))
	case min(opts.rounds, opts.override.size, opts.override.steps) < 0:
		return opts, errors.New("-rounds, -size and -steps must not be negative")
	case !(opts.grow >= 1 && opts.grow <= 1000):
		return opts, errors.New("-grow must be between 1 and 1000")
	case opts.patience <= 0:
		return opts, errors.New("-patience must be positive")
	}
	if opts.cacheDir == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return opts, fmt.Errorf("%w; give -cache a folder", err)
		}
		opts.cacheDir = filepath.Join(dir, "sinter-bench")
	}
	if opts.device, err = resolveDevice(opts.device); err != nil {
		return opts, err
	}
	err = opts.suitDevice()
	return opts, err
}

// suitDevice chooses what the flags left open, and checks what they chose.
func (o *options) suitDevice() error {
	t := o.target()
	if o.workloads == nil {
		o.workloads = slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return w.cpuOnly && t != onCPU })
	}
	if o.implementations == nil {
		o.implementations = slices.DeleteFunc(slices.Clone(implementations), func(i implementation) bool { return !i.usual.has(t) })
	}
	if (o.variants != nil || o.grow > 1) && !slices.Contains(o.implementations, wholeSinter) {
		o.implementations = append(o.implementations, wholeSinter)
	}
	o.implementations = append(o.implementations, o.variants...)
	for _, impl := range o.implementations {
		if !impl.possible.has(t) {
			return fmt.Errorf("-only names %s, which does not run beside -device %s", impl.name, o.device)
		}
	}
	return nil
}

// subsetFlag defines a flag that sets *items to those of all that are named in a comma-separated list.
func subsetFlag[T workload | implementation](flags *flag.FlagSet, items *[]T, all []T, flagName string, namesOf func(T) []string) {
	var known []string
	for _, item := range all {
		for _, name := range namesOf(item) {
			if !slices.Contains(known, name) {
				known = append(known, name)
			}
		}
	}
	choices := strings.Join(known, ",")
	flags.Func(flagName, "comma-separated `names` among "+choices+" (default all that suit the device)", func(list string) error {
		picked := strings.Split(list, ",")
		for _, name := range picked {
			if !slices.Contains(known, name) {
				return fmt.Errorf("%q is not one of %s", name, choices)
			}
		}
		*items = slices.DeleteFunc(slices.Clone(all), func(item T) bool {
			return !slices.ContainsFunc(namesOf(item), func(name string) bool { return slices.Contains(picked, name) })
		})
		return nil
	})
}

func (o options) target() target { return targetOf(o.device) }

func (o options) shapeOf(w workload) shape {
	s := w.full
	if o.tiny {
		s = w.tiny
	} else if o.target() == onCUDA {
		s = cmp.Or(w.gpu, w.full)
	}
	if w.isProbe {
		return s
	}
	return shape{size: cmp.Or(o.override.size, s.size), steps: cmp.Or(o.override.steps, s.steps)}
}
