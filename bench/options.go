package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	workloads       []workload
	implementations []implementation
	device          string
	rounds          int
	turn            time.Duration
	tiny            bool
	cacheDir        string
}

// parseOptions writes the usage to help when it is asked for.
func parseOptions(args []string, help io.Writer) (options, error) {
	opts := options{workloads: workloads, implementations: implementations}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	subsetFlag(flags, &opts.workloads, "workloads", func(w workload) string { return w.name })
	subsetFlag(flags, &opts.implementations, "only", func(i implementation) string { return string(i.name) })
	flags.StringVar(&opts.device, "device", "cpu", "Sinter's device")
	flags.IntVar(&opts.rounds, "rounds", 5, "turns that each implementation gets")
	flags.DurationVar(&opts.turn, "turn", 100*time.Millisecond, "about how long a turn repeats a short call")
	flags.BoolVar(&opts.tiny, "tiny", false, "use tiny sizes, to check results rather than speed")
	flags.StringVar(&opts.cacheDir, "cache", "", "`folder` for the built peers (default sinter-bench in the user's cache)")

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
	case opts.rounds < 1:
		return opts, errors.New("-rounds must be at least 1")
	}
	if opts.cacheDir == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return opts, fmt.Errorf("%w; give -cache a folder", err)
		}
		opts.cacheDir = filepath.Join(dir, "sinter-bench")
	}
	return opts, nil
}

// subsetFlag defines a flag that narrows *items to those named in a comma-separated list.
func subsetFlag[T workload | implementation](flags *flag.FlagSet, items *[]T, flagName string, nameOf func(T) string) {
	all := *items
	var known []string
	for _, item := range all {
		known = append(known, nameOf(item))
	}
	choices := strings.Join(known, ",")
	flags.Func(flagName, "comma-separated `names` among "+choices+" (default all)", func(list string) error {
		picked := strings.Split(list, ",")
		for _, name := range picked {
			if !slices.Contains(known, name) {
				return fmt.Errorf("%q is not one of %s", name, choices)
			}
		}
		*items = slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !slices.Contains(picked, nameOf(item)) })
		return nil
	})
}

func (o options) shapeOf(w workload) shape {
	if o.tiny {
		return w.tiny
	}
	return w.full
}
