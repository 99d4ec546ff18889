// Sinter compiles the Go functions marked //sinter:compile into twins that run on a device.
//
// "sinter help" lists the commands, and "sinter help COMMAND" shows the flags of one, with examples.
// It also serves as the tool of "go vet -vettool".
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/sinter-go/sinter/vet"
)

// An exitStatus ends the command after its cause has been reported.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const errUsage = exitStatus(2)

func main() {
	if calledByGoVet(os.Args[1:]) {
		unitchecker.Main(vet.Analyzer)
	}
	err := dispatch(os.Args[1:])
	switch status, reported := errors.AsType[exitStatus](err); {
	case err == nil:
	case reported:
		os.Exit(int(status))
	default:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func dispatch(args []string) error {
	if len(args) == 0 {
		return errors.Join(usage(os.Stderr), errUsage)
	} else if args[0] == completeVerb {
		return complete(args[1:])
	}
	c, err := find(args[0])
	if err != nil {
		return err
	}
	flags, run := c.declare()
	switch err := flags.Parse(args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		return c.help(os.Stdout)
	case err != nil:
		fmt.Fprintf(os.Stderr, "sinter: %v\n", err)
	default:
		if err := run(flags.Args()); !errors.Is(err, errMisuse) {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "usage: sinter %s %s\nRun \"sinter help %[1]s\" for the flags and examples.\n", c.name, c.arguments)
	return errUsage
}
