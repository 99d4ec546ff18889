package main

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/explain"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// completeVerb is what the scripts call, with the words after "sinter" up to the one being typed. If it offers nothing, they offer files.
const completeVerb = "__complete"

var completionScripts = map[string]string{
	"bash": `_sinter() {
	local IFS=$'\n'
	COMPREPLY=($("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _sinter sinter
`,
	"zsh": `#compdef sinter
_sinter() {
	local -a offers=(${(f)"$("$words[1]" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then compadd -a offers; else _files; fi
}
if [[ $funcstack[1] == _sinter ]]; then _sinter; else compdef _sinter sinter; fi
`,
	"fish": `function __sinter_offers
	set -l words (commandline -opc)
	set -l last (commandline -ct)
	$words[1] __complete $words[2..-1] "$last" 2>/dev/null
end
complete -c sinter -n 'count (__sinter_offers) >/dev/null' -f -a '(__sinter_offers)'
`,
}

func completionCommand(*flag.FlagSet) func([]string) error {
	return func(args []string) error {
		if len(args) != 1 || completionScripts[args[0]] == "" {
			return errMisuse
		}
		_, err := fmt.Print(completionScripts[args[0]])
		return err
	}
}

func complete(words []string) error {
	if len(words) == 0 {
		words = []string{""}
	}
	typed, text := words[len(words)-1], ""
	for _, offer := range offers(words[:len(words)-1], typed) {
		if strings.HasPrefix(offer, typed) {
			text += offer + "\n"
		}
	}
	_, err := fmt.Print(text)
	return err
}

func offers(before []string, typed string) (all []string) {
	if len(before) == 0 || slices.Equal(before, []string{"help"}) {
		for _, c := range commands() {
			all = append(all, c.name)
		}
		return all
	} else if slices.Equal(before, []string{"completion"}) {
		return slices.Sorted(maps.Keys(completionScripts))
	}
	switch strings.TrimLeft(before[len(before)-1], "-") {
	case "device":
		return []string{"auto", "cpu", "cuda", "go", "mpi+cpu", "mpi+cuda", "mpi+opencl", "opencl"}
	case "code":
		return explain.Forms()
	case "off":
		for name := range strings.SplitSeq("all,"+technique.All.String(), ",") {
			all = append(all, typed[:strings.LastIndex(typed, ",")+1]+name)
		}
		return all
	}
	c, err := find(before[0])
	if err != nil || !strings.HasPrefix(typed, "-") {
		return nil
	}
	// Flags after the package are the program's.
	if flags, _ := c.declare(); flags.Parse(before[1:]) == nil && flags.NArg() == 0 {
		flags.VisitAll(func(f *flag.Flag) { all = append(all, "-"+f.Name) })
	}
	return all
}
