package main

import (
	"slices"
	"strings"
)

// calledByGoVet reports whether args are those that go vet -vettool passes: a question about the tool,
// or flags and the file that describes one package.
func calledByGoVet(args []string) bool {
	if len(args) == 0 || slices.ContainsFunc(commands(), func(c command) bool { return c.name == args[0] }) {
		return false
	}
	return args[0] == "-V=full" || args[0] == "-flags" || strings.HasSuffix(args[len(args)-1], ".cfg")
}
