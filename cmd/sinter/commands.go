package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
)

// A command is one of sinter's verbs. setup declares its flags and returns what runs it.
type command struct {
	name, arguments, summary string
	setup                    func(*flag.FlagSet) func(args []string) error
	// examples have a command line, a tab and what that does.
	examples []string
}

// errMisuse has a command's usage printed.
var errMisuse = errors.New("wrong arguments")

func commands() []command {
	return []command{
		{"gen", "[-check] [-conflicts] [-ptx] [PKG...]", "write the twins of the marked functions", genCommand, []string{
			"gen ./...\tgenerate for a whole module",
			"gen -check ./...\tin CI: fail if the committed files are out of date",
		}},
		{"run", "[-conflicts] [-direct] [-device D] PKG [ARGS...]", "gen for a program and its dependencies, then go run", runCommand, []string{
			"run . -steps 100\tthe arguments after the package are the program's",
			"run -device opencl .\tfor a program that calls sinter.Open(\"\")",
			"run -conflicts .\tfind a par loop whose iterations depend on each other",
			"run -direct .\tcompile a program that has par loops and no marked function",
		}},
		{"explain", "[-json] [-code FORM] [-ir] [-direct] [PKG...]", "say what was fused and vectorised, what was not, and why", explainCommand, []string{
			"explain ./solver\tby source line",
			"explain -code avx2 .\twith each kernel's C",
			"explain -json ./...\tfor an editor or a script",
		}},
		{"profile", "[-device D] [-exec CMD] [-out DIR] [-from DIR] PKG [ARGS...]", "time each kernel against the roofline, with a report and a trace", profileCommand, []string{
			"profile . -steps 100\tprint the table, and write sinter-profile/report.html",
			"profile -device mpi+cpu -exec 'mpiexec -n 4' .\tall the ranks in one trace",
			"profile -from records .\treport on a run that had SINTER_PROFILE=records",
		}},
		{"tune", "[-device D] [-exec CMD] [-budget TIME] PKG [ARGS...]", "find the fastest tiles, layouts and fusion for a run, and keep them", tuneCommand, []string{
			"tune . -steps 20\trun the program many times, and write sinter_tuning.json",
			"tune -device cuda -budget 30m .\tfor a GPU, at leisure",
		}},
		{"ensemble", "-args FILE [-device D] [-out DIR] PKG", "run many instances of a whole program at once", ensembleCommand, []string{
			"ensemble -args runs.txt ./model\tone instance for each line",
			"ensemble -args runs.txt -out results -resume ./model\tgo on after an interruption",
		}},
		{"build", "[-accelerator] -o FILE PKG", "compile a whole program, for ensembles on a machine without Go", buildCommand, []string{
			"build -accelerator -o model ./model\tthen: sinter ensemble -device cuda -args runs.txt ./model",
		}},
		{"vet", "[PKG...]", "list every refusal, without generating", vetCommand, []string{"vet ./...\tfor a whole module"}},
		{"devices", "", "list the devices that are present, and why the others are not", devicesCommand, []string{"devices\tthe names that -device and sinter.Open take"}},
		{"version", "", "print the version", versionCommand, []string{"version\twith the Go that built it"}},
		{"completion", "bash|zsh|fish", "print a script that completes commands and flags", completionCommand, []string{
			"completion bash > ~/.sinter.bash\tand source that in ~/.bashrc",
			"completion fish > ~/.config/fish/completions/sinter.fish\tfish finds it there",
		}},
		{"help", "[COMMAND]", "show a command's flags, with examples", helpCommand, []string{"help profile\tas sinter profile -h does"}},
	}
}

func find(name string) (command, error) {
	aliases := map[string]string{"-h": "help", "-help": "help", "--help": "help", "-version": "version", "--version": "version"}
	for _, c := range commands() {
		if c.name == cmp.Or(aliases[name], name) {
			return c, nil
		}
	}
	fmt.Fprintf(os.Stderr, "sinter: unknown command %q\n\n", name)
	return command{}, errors.Join(usage(os.Stderr), errUsage)
}

func (c command) declare() (*flag.FlagSet, func([]string) error) {
	flags := flag.NewFlagSet("sinter "+c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, c.setup(flags)
}

func helpCommand(*flag.FlagSet) func([]string) error {
	return func(args []string) error {
		if len(args) == 0 {
			return usage(os.Stdout)
		}
		c, err := find(args[0])
		if err != nil {
			return err
		}
		return c.help(os.Stdout)
	}
}

func usage(to io.Writer) error {
	text := "Sinter compiles Go functions marked //sinter:compile. PKG is a Go package pattern, . by default.\n\n"
	for _, c := range commands() {
		text += fmt.Sprintf("  sinter %s\t%s\n", c.name, c.summary)
	}
	return printTable(to, text+"\nRun \"sinter help COMMAND\" for its flags and examples.\n")
}

func (c command) help(to io.Writer) error {
	var described strings.Builder
	flags, _ := c.declare()
	flags.SetOutput(&described)
	flags.PrintDefaults()
	text := fmt.Sprintf("usage: %s\n  %s\n", strings.TrimSpace("sinter "+c.name+" "+c.arguments), c.summary)
	if described.Len() > 0 {
		text += "\nFlags:\n" + strings.ReplaceAll(described.String(), "\t", "    ")
	}
	return printTable(to, text+"\nExamples:\n  sinter "+strings.Join(c.examples, "\n  sinter ")+"\n")
}

// printTable writes text with its tab-separated columns aligned.
func printTable(to io.Writer, text string) error {
	table := tabwriter.NewWriter(to, 0, 0, 3, ' ', 0)
	_, err := table.Write([]byte(text))
	return errors.Join(err, table.Flush())
}
