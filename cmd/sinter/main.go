// Sinter compiles the Go functions marked //sinter:compile into twins that run on a device.
//
// Usage:
//
//	sinter gen [-check] [-conflicts] [PKG...]
//	sinter run [-conflicts] [-direct] [-device D] PKG [ARGS...]
//	sinter ensemble -args FILE [-device D] [-out DIR] [-json FILE] [-resume] [-parallel N] PKG
//	sinter build [-accelerator] -o FILE PKG
//	sinter explain [-ir] [-direct] [PKG...]
//	sinter vet [PKG...]
//	sinter devices
//	go vet -vettool=$(which sinter) [PKG...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/sinter-go/sinter/vet"
)

// A command is one of sinter's verbs. setup declares its flags and returns what runs it.
type command struct {
	name, arguments, summary string
	setup                    func(*flag.FlagSet) func(args []string) error
}

var commands = []command{
	{"gen", "[-check] [-conflicts] [-ptx] [PKG...]", "write the twins of the marked functions", genCommand},
	{"run", "[-conflicts] [-direct] [-device D] PKG [ARGS...]", "gen for a program and its dependencies, then go run", runCommand},
	{"ensemble", "-args FILE [-device D] [-out DIR] PKG", "run many instances of a whole program at once", ensembleCommand},
	{"build", "[-accelerator] -o FILE PKG", "compile a whole program, for ensembles on a machine without Go", buildCommand},
	{"explain", "[-ir] [-direct] [PKG...]", "say what was fused and vectorised, what was not, and why", explainCommand},
	{"vet", "[PKG...]", "list every refusal, without generating", vetCommand},
	{"devices", "", "list the devices that are present, and why the others are not", devicesCommand},
}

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
	case err == nil || errors.Is(err, flag.ErrHelp):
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
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			return usage(os.Stdout)
		}
		args = []string{args[1], "-h"}
	}
	at := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if at < 0 {
		fmt.Fprintf(os.Stderr, "sinter: unknown command %q\n\n", args[0])
		return errors.Join(usage(os.Stderr), errUsage)
	}
	c := commands[at]
	flags := flag.NewFlagSet("sinter "+c.name, flag.ContinueOnError)
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: sinter %s %s\n  %s\n", c.name, c.arguments, c.summary)
		flags.PrintDefaults()
	}
	run := c.setup(flags)
	if err := flags.Parse(args[1:]); err != nil {
		return errors.Join(err, errUsage)
	}
	return run(flags.Args())
}

func usage(to *os.File) error {
	text := "Sinter compiles Go functions marked //sinter:compile. PKG is a Go package pattern, . by default.\n\n"
	for _, c := range commands {
		text += fmt.Sprintf("  sinter %s %s\t%s\n", c.name, c.arguments, c.summary)
	}
	return printTable(to, text)
}

// printTable writes text with its tab-separated columns aligned.
func printTable(to *os.File, text string) error {
	table := tabwriter.NewWriter(to, 0, 0, 3, ' ', 0)
	_, err := table.Write([]byte(text))
	return errors.Join(err, table.Flush())
}
