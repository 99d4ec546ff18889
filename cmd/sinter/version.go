package main

import (
	"cmp"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

func versionCommand(*flag.FlagSet) func([]string) error {
	return func(args []string) error {
		if len(args) > 0 {
			return errMisuse
		}
		_, err := fmt.Printf("sinter %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return err
	}
}

// version is that of the module, as the go command has stamped it. Under go tool, that may be a dependency.
func version() string {
	const unknown = "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == ir.ModulePath {
				return cmp.Or(cmp.Or(m.Replace, m).Version, unknown)
			}
		}
	}
	return unknown
}
