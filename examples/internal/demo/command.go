// Package demo holds what the examples share: their command line, and timing beside plain Go.
package demo

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/sinter-go/sinter"
)

// Options are an example's flags.
type Options interface {
	// Validate says which flag is wrong, if any is.
	Validate() error
	// Run returns the results as "name: value" lines.
	Run(ctx context.Context, dev *sinter.Device) (report string, err error)
}

// Main adds -device to the flags that the example has defined, parses them, and runs it.
// The exit status is 2 for a bad command line, and 1 for a failed run.
func Main(name string, o Options) {
	exit := func(status int, err error) {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(status)
	}
	device := flag.String("device", cmp.Or(os.Getenv("SINTER_DEVICE"), "cpu"), "`name` of the device; see \"sinter devices\"")
	flag.Parse()
	if flag.NArg() > 0 {
		exit(2, fmt.Errorf("unexpected argument %q; every value follows a flag, and -h lists them", flag.Arg(0)))
	}
	if err := o.Validate(); err != nil {
		exit(2, err)
	}
	report, err := runOn(*device, o)
	if err != nil {
		exit(1, err)
	}
	fmt.Print(report)
}

func runOn(device string, o Options) (report string, err error) {
	dev, err := sinter.Open(device)
	if err != nil {
		return "", err
	}
	if report, err = o.Run(context.Background(), dev); dev.Rank() > 0 {
		// Under MPI every rank has the same.
		report = ""
	}
	return report, errors.Join(err, dev.Close())
}

// InRange returns an error that names the flag unless least <= value <= most.
func InRange(flagName string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("-%s is %d, but must be from %d to %d", flagName, value, least, most)
	}
	return nil
}
